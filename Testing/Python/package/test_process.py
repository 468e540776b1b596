"""References, memory, threads, signals and forks."""

import gc
import multiprocessing
import signal
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from datasets import make_image, numbered_image, values
from numpy.testing import assert_allclose, assert_array_equal


def use_everything(array, image):
    ft.evaluate({"a": array}, "b = {a, a}; s = field_sum(a)", cpu_engine="interpreter")
    x = ft.to_tensor(
        ft.evaluate(image, "g = U", cpu_engine="interpreter"), ["f", "g"], normalize="standard"
    )
    ft.from_tensor(image, x)
    np.from_dlpack(ft.Tensor(array))
    for fail in (
        lambda: ft.evaluate({"a": array}, "a +"),
        lambda: ft.evaluate({"a": array}, "a", device="nowhere"),
        lambda: ft.to_tensor(image, "f", normalize=[(np.inf,)]),
    ):
        with pytest.raises(ft.Error):
            fail()


def test_calls_keep_no_references_and_no_objects():
    array, image = np.arange(5.0), numbered_image()
    field = image.GetPointData().GetArray("f")

    def state_after(calls):
        for _ in range(calls):
            use_everything(array, image)
        gc.collect()
        sys._clear_type_cache()  # it keeps the names that were looked up
        counts = [*map(sys.getrefcount, (array, image, field)), field.GetReferenceCount()]
        return counts, tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        counts, sizes = zip(*(state_after(15) for _ in range(5)))
    finally:
        tracemalloc.stop()
    assert counts[-1] == counts[0]
    # Python's own caches grow now and then. A leak of one small object a round shows every time.
    assert min(np.diff(sizes)) < 15 * 16


def test_results_are_freed():
    def resident_pages():
        return int(Path("/proc/self/statm").read_text().split()[1])

    image = make_image((1, 1, 2**22), a=np.ones(2**22))
    gc.collect()
    gc.disable()
    try:
        before = resident_pages()
        for _ in range(5):
            ft.from_tensor(image, ft.to_tensor(image, "a", copy=True))
            ft.evaluate(image, "a", cpu_engine="interpreter")
        grown = (resident_pages() - before) * 4096
    finally:
        gc.enable()
    assert grown < 3 * values(image, "a").nbytes


def test_two_threads_run_different_programs():
    a = np.random.default_rng(3).random((20, 50, 50))

    def work(k):
        for _ in range(10):
            out = ft.evaluate({"a": a}, f"ddx(a) * {k} - field_mean(a)", shape=a.shape)
            assert_allclose(out["Result"], np.gradient(a, axis=2) * k - a.mean(), atol=1e-12)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [2, 3]))


def test_another_thread_can_interrupt_a_run_that_would_take_minutes():
    """Only a released GIL lets the timer fire, and only the progress callback ends the run."""
    timer = threading.Timer(
        0.2, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)
    )
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            ft.evaluate({}, "field_sum(sin(indexX + indexY))", shape=(10**4, 10**4, 10**3))
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert ft.evaluate({"a": [1]}, "a + 1")["Result"] == 2


def threaded_work():
    a = np.arange(2.0**20)
    assert_array_equal(ft.evaluate({"a": a}, "2 * a", threads=2)["Result"], 2 * a)
    x = ft.to_tensor(make_image((1, 1, a.size), a=a), "a", normalize="minmax", threads=2)
    assert_allclose(np.asarray(x).ravel(), a / a[-1])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_after_threaded_work_can_work():
    threaded_work()
    child = multiprocessing.get_context("fork").Process(target=threaded_work)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0
