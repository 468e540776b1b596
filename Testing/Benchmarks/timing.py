"""Timing that does not depend on what ran just before."""

import ctypes
import statistics
import time
from pathlib import Path

import numpy as np

SLOW_SECONDS = 2


def time_turn(run, warm_bytes):
    """Seconds for one call, whose result is freed outside the timing."""
    # Threads of the previous contender stop spinning.
    time.sleep(0.03)
    # A virtual machine takes back freed pages, and their first touch then costs several times more.
    np.ones(warm_bytes, np.uint8)
    start = time.perf_counter()
    result = run()
    seconds = time.perf_counter() - start
    del result
    return seconds


def interleaved_medians(turns, rounds):
    """`turns` maps names to calls that return seconds. Slow ones sit out the later rounds."""
    times = {name: [] for name in turns}
    for _ in range(rounds):
        for name, turn in turns.items():
            if sum(times[name]) < SLOW_SECONDS:
                times[name].append(turn())
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def _memory(key):
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(next(line for line in lines if line.startswith(key)).split()[1])


def peak_growth(run):
    """How many bytes more the process holds at the worst moment of a call."""
    ctypes.CDLL(None).malloc_trim(0)  # or the call would grow into what earlier ones freed
    Path("/proc/self/clear_refs").write_text("5")
    before = _memory("VmRSS")
    run()
    return _memory("VmHWM") - before
