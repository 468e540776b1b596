"""pvbatch on one rank and on three gives what NumPy gives."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

U = np.random.default_rng(3).normal(50, 4, (2, 2, 13, 6, 7))
TUPLES = U.transpose(0, 2, 3, 4, 1)
SPACE = {"axis": (1, 2, 3), "keepdims": True}
STANDARD = (TUPLES - TUPLES.mean(**SPACE)) / TUPLES.std(**SPACE)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("ranks")
    np.save(root / "u.npy", U)
    np.save(root / "tiny.npy", np.float64([3, 5]))
    script = Path(__file__).with_name("ranks_cases.py")
    for ranks in (1, 3):
        (root / str(ranks)).mkdir()
        mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--timeout", "240"]
        subprocess.run(
            [*mpirun, "-np", str(ranks), "pvbatch", script], cwd=root / str(ranks), check=True
        )
    return {ranks: root / str(ranks) for ranks in (1, 3)}


@pytest.fixture(params=[1, 3])
def folder(folders, request):
    return folders[request.param]


def reports(folder):
    return json.loads((folder / "reports.json").read_text())


@pytest.mark.parametrize("kind", ["Point", "Cell"])
def test_each_sample_counts_once_and_comes_back(folder, kind):
    assert_allclose(np.load(folder / f"standard {kind}.npy"), STANDARD, atol=1e-12)
    assert_allclose(np.load(folder / f"back {kind}.npy"), TUPLES, rtol=1e-14)


@pytest.mark.parametrize("kind", ["Point", "Cell"])
def test_ghost_layers_are_read_but_neither_counted_nor_written(folder, kind):
    expected = np.concatenate([STANDARD, np.gradient(TUPLES, axis=1)], axis=-1)[:1]
    assert_allclose(np.load(folder / f"slope {kind}.npy"), expected, atol=1e-12)


@pytest.mark.parametrize("kind", ["Point", "Cell"])
def test_a_masked_scaling_spans_steps_and_ranks(folder, kind):
    measured = TUPLES[np.gradient(TUPLES[..., 0], axis=1) > 0]
    expected = (TUPLES - measured.mean(axis=0)) / measured.std(axis=0)
    assert_allclose(np.load(folder / f"one scaling {kind}.npy"), expected, atol=1e-12)


@pytest.mark.parametrize("kind", ["Point", "Cell"])
def test_a_rank_reads_only_its_part(folders, kind):
    alone, shared = (reports(folders[ranks])[f"read {kind}"]["bytes_copied"] for ranks in (1, 3))
    assert alone == U[0].nbytes
    assert 0 < shared < alone / 2


def test_the_files_do_not_depend_on_the_ranks(folders):
    for name in ("after failures.npy", "after failures.npy.json", "back Point.npy.json"):
        assert (folders[1] / name).read_bytes() == (folders[3] / name).read_bytes()


def test_empty_pieces(folder):
    assert_array_equal(np.load(folder / "tiny.npy").ravel(), [-1, 1])


@pytest.mark.parametrize("name", ["pvti", "lost record"])
def test_every_rank_finds_the_record(folder, name):
    assert_allclose(np.load(folder / f"{name}.npy"), TUPLES[:1], rtol=1e-14)


def test_a_failure_on_one_rank_ends_on_all(folder):
    found = reports(folder)
    for name in ("stack fails", "split fails", "piece fails"):
        assert '"u" has 1 tuples' in found[name]["error"]
    assert "No such file" in found["absent/root fails"]["error"]
    assert not (folder / "piece fails.npy").exists()
    assert_array_equal(np.load(folder / "after failures.npy").ravel(), [3, 5])
