"""pvbatch on 2, 3 and 4 ranks gives the answer of one rank. ranks_cases.py holds the pipelines."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from fixtures import REAL_DATA, real_file
from launch import inlined_copy, results_on_ranks
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

SOURCES = ["wavelet", "vti", "pvti", "resampled"]
MADE_BY_HAND = [
    "split by hand",
    "whole on every rank",
    "partitions",
    "empty ranks",
    "generated ghosts",
]
TENSORS = "image/tensors/tensors.pvti"
POINTS, CELLS = 18 * 13 * 16, 17 * 12 * 15
VALUES = np.random.default_rng(0).uniform(1, 2, POINTS)


@pytest.fixture(scope="module")
def run_on(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    image = vtkImageData()
    image.SetExtent(-3, 14, 0, 12, 2, 17)
    for name, count, arrays in (
        ("f", POINTS, image.GetPointData()),
        ("c", CELLS, image.GetCellData()),
    ):
        array = numpy_to_vtk(VALUES[:count], deep=True)
        array.SetName(name)
        arrays.AddArray(array)
    writer = vtkXMLImageDataWriter()
    writer.SetInputData(image)
    writer.SetFileName(str(folder / "whole.vti"))
    writer.SetDataModeToBinary()
    writer.Write()
    if (REAL_DATA / TENSORS).exists():
        inlined_copy(TENSORS, folder)
    return partial(results_on_ranks, Path(__file__).with_name("ranks_cases.py"), folder)


@pytest.fixture(scope="module")
def serial(run_on):
    return run_on(1)[0]


@pytest.fixture(scope="module", params=[2, 3, 4])
def ranks(request, run_on):
    return run_on(request.param)


def assemble(results, association, name):
    """Values by structured index. Pieces, ghosts included, must agree where they meet."""
    values = {}
    for piece in (piece for result in results for piece in result["pieces"]):
        first, last = np.array(piece["extent"][::2]), np.array(piece["extent"][1::2])
        sizes = np.maximum(last - first + (association == "point"), 1)
        indices = np.indices(sizes[::-1]).reshape(3, -1).T + first[::-1]
        rows = piece[association][name].reshape(len(indices), -1)
        for index, row in zip(map(tuple, indices.tolist()), rows.tolist()):
            assert values.setdefault(index, row) == row, (name, index)
    return values


def assert_same(serial, ranks, case):
    results = [rank[case] for rank in ranks]
    report = serial[case]["report"]
    assert report["error"] is None and report["outputs"]
    for result in results:
        assert result["report"]["error"] is None, result["report"]["error"]
        assert result["report"]["warnings"] == []
        assert result["report"]["outputs"] == report["outputs"]
    for made in report["outputs"]:
        name, association = made["name"], made["association"]
        if association == "field":
            for result in results:
                np.testing.assert_allclose(
                    result["field"][name], serial[case]["field"][name], 1e-12
                )
                assert np.array_equal(result["field"][name], results[0]["field"][name])
        else:
            same = assemble(results, association, name) == assemble(
                [serial[case]], association, name
            )
            assert same, name


def need(source):
    if source == "pvti":
        real_file(TENSORS)


@pytest.mark.parametrize("program", ["pointwise", "point", "cell", "edge"])
@pytest.mark.parametrize("source", SOURCES + MADE_BY_HAND)
def test_stencils_and_reductions(serial, ranks, source, program):
    need(source)
    case = f"{source}/{program}"
    assert_same(serial, ranks, case)
    if program != "edge":
        points, cells = (64 * 64, 63 * 63) if source == "pvti" else (POINTS, CELLS)
        assert ranks[0][case]["field"]["Count"] == (cells if program == "cell" else points)


def test_the_serial_run_is_right(serial):
    f = VALUES.reshape(16, 13, 18)
    result = serial["vti/point"]
    twice = sum(np.gradient(np.gradient(f, axis=axis), axis=axis) for axis in range(3))
    np.testing.assert_allclose(result["pieces"][0]["point"]["D"], twice.ravel(), atol=1e-14)
    np.testing.assert_allclose(result["field"]["Mean"], f.mean(), 1e-13)
    np.testing.assert_allclose(result["field"]["Spread"], twice.std(), 1e-13)
    assert result["report"]["bytes_copied"] == 0


@pytest.mark.parametrize("program", ["periodic", "read"])
@pytest.mark.parametrize("source", SOURCES + MADE_BY_HAND)
def test_far_reads(serial, ranks, source, program):
    need(source)
    assert_same(serial, ranks, f"{source}/{program}")


def test_each_rank_keeps_only_its_share_and_one_ghost_layer(ranks):
    owned = 0
    for (piece,) in (rank["only periodic"]["pieces"] for rank in ranks):
        sizes = np.diff(piece["extent"])[::-2]
        own = np.argwhere(piece["cell"]["vtkGhostType"].reshape(sizes) == 0)
        assert (own.min(axis=0) <= 1).all() and (own.max(axis=0) >= sizes - 2).all()
        owned += len(own)
    assert owned == CELLS


def test_ghosts_from_the_source_cost_no_copy(ranks):
    assert ranks[0]["wavelet/point"]["report"]["bytes_copied"] == 0


@pytest.mark.parametrize("case", ["chained", "with ghosts"])
@pytest.mark.parametrize("source", ["wavelet", "resampled"])
def test_two_calculators(serial, ranks, source, case):
    assert_same(serial, ranks, f"{source}/{case}")


def test_ghosts_asked_for_downstream_arrive(ranks):
    assert all(r["wavelet/with ghosts"]["pieces"][0]["cell"]["vtkGhostType"].any() for r in ranks)


def test_contour_has_no_seams(serial, ranks):
    def values(results):
        arrays = [piece["point"] for result in results for piece in result["contour"]["pieces"]]
        return np.unique(np.concatenate([piece["RTData"] for piece in arrays]))

    assert values([serial]).size > 1000
    assert np.array_equal(values(ranks), values([serial]))


def test_subset(serial, ranks):
    ours = assemble([rank["subset"] for rank in ranks], "point", "Rest")
    assert ours == assemble([serial["subset"]], "point", "Rest") and len(ours) == 10 * 6 * 9


def test_curvilinear_grids_count_shared_planes_once(ranks):
    assert ranks[0]["curvilinear"]["field"]["Count"] == POINTS


def test_amr(serial, ranks):
    real_file("other/enzo/moving7_0010.hierarchy")
    assert_same(serial, ranks, "amr")
    np.testing.assert_allclose(ranks[0]["amr"]["field"]["Volume"], 1, 1e-12)


def has_result(ranks, case):
    return ["g" in rank[case]["pieces"][0]["point"] for rank in ranks]


def test_a_rank_without_the_array(ranks):
    result = ranks[0]["missing array"]
    assert result["report"]["warnings"][0].startswith(f"1 of {len(ranks)} blocks")
    assert has_result(ranks, "missing array") == [False] + [True] * (len(ranks) - 1)
    assert result["field"]["Count"] == (14 - result["pieces"][0]["extent"][1] + 1) * 13 * 16
    assert "cannot get the neighbouring samples" in ranks[0]["missing neighbour"]["report"]["error"]


@pytest.mark.parametrize("case", ["failure", "failure in a stage"])
def test_a_failure_on_one_rank_reaches_all(ranks, case):
    errors = {rank[case]["report"]["error"] for rank in ranks}
    assert len(errors) == 1 and errors.pop().startswith(f"on rank {len(ranks) - 1}: ")
    assert not any(has_result(ranks, case)) and all(has_result(ranks, "after failure"))
