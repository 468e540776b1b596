"""The pieces of a mesh give the answer of one rank. ranks_cases.py holds the pipelines."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from fixtures import real_file
from launch import results_on_ranks
from meshes import assert_close

CASES = ["step", "fin"]
CASES += [f"{mesh} {on}" for mesh in ("disk", "ghosted disk") for on in ("points", "cells")]


@pytest.fixture(scope="module")
def run_on(tmp_path_factory):
    real_file("mesh")
    folder = tmp_path_factory.mktemp("ranks")
    return partial(results_on_ranks, Path(__file__).with_name("ranks_cases.py"), folder)


@pytest.fixture(scope="module")
def serial(run_on):
    return run_on(1)[0]


@pytest.fixture(scope="module", params=[2, 3, 4])
def ranks(request, run_on):
    return run_on(request.param)


def assert_as_serial(pieces, whole):
    for piece in pieces:
        assert (piece["report"]["error"], piece["report"]["warnings"]) == (None, [])
        assert piece["report"].get("patch_faces") == whole["report"].get("patch_faces")
        if piece["Totals"] is not None:
            assert_close(piece["Totals"] / whole["Totals"], 1, 1e-12)
    filled = [whole, *(piece for piece in pieces if len(piece["Place"]))]
    places = np.concatenate([np.float32(piece["Place"]) + 0 for piece in filled])
    samples = np.concatenate([piece["Samples"] for piece in filled])
    _, numbers = np.unique(places.view("V12").ravel(), return_inverse=True)
    count = len(whole["Place"])
    assert set(numbers[count:]) == set(numbers[:count])
    # The fin has collapsed cells, so a place may have two answers. Each sample must have one.
    answers = np.empty((2, numbers.max() + 1, samples.shape[1]))
    answers[0, numbers[:count]] = samples[:count]
    answers[1, numbers[count - 1 :: -1]] = samples[count - 1 :: -1]
    misses = np.abs(answers[:, numbers[count:]] - samples[count:]) / np.abs(samples).max(axis=0)
    assert misses.max(axis=2).min(axis=0).max() < 1e-9


@pytest.mark.parametrize("case", CASES)
def test_pieces_give_the_serial_answer(serial, ranks, case):
    pieces = [rank[case] for rank in ranks]
    assert sum(len(piece["Place"]) > 0 for piece in pieces) > 1
    assert_as_serial(pieces, serial[case.replace("ghosted ", "")])


def test_clean_to_grid_joins_parts_that_are_read_on_one_rank(serial):
    (warning,) = serial["appended step"]["report"]["warnings"]
    assert "Clean to Grid" in warning
    assert serial["step"]["report"]["patch_faces"] == 25010
    assert_as_serial([serial["cleaned step"]], serial["step"])
