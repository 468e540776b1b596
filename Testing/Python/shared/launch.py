"""Paths, and commands that start ParaView's programs. Importing this does not start ParaView."""

import base64
import pickle
import re
import subprocess
from pathlib import Path

from fixtures import real_file

ROOT = Path(__file__).parents[3]


def inlined_copy(name, folder):
    """A public .vti or .pvti with its one appended array moved into the XML.

    With Debian 12's current libexpat, ParaView 5.11 cannot read appended data.
    """
    original = Path(real_file(name))
    for path in original.parent.glob(f"{original.stem}*vti"):
        text, _, appended = path.read_bytes().partition(b"<AppendedData")
        if appended:
            tag, _, data = appended.rpartition(b"</AppendedData>")[0].partition(b"_")
            data = base64.b64encode(data) if b"raw" in tag else data
            inline = b'format="binary">' + data + b"</DataArray>"
            text, count = re.subn(rb'format="appended"[^>]*/>', inline, text + b"</VTKFile>")
            assert count == 1
        (folder / path.name).write_bytes(text)
    return str(folder / original.name)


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


def results_on_ranks(script, folder, count):
    """Each rank runs the script, which leaves its results in `folder` as COUNT-RANK.pickle."""
    run(*on_ranks(count), "pvbatch", "--symmetric", script, folder)
    return [pickle.loads((folder / f"{count}-{i}.pickle").read_bytes()) for i in range(count)]
