"""Other sizes and shapes, fixed costs, and ranks. Each yields rows of (what, measured, target)."""

import contextlib
import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import fieldtensor as ft
import numpy as np
from contenders import Calculator, make_image
from jobs import BY_NAME, make_inputs
from races import check, turn_of, wait_for_kernels
from reference import Reference, probe_slabs
from suite import environment_without_mpi
from timing import interleaved_medians, peak_growth
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

BASE = (256, 256, 256)
SMALL = (16, 16, 16)
# (z, y, x), and the most that a sample may cost beside one of BASE.
SHAPES = {(560, 560, 560): 1.3, (1, 4096, 4096): 1.3, (257, 257, 257): 1.3, (2048, 2048, 3): 3}


@contextlib.contextmanager
def checked_calculator(job, shape):
    inputs = make_inputs(job, shape, "float32")
    with Calculator(make_image(job.inputs, inputs), job.program) as calculator:
        calculator.run()
        wait_for_kernels(calculator)
        check("ours", calculator, Reference(job, inputs), probe_slabs(shape[0]))
        yield calculator


def shapes(settings):
    for job in (BY_NAME["mag"], BY_NAME["q_criterion"]):
        for shape, target in SHAPES.items():
            samples, base_samples = int(np.prod(shape)), int(np.prod(BASE))
            with checked_calculator(job, BASE) as base, checked_calculator(job, shape) as other:
                turns = {
                    "base": turn_of(base, 8 * base_samples),
                    "other": turn_of(other, 8 * samples),
                }
                seconds = interleaved_medians(turns, settings.rounds)
                extra = (peak_growth(other.run) - 4 * samples) / 2**20
            ratio = (seconds["other"] / samples) / (seconds["base"] / base_samples)
            what = f"`{job.title}` on {'x'.join(map(str, shape[::-1]))}"
            yield f"{what}: time per sample, against 256^3", ratio, target
            yield f"{what}: MiB beyond the output", max(extra, 0), 32


@contextlib.contextmanager
def empty_cache(settings):
    folder = settings.build / "benchmark/empty-cache"
    shutil.rmtree(folder, ignore_errors=True)
    usual = os.environ["XDG_CACHE_HOME"]
    os.environ["XDG_CACHE_HOME"] = str(folder)
    yield folder / "fieldtensor"
    os.environ["XDG_CACHE_HOME"] = usual


def compile_times(settings):
    job = BY_NAME["q_criterion"]
    data = {"U": make_inputs(job, SMALL, "float32")[0]}

    def milliseconds():
        report = {}
        start = time.perf_counter()
        ft.evaluate(data, job.program, shape=SMALL, cpu_engine="compiled", report=report)
        if report["engine"] != "compiled":
            raise SystemExit(report["fallback"])
        return 1000 * (time.perf_counter() - start)

    with empty_cache(settings):
        yield "First compile of `q_criterion(U)`, ms", milliseconds(), 1000
        yield "The same from the disk cache, ms", milliseconds(), 10


def small_blocks(settings):
    job = BY_NAME["q_criterion"]
    with checked_calculator(job, SMALL) as calculator:
        seconds = [calculator.run() or calculator.report()["seconds"] for _ in range(2001)]
    yield (
        "Repeat of `q_criterion(U)` on 16^3 inside the filter, ms",
        1000 * statistics.median(seconds),
        0.2,
    )

    blocks = vtkMultiBlockDataSet()
    inputs = make_inputs(job, SMALL, "float32")
    for index in range(1000):
        blocks.SetBlock(index, make_image(job.inputs, inputs))
    with (
        empty_cache(settings) as cache,
        Calculator(blocks, "mag(U)", CPUEngine="compiled") as calculator,
    ):
        calculator.run()
        yield "Kernels built for 1,000 such blocks", len(list(cache.iterdir())), 1


def unread_arrays(settings):
    job = BY_NAME["mag"]
    inputs = make_inputs(job, BASE, "float32")
    crowded = make_image([*job.inputs, *map("unread{}".format, range(100))], inputs * 101)
    with checked_calculator(job, BASE) as alone, Calculator(crowded, job.program) as among:
        among.run()
        turns = {c: turn_of(c, 8 * int(np.prod(BASE))) for c in (alone, among)}
        seconds = interleaved_medians(turns, settings.rounds)
    yield "`mag(U)` beside 100 unread arrays, against none", seconds[among] / seconds[alone], 1.1


def ranks(_settings):
    if not shutil.which("mpirun"):
        return
    script = Path(__file__).with_name("rank_memory.py")

    def largest_growth(count):
        launch = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(count)]
        clean = environment_without_mpi()
        printed = subprocess.check_output([*launch, "pvbatch", "--symmetric", script], env=clean)
        return max(map(int, printed.split()))

    serial = largest_growth(1)
    for count in (2, 4):
        what = f"Memory per rank for `laplacian` on {count} ranks, against 1/{count} of one rank's"
        yield what, largest_growth(count) * count / serial, 1.2


MEASUREMENTS = (shapes, compile_times, small_blocks, unread_arrays, ranks)
