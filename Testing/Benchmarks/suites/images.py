"""Image filters and warps on 256^3 float32."""

import functools
import os
import time
import weakref

import fieldtensor as ft
import numpy as np
from floor import Floor
from jobs import Job
from suite import Figure, build_folder, peer, seconds
from timing import peak_growth

SIDE = 256
PROGRAMS = [
    "gaussian(I, 2)",
    "gaussian(I, 8)",
    "box_mean(I, 2)",
    "box_mean(I, 20)",
    "dilate(I, 2)",
    "dilate(I, 20)",
    "box_median(I, 1)",
]


def ours(image, program):
    return ft.evaluate({"I": image}, program, shape=image.shape, device="cpu")["Result"]


def halide_gaussian(hl, image, sigma):
    """Bands of rows in parallel, each sliding along z over planes that are smoothed once."""
    offsets = np.arange(-4 * sigma, 4 * sigma + 1)
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    weights /= weights.sum()
    x, y, z, band = hl.Var(), hl.Var(), hl.Var(), hl.Var()
    stages = [hl.BoundaryConditions.repeat_edge(hl.Buffer(image))]
    for axis in range(3):
        stage = hl.Func()
        stage[x, y, z] = sum(
            hl.f32(float(weight))
            * stages[-1][[v + int(offset) * (i == axis) for i, v in enumerate((x, y, z))]]
            for offset, weight in zip(offsets, weights, strict=True)
        )
        stages.append(stage.vectorize(x, 16))
    clamped, along_x, along_y, result = stages
    result.split(y, band, y, 32).reorder(x, y, z, band).parallel(band)
    along_y.store_at(result, band).compute_at(result, z)
    along_x.compute_at(result, z)
    clamped.compute_at(along_x, y).vectorize(clamped.args()[0], 16)
    result.compile_jit()

    def run():
        output = np.empty_like(image)
        result.realize(hl.Buffer(output))
        return output

    return run


def scipy_figures(ndimage, image, times):
    """SciPy is slow enough to time once. Its median is timed on an eighth of the image."""
    gaussian = functools.partial(ndimage.gaussian_filter, mode="nearest")
    median = functools.partial(ndimage.median_filter, mode="nearest")
    for program, function, size, share, target in [
        ("gaussian(I, 2)", gaussian, 2, 1, 20),
        ("gaussian(I, 8)", gaussian, 8, 1, 12),
        ("box_median(I, 1)", median, 3, 8, 50),
    ]:
        part = image[: SIDE // share]
        start = time.perf_counter()
        expected = function(part, size)
        taken = (time.perf_counter() - start) * share
        np.testing.assert_allclose(ours(part, program), expected, atol=1e-6)
        yield Figure(
            f"`{program}`: times faster than SciPy", taken / times[program], at_least=target
        )


def displacement():
    """Waves of three samples, along which a row crosses into another every 10 to 20 samples."""
    z, y, x = np.float32(np.pi / SIDE) * np.indices((SIDE,) * 3, np.float32)
    return np.stack([3 * np.sin((1 + i) * x + (2 - i) * y + 1.5 * z + i) for i in range(3)], -1)


def warp_figures(image):
    arrays = {"I": image, "u": displacement()}
    job = Job("warp", "", "", tuple(arrays), (1,))
    floor = Floor(build_folder(), job, list(arrays.values()), int(os.environ["OMP_NUM_THREADS"]))
    options = dict(shape=image.shape, device="cpu", cpu_engine="compiled", precision="float32")

    def warp(program):
        return ft.evaluate(arrays, program, **options)["Result"]

    def stream():
        """Like a warp's, its output is freed with the result, outside the timing."""
        floor.run()
        result = np.empty(0)
        weakref.finalize(result, floor.release)
        return result

    orders = {"sample(I, coords + u)": 1, "read(I, indexX + u_X, indexY + u_Y, indexZ + u_Z)": 0}
    calls = {program: functools.partial(warp, program) for program in orders}
    calls["floor"] = stream
    times = seconds(calls, warm_bytes=2 * image.nbytes)
    for program, order in orders.items():
        if ndimage := peer("scipy.ndimage"):
            indices = np.indices((4, SIDE, SIDE)) + np.moveaxis(arrays["u"][:4, ..., ::-1], -1, 0)
            expected = ndimage.map_coordinates(image, indices, order=order, mode="nearest")
            # Rounding to float32 moves a few indices across a half.
            assert np.mean(np.abs(warp(program)[:4] - expected) > 1e-4) < 1e-4
        what = f"`{program.partition('(')[0]}` along a smooth displacement"
        yield Figure(f"{what}, ms", 1000 * times[program])
        yield Figure(f"{what}: times the floor", times[program] / times["floor"], at_most=4)


def measure():
    image = np.random.default_rng(0).random((SIDE,) * 3, np.float32)
    calls = {program: functools.partial(ours, image, program) for program in PROGRAMS}
    if hl := peer("halide"):
        calls["Halide"] = halide_gaussian(hl, image, 2)
        np.testing.assert_allclose(calls["gaussian(I, 2)"](), calls["Halide"](), atol=1e-6)
    times = seconds(calls, rounds=5, warm_bytes=2 * image.nbytes)
    for program in PROGRAMS:
        yield Figure(f"`{program}`, ms", 1000 * times[program])
    if hl:
        ratio = times["Halide"] / times["gaussian(I, 2)"]
        yield Figure("`gaussian(I, 2)`: times faster than Halide", ratio, at_least=1)
    if ndimage := peer("scipy.ndimage"):
        yield from scipy_figures(ndimage, image, times)
    for name in ["box_mean", "dilate"]:
        ratio = times[f"{name}(I, 20)"] / times[f"{name}(I, 2)"]
        yield Figure(f"`{name}`: radius 20 against radius 2", ratio, at_most=2)
    held = max(peak_growth(calls[program]) for program in PROGRAMS) / image.nbytes - 1
    yield Figure("Fields that a filter holds beyond its output", max(held, 0), at_most=1)
    yield from warp_figures(image)
