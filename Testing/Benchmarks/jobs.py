"""What is timed, on which data, against which targets."""

import functools
import zlib
from dataclasses import dataclass, field, replace

import numpy as np

COMPONENTS = {"U": 3, "S": 6, "p": 1, "rho": 1}


@dataclass(frozen=True)
class Job:
    name: str  # of its function in formulas.py and in each peer
    title: str
    program: str  # empty for the job that goes through to_tensor
    inputs: tuple
    outputs: tuple  # components of each
    floor_reads: int = 1
    targets: dict = field(default_factory=dict)  # at most so many floors; so many times a peer
    is_local: bool = True  # a slab's result needs only its neighbouring planes
    has_slow_reference: bool = False
    only_peer: str = ""


JOBS = [
    Job(
        "mag",
        "mag(U)",
        "mag(U)",
        ("U",),
        (1,),
        targets={"floor": 1.2, "vtk": 20, "numba": 1, "numpy": 6},
    ),
    Job(
        "von_mises",
        "von_mises(S)",
        "von_mises(S)",
        ("S",),
        (1,),
        targets={"floor": 1.3, "numexpr": 4},
    ),
    Job(
        "entropy",
        "log(p / rho^1.4)",
        "log(p / rho^1.4)",
        ("p", "rho"),
        (1,),
        targets={"floor": 2.85, "numexpr": 2},
    ),
    Job(
        "q_criterion",
        "q_criterion(U)",
        "q_criterion(U)",
        ("U",),
        (1,),
        targets={"floor": 1.4, "vtk": 35, "numba": 1.3, "numpy": 8},
    ),
    Job(
        "eigenvalues",
        "eigenvalues(S)",
        "eigenvalues(S)",
        ("S",),
        (3,),
        targets={"numpy": 75},
        has_slow_reference=True,
    ),
    Job(
        "lambda2",
        "lambda2(U)",
        "lambda2(U)",
        ("U",),
        (1,),
        targets={"numba": 1.5},
        has_slow_reference=True,
    ),
    Job(
        "flow",
        "Q, vorticity, divergence",
        "Q = q_criterion(U); W = curl(U); D = div(U)",
        ("U",),
        (1, 3, 1),
        targets={"floor": 1.4, "numba": 1.3},
    ),
    Job("laplacian", "laplacian(p)", "laplacian(p)", ("p",), (1,), targets={"floor": 1.6}),
    Job("curl_curl", "curl(curl(U))", "curl(curl(U))", ("U",), (3,), targets={"floor": 2.2}),
    Job(
        "centred",
        "p - field_mean(p)",
        "p - field_mean(p)",
        ("p",),
        (1,),
        targets={"floor": 2.0},
        is_local=False,
    ),
    Job(
        "standardised",
        "p and U to standardised NCDHW",
        "",
        ("p", "U"),
        (1, 1, 1, 1),
        floor_reads=2,
        targets={"floor": 1.5, "numpy": 25},
        is_local=False,
    ),
]
JOBS.append(
    replace(JOBS[-1], name="joined", title="The same; NumPy joins first", only_peer="numpy")
)
BY_NAME = {job.name: job for job in JOBS}


def make_inputs(job, shape, dtype):
    """Seeded, so that every process has the same values. They lie between 0.5 and 1.5."""
    arrays = []
    for name in job.inputs:
        tail = (COMPONENTS[name],) if COMPONENTS[name] > 1 else ()
        values = np.random.default_rng(zlib.crc32(name.encode())).random((*shape, *tail), dtype)
        values += 0.5
        arrays.append(values)
    return arrays


def output_maker(name, inputs, keeps_outputs):
    """A call that gives a job's output arrays: fresh ones, or the same ones every time."""

    def make():
        shape, dtype = inputs[0].shape[:3], inputs[0].dtype
        return [np.empty((*shape, components), dtype) for components in BY_NAME[name].outputs]

    return functools.cache(make) if keeps_outputs else make
