"""With `controller=`, Python's calls span three ranks. ranks_cases.py makes the calls."""

from pathlib import Path

import pytest
from launch import results_on_ranks


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    script = Path(__file__).with_name("ranks_cases.py")
    return results_on_ranks(script, tmp_path_factory.mktemp("ranks"), 3)


def test_random_pieces_give_the_answer_of_the_whole(ranks):
    for rank in ranks:
        assert [story for story in rank["cuts"] if isinstance(story, str)] == []
        assert sum(rank["cuts"]) > 0.7 * len(rank["cuts"])


def test_each_dict_is_a_block(ranks):
    values = [value for rank in ranks for value in rank["dicts"][0]["Result"]]
    assert values == [a - 5.5 for a in range(12)]
    for rank in ranks:
        assert rank["table"]["n"].tolist() == [4, 4, 4] and not rank["dicts"][1]["warnings"]


@pytest.mark.parametrize(("case", "cause"), [("bad data", "str"), ("bad argument", "half")])
def test_an_error_on_one_rank_is_raised_on_all(ranks, case, cause):
    for rank in ranks:
        result, report = rank[case]
        assert result is None and report["error"].startswith("on rank 0:")
        assert cause in report["error"] and rank["afterwards"][0]["Result"] == 11
