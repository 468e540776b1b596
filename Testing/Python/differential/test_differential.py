"""Random programs on every engine. FIELDTENSOR_SEEDS="first:end" runs other or more of them."""

import os
from random import Random

import fieldtensor as ft
import numpy as np
import pytest
from programs import check_against_numpy, random_program, text_of
from scenes import random_scene


def seeds(usual_count):
    return range(*map(int, os.environ.get("FIELDTENSOR_SEEDS", f"0:{usual_count}").split(":")))


def run(scene, text, engine, threads=1):
    report = {}
    where = {"device": "cuda"} if engine == "cuda" else {"device": "cpu", "cpu_engine": engine}
    results = ft.evaluate(
        scene.arrays, text, threads=threads, report=report, **where, **scene.settings()
    )
    assert report["engine"] == engine, report["fallback"]
    return {name: np.asarray(results[name]) for name in results if name not in scene.arrays}


def assert_same_bits(results, expected):
    assert results
    for name, got in results.items():
        numbers = ~np.isnan(got)
        assert np.array_equal(numbers, ~np.isnan(expected[name])), name
        assert got[numbers].tobytes() == expected[name][numbers].tobytes(), name


def recut(steps):
    """With only the last value written out, a program is cut and shared differently.

    The order of a sum is fixed for one program, not between programs, so those with one stay whole.
    """
    sums = any(step.rule.reduces and not step.rule.is_portable for step in steps)
    return text_of(steps, only_last=not sums)


def on_interpreter(scene, steps, expected, _seed):
    assert_same_bits(run(scene, recut(steps), "interpreter", threads=3), expected)


def on_compiled_kernels(scene, steps, expected, seed):
    text = recut(steps) if seed % 2 else text_of(steps)
    assert_same_bits(run(scene, text, "compiled", threads=2), expected)


def on_cuda(scene, steps, expected, _seed):
    results = run(scene, text_of(steps), "cuda")
    check_against_numpy(scene, steps, results)
    if all(step.rule.is_portable for step in steps):
        assert_same_bits(results, expected)


def has_cuda():
    try:
        ft.evaluate({"a": np.ones(1)}, "a", device="cuda")
    except ft.Error:
        # CTest sets this where it has put the stand-in on the library path.
        if "FTEN_STANDIN_DEVICES" in os.environ:
            raise
        return False
    return True


# Random programs often are what a warning calls seldom meant.
@pytest.mark.filterwarnings("ignore::fieldtensor.ProgramWarning")
@pytest.mark.parametrize(
    ("compare", "usual_count"), [(on_interpreter, 1500), (on_compiled_kernels, 25), (on_cuda, 15)]
)
def test_random_programs(compare, usual_count):
    if compare is on_cuda and not has_cuda():
        pytest.skip("neither a CUDA driver nor its stand-in is here")
    compared = 0
    failures = []
    for seed in seeds(usual_count):
        random = Random(seed)
        with np.errstate(all="ignore"):
            scene, steps = random_scene(random), random_program(random)
            try:
                expected = run(scene, text_of(steps), "interpreter")
                compared += check_against_numpy(scene, steps, expected)
                compare(scene, steps, expected, seed)
            except (AssertionError, ft.Error) as failure:
                failures.append(f"seed {seed}: {failure}\n{scene.settings()}\n{text_of(steps)}")
    print(f"{len(seeds(usual_count))} programs, {compared} numbers, {len(failures)} failures")
    if failures:
        pytest.fail("\n\n".join(failures[:10]), pytrace=False)
    assert compared > 100 * len(seeds(usual_count))
