"""The programs and the sample in Data/, against NumPy."""

import runpy

import numpy as np
import pytest
from launch import ROOT
from numpy.lib.stride_tricks import sliding_window_view
from paraview import simple
from support import assert_close, calculate, image, noise, output, points, uniform

pytestmark = pytest.mark.usefixtures("log")

SHAPE = (5, 6, 7)
COUNT = 210
f, p, U, S = noise(COUNT), noise(COUNT, seed=1), noise(COUNT, 3), noise(COUNT, 6)
D, mask = 3 * noise(COUNT, 3, seed=2), (noise(COUNT, seed=3) > 0).astype(np.uint8)


def vortex_measures():
    g = np.stack(np.gradient(U.reshape(*SHAPE, 3), axis=(2, 1, 0)), -1).reshape(-1, 3, 3)
    strain, spin = (g + g.swapaxes(1, 2)) / 2, (g - g.swapaxes(1, 2)) / 2
    vorticity = 2 * spin[:, [2, 0, 1], [1, 2, 0]]
    return dict(
        Vorticity=vorticity,
        Helicity=(U * vorticity).sum(axis=1),
        Lambda2=np.linalg.eigvalsh(strain @ strain + spin @ spin)[:, 1],
        Q=(spin**2 - strain**2).sum(axis=(1, 2)) / 2,
    )


def stress_measures():
    roots = np.linalg.eigvalsh(S[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2]]])[:, ::-1]
    return dict(
        Principal=roots,
        Pressure=-roots.mean(axis=1),
        Tresca=np.ptp(roots, axis=1),
        VonMises=roots.std(axis=1) * np.sqrt(4.5),
    )


def box_blur():
    boxes = sliding_window_view(np.pad(f.reshape(SHAPE), 1, "edge"), (3, 3, 3))
    return dict(Blurred=boxes.mean(axis=(3, 4, 5)).ravel())


def sobel_edges():
    padded = np.pad(f.reshape(SHAPE), [(0, 0), (1, 1), (1, 1)], "edge")
    boxes = sliding_window_view(padded, (3, 3), axis=(1, 2))
    kernel = np.outer([1, 2, 1], [-1, 0, 1])
    slopes = [(boxes * k).sum(axis=(3, 4)) for k in (kernel, kernel.T)]
    return dict(Edges=np.hypot(*slopes).ravel())


def warp():
    source = np.indices(SHAPE).reshape(3, -1) - D.T[::-1]
    ndimage = pytest.importorskip("scipy.ndimage")
    return dict(Warped=ndimage.map_coordinates(f.reshape(SHAPE), source, order=1, mode="nearest"))


def pressure_coefficient():
    return dict(Cp=(p - p.mean()) / (0.6 * np.linalg.norm(U, axis=1).mean() ** 2))


def masked_mean():
    mean = f[mask != 0].mean()
    return dict(RegionMean=mean, Anomaly=f - mean)


# ../statistics/test_recipes.py tests those that docs/recipes.md shows.
RECIPES = (ROOT / "docs/recipes.md").read_text()
PATHS = [
    path for path in (ROOT / "Data/programs").glob("*.ften") if path.read_text() not in RECIPES
]


@pytest.mark.parametrize("path", sorted(PATHS), ids=lambda path: path.stem)
def test_program(path):
    text = path.read_text()
    assert text.startswith("# ") and text.splitlines()[1].startswith("# Expects ")
    out, report = calculate(image(SHAPE[::-1], f=f, p=p, U=U, S=S, D=D, mask=mask), text)
    expected = globals()[path.stem]()
    assert [made["name"] for made in report["outputs"]] == list(expected)
    for name, values in expected.items():
        assert_close((points if np.ndim(values) else uniform)(out, name), values, 1e-12)


def test_the_sample_is_what_its_generator_makes():
    generator = runpy.run_path(str(ROOT / "Data/make_knot.py"))
    stored = points(output(simple.OpenDataFile(str(ROOT / "Data/knot.vti"))), "U")
    np.testing.assert_allclose(stored, generator["velocity"](), rtol=0, atol=generator["STEP"])
