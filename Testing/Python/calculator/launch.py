"""Paths, and commands that start ParaView's programs. Importing this does not start ParaView."""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
REAL_DATA = Path(os.environ.get("FIELDTENSOR_REAL_DATA", ROOT.parent / "shared/data"))


def real_file(name):
    if not (REAL_DATA / name).exists():
        pytest.skip(f"{name} is not in FIELDTENSOR_REAL_DATA")
    return str(REAL_DATA / name)


def on_ranks(count):
    # Open MPI refuses root, and more ranks than cores, unless told otherwise.
    return [
        *("env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"),
        *("OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_mpi_yield_when_idle=1"),
        *("PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "MPIEXEC_TIMEOUT=240"),
        *("mpirun", "-np", str(count)),
    ]


def run(*command):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout
