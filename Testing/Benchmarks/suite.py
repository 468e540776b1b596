"""What a suite needs. A suite is a file in suites/ whose `measure()` yields figures.

The first line of its docstring heads its table. It runs in a process of its own: in the peers'
environment if there is one, or in pvpython if it has the line `IN_PARAVIEW = True`.
"""

import functools
import importlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import tables
from timing import interleaved_medians, time_turn

FOLDER = Path(__file__).with_name("suites")
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    def cells(self):
        if self.at_least is None:
            return [self.what, tables.at_most(self.value, self.at_most)]
        return [self.what, tables.against(self.value, self.at_least, self.value >= self.at_least)]


def build_folder():
    return Path(os.environ["FIELDTENSOR_BUILD"])


def peer(module):
    """The module from the peers' environment, or None: the system's VTK may be unoptimised."""
    if Path(sys.prefix).resolve() != (build_folder() / "peers").resolve():
        return None
    if module.startswith("vtk"):
        smp = importlib.import_module("vtkmodules.vtkCommonCore").vtkSMPTools
        smp.SetBackend("STDThread")
        smp.Initialize(int(os.environ["OMP_NUM_THREADS"]))
    try:
        return importlib.import_module(module)
    except ImportError:
        return None


def seconds(calls, rounds=7, warm_bytes=0):
    """Median seconds of each named call, taken in turns after one untimed call of each.

    `warm_bytes` should be about twice what a call allocates; `time_turn` says why.
    """
    for call in calls.values():
        call()
    turns = {name: functools.partial(time_turn, call, warm_bytes) for name, call in calls.items()}
    return interleaved_medians(turns, rounds)


def environment_without_mpi():
    """This process may have started MPI itself, and its settings would mislead a new one."""
    return {k: v for k, v in os.environ.items() if not k.startswith(("OMPI_", "PMIX_", "ORTE_"))}


def runs_in_paraview(name):
    return "IN_PARAVIEW = True" in (FOLDER / f"{name}.py").read_text().splitlines()


def show(name):
    module = importlib.import_module(f"suites.{name}")
    rows = [figure.cells() for figure in module.measure()]
    print(f"### {module.__doc__.splitlines()[0].rstrip('.')}\n")
    print(tables.table(["Measured", "Value (target)"], rows))
