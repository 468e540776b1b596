"""Time functions on three ranks, against NumPy. time_ranks_cases.py holds the pipelines."""

from pathlib import Path

import numpy as np
import pytest
from fixtures import real_file
from launch import results_on_ranks
from numpy.testing import assert_allclose

F = np.random.default_rng(0).normal(size=(7, 9, 8, 10))


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("time")
    np.save(folder / "f.npy", F)
    return results_on_ranks(Path(__file__).with_name("time_ranks_cases.py"), folder, 3)


def assert_fields(ranks, case, **expected):
    is_met = np.zeros(F.shape[1:], bool)
    for result in (rank[case] for rank in ranks):
        assert result["error"] is None
        places = tuple(result["At"].astype(int).T)
        assert len(result["At"]) < is_met.size
        is_met[places] = True
        for name, values in expected.items():
            whole = np.broadcast_to(values, is_met.shape)
            assert_allclose(result[name], whole[places], atol=1e-13, err_msg=name)
    assert is_met.all()


@pytest.mark.parametrize("step", [3, 4])
def test_halos_and_reductions_inside_and_outside(ranks, step):
    assert_fields(
        ranks,
        f"image at {step}",
        f=F[step],
        Slope=np.gradient(F, axis=1).mean(0),
        Bend=np.gradient(F.std(0), axis=2),
        Rate=np.gradient(np.gradient(F, axis=2), axis=0)[step],
        Late=F[step + 2],
        Profile=F.var(0).mean((0, 2), keepdims=True),
    )
    for rank in ranks:
        assert_allclose(rank[f"image at {step}"]["Peak"], F.sum((1, 2, 3)).max())


def test_an_abort_on_one_rank_ends_all_and_loses_no_step(ranks):
    assert all("abort" in rank["aborted"]["error"] for rank in ranks)
    assert_fields(ranks, "resumed", Least=F.min(0))


def test_a_redistributed_case(ranks):
    real_file("mesh/step/step.foam")
    times = [50, 100, 150, 200]
    for rank in ranks:
        steps = {
            name: np.array([rank[f"foam at {time}"][name] for time in times], float)
            for name in ("U", "p", "Now", "Mean", "Rate", "Slope")
        }
        assert np.ptp(steps["p"], axis=0).max() > 1
        assert_allclose(steps["Mean"], [steps["U"].mean(0)] * 4, atol=1e-6)
        assert_allclose(steps["Rate"], np.gradient(steps["p"], times, axis=0), atol=1e-6)
        assert_allclose(steps["Slope"], np.gradient(steps["Now"], times, axis=0), 1e-5, 1e-4)
