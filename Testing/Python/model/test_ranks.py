"""pvbatch on three ranks gives ONNX Runtime's own answer to the whole image."""

import json
from pathlib import Path

import numpy as np
import pytest
from images import noise
from launch import on_ranks, run
from networks import Network, free, own_answer
from numpy.testing import assert_allclose

U = noise(1, 3, 70, 14, 36)
KINDS = ("Point", "Cell")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    np.save(folder / "U.npy", U)
    np.save(folder / "tiny.npy", U[..., :2, :2, :2])
    free(3).conv(3, 4).conv(4, 3, reach=2).save(folder / "same.onnx")
    Network(1, 3, 20, 14, 16).conv(3, 4).conv(4, 3, reach=2).save(folder / "fixed.onnx")
    free(3).conv(3, 4).enlarge(2).conv(4, 3).save(folder / "finer.onnx")
    free(3).conv(3, 4).pool(2).conv(4, 3).save(folder / "coarser.onnx")
    run("env", "-C", folder, *on_ranks(3), "pvbatch", Path(__file__).with_name("ranks_cases.py"))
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


def test_ranks_without_samples(folder):
    expected = own_answer(str(folder / "finer.onnx"), U[..., :2, :2, :2].copy())
    assert_allclose(np.load(folder / "from tiny.npy"), expected, atol=1e-6)


def test_a_seam_between_ranks_is_checked(folder):
    assert np.abs(np.load(folder / "short.npy") - whole(folder, "same")).max() > 0.01
    (warning,) = report(folder, "short")["warnings"]
    assert "a halo of 0 is too short, since the model reaches at least 3 samples" in warning


def test_the_package_spans_ranks_and_all_learn_of_a_fault(folder):
    assert_allclose(np.load(folder / "package.npy"), whole(folder, "same"), atol=1e-6)
    assert "pass controller=" in (folder / "alone 1.txt").read_text()
    for rank in range(3):
        assert 'on rank 2: cannot use "absent.onnx"' in (folder / f"error {rank}.txt").read_text()
