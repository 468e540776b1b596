"""Run by every rank of pvbatch --symmetric, for test_controller.py."""

import pickle
import sys
import warnings
from pathlib import Path

import fieldtensor as ft
import numpy as np
from cutting import SEEDS, check_cut, outcome
from scenes import partitioned
from vtkmodules.vtkParallelCore import vtkMultiProcessController

warnings.simplefilter("ignore", ft.ProgramWarning)
controller = vtkMultiProcessController.GetGlobalController()
rank, size = controller.GetLocalProcessId(), controller.GetNumberOfProcesses()


def own_share(pieces):
    return partitioned(pieces[rank::size])


def cut(seed):
    """A rank that stopped at a wrong value would leave the others waiting."""
    try:
        return check_cut(seed, own_share, controller=controller)
    except AssertionError as error:
        return str(error)


def run(data, program, **arguments):
    return outcome(data, program, controller=controller, **arguments)


own = {"a": np.arange(4.0) + 4 * rank}
results = {
    "cuts": [cut(seed) for seed in SEEDS[: len(SEEDS) // 2]],
    "dicts": run(own, "a - field_mean(a)"),
    "table": ft.Session().table(own, "n = field_count(a, by: a % 3)", controller=controller),
    "bad data": run(own if rank else "text", "field_mean(a)"),
    "bad argument": run(own, "field_mean(a)", precision="auto" if rank else "half"),
    "afterwards": run(own, "field_max(a)"),
}
(Path(sys.argv[1]) / f"{size}-{rank}.pickle").write_bytes(pickle.dumps(results))
