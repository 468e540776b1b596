"""pvbatch on three ranks gives ONNX Runtime's own answer to the whole image."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from images import noise
from networks import Network, free, own_answer
from numpy.testing import assert_allclose

U = noise(1, 3, 70, 14, 36)
KINDS = ("Point", "Cell")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    np.save(folder / "U.npy", U)
    free(3).conv(3, 4).conv(4, 3, reach=2).save(folder / "same.onnx")
    Network(1, 3, 20, 14, 16).conv(3, 4).conv(4, 3, reach=2).save(folder / "fixed.onnx")
    free(3).conv(3, 4).enlarge(2).conv(4, 3).save(folder / "finer.onnx")
    free(3).conv(3, 4).pool(2).conv(4, 3).save(folder / "coarser.onnx")
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--timeout", "240", "-np", "3"]
    script = Path(__file__).with_name("ranks_cases.py")
    subprocess.run([*mpirun, "pvbatch", script], cwd=folder, check=True)
    return folder


def whole(folder, model):
    return own_answer(str(folder / f"{model}.onnx"), U)


def report(folder, name):
    return json.loads((folder / "reports.json").read_text())[name]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", ["same", "fixed", "finer", "coarser"])
def test_the_answer_is_the_whole_image_s(folder, model, kind):
    expected = whole(folder, "same" if model == "fixed" else model)
    assert_allclose(np.load(folder / f"{model} {kind}.npy"), expected, atol=1e-6)
    assert report(folder, f"{model} {kind}")["warnings"] == []


@pytest.mark.parametrize("kind", KINDS)
def test_ghost_layers_have_answers(folder, kind):
    expected = np.gradient(whole(folder, "same"), axis=2)
    assert_allclose(np.load(folder / f"slope {kind}.npy"), expected, atol=1e-5)


def test_a_seam_between_ranks_is_checked(folder):
    assert np.abs(np.load(folder / "short.npy") - whole(folder, "same")).max() > 0.01
    (warning,) = report(folder, "short")["warnings"]
    assert "a halo of 0 is too short, since the model reaches at least 3 samples" in warning


def test_the_package_spans_ranks_and_all_learn_of_a_fault(folder):
    assert_allclose(np.load(folder / "package.npy"), whole(folder, "same"), atol=1e-6)
    for rank in range(3):
        assert 'on rank 2: cannot use "absent.onnx"' in (folder / f"error {rank}.txt").read_text()
