"""Playback at 256^3: our outputs' memory is used again, and the peers are given theirs."""

import functools
import os

import fieldtensor as ft
import numpy as np
from formulas import SPACING
from jobs import BY_NAME, make_inputs
from reference import Reference, probe_slabs
from suite import Figure, peer, seconds
from tables import PEERS

SHAPE = (256, 256, 256)


def evaluate(session, job, inputs, reuse_mib):
    os.environ["FIELDTENSOR_REUSE_MIB"] = reuse_mib
    data = dict(zip(job.inputs, inputs, strict=True))
    results = session.evaluate(
        data, job.program, shape=SHAPE, spacing=SPACING, cpu_engine="compiled"
    )
    return list(results.values())


def measure():
    session = ft.Session()
    peers = {name: peer(f"peers.{name}_jobs") for name in ("numba", "halide")}
    for job in (BY_NAME[name] for name in ("mag", "q_criterion", "laplacian")):
        inputs = make_inputs(job, SHAPE, "float32")
        calls = {"ours": functools.partial(evaluate, session, job, inputs, "")}
        for name, module in peers.items():
            if module:
                calls[name] = module.prepare(job.name, inputs, keeps_outputs=True)
        reference = Reference(job, inputs)
        for name, call in calls.items():
            results = [np.asarray(result).reshape(*SHAPE, -1) for result in call()]
            for start, end in probe_slabs(SHAPE[0]):
                reference.check(name, (start, end), [r[start:end] for r in results], 1e-5)
            del results
        times = seconds(calls, rounds=11)
        ours = times.pop("ours")
        fresh = seconds(
            {"ours": functools.partial(evaluate, session, job, inputs, "0")}, 11, 2**27
        )["ours"]
        yield Figure(f"`{job.title}`, ms", 1000 * ours)
        yield Figure(
            f"`{job.title}`: times faster than into fresh memory", fresh / ours, at_least=1
        )
        for name, time in times.items():
            yield Figure(f"`{job.title}`: times faster than {PEERS[name]}", time / ours, at_least=1)
