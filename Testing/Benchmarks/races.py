"""Each job on our filter, the floor and the peers, in turns."""

import contextlib
import functools
import time

import numpy as np
from contenders import Calculator, Standardiser, make_image
from floor import Floor
from jobs import make_inputs
from reference import Reference, all_slabs, probe_slabs
from timing import interleaved_medians, peak_growth, time_turn

TOLERANCE = {"float32": 2e-6, "float64": 1e-12}
# Closed-form eigenvalues lose half their digits at close roots, and float32 sums drift.
PEER_TOLERANCE = {"float32": 2e-3, "float64": 1e-6}


def turn_of(contender, warm_bytes):
    def turn():
        contender.release()
        seconds = time_turn(contender.run, warm_bytes)
        contender.release()
        return seconds

    return turn


def wait_for_kernels(calculator):
    """Default settings compile in the background; without a compiler the interpreter stays."""
    for _ in range(50):
        if "being built" not in (calculator.report()["fallback"] or ""):
            return
        time.sleep(0.1)
        calculator.run()


def check(who, contender, reference, slabs):
    contender.run()
    results = contender.results()
    tolerance = TOLERANCE[reference.inputs[0].dtype.name]
    for start, end in slabs:
        reference.check(who, (start, end), [r[start:end] for r in results], tolerance)


def enter_peers(peers, job, shape, dtype, reference, warm_bytes):
    slabs = probe_slabs(shape[0])
    turns = {}
    for peer in peers:
        if job.only_peer not in ("", peer.name):
            continue
        answers = peer.call("prepare", job.name, shape, dtype, slabs)
        if answers is None:
            continue
        for slab, answer in zip(slabs, answers, strict=True):
            results = [np.frombuffer(data) for data in answer]
            reference.check(peer.name, slab, results, PEER_TOLERANCE[dtype])
        turns[peer.name] = functools.partial(peer.call, "time", warm_bytes)
    return turns


def race(job, shape, dtype, peers, settings):
    """Median seconds by contender, with `cold` seconds and `extra_bytes` beyond the outputs."""
    inputs = make_inputs(job, shape, dtype)
    image = make_image(job.inputs, inputs)
    reference = Reference(job, inputs)
    output_bytes = int(np.prod(shape)) * sum(job.outputs) * inputs[0].itemsize
    warm_bytes = 2 * output_bytes
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(
            Calculator(image, job.program)
            if job.program
            else Standardiser(image, job.inputs, dtype)
        )
        cold = time_turn(ours.run, warm_bytes)
        contenders = {"ours": ours}
        if job.program:
            wait_for_kernels(ours)
            contenders["interpreter"] = stack.enter_context(
                Calculator(image, job.program, CPUEngine="interpreter")
            )
        slabs = probe_slabs if job.has_slow_reference else all_slabs
        check("ours", ours, reference, slabs(shape[0]))
        if job.program:
            check("the interpreter", contenders["interpreter"], reference, probe_slabs(shape[0]))
        contenders["floor"] = Floor(settings.build, job, inputs, settings.threads)
        turns = {name: turn_of(contender, warm_bytes) for name, contender in contenders.items()}
        turns |= enter_peers(peers, job, shape, dtype, reference, warm_bytes)
        medians = interleaved_medians(turns, settings.rounds)
        extra_bytes = peak_growth(ours.run) - output_bytes
    for peer in peers:
        peer.call("forget")
    return medians | {"cold": cold, "extra_bytes": extra_bytes}
