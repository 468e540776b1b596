"""The views in which tables open. To renew a baseline, copy it from a run of charts.py."""

import json
from pathlib import Path

import numpy as np
import pytest
from launch import on_ranks, run
from test_pictures import THRESHOLD, difference

SCRIPT = Path(__file__).with_name("charts.py")


def charts(folder, *launcher):
    run(*launcher, SCRIPT, folder)
    return json.loads((folder / "tables.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("charts")


@pytest.fixture(scope="module")
def serial(folder):
    return charts(folder, "pvpython")


def test_each_table_opens_in_its_view(serial):
    assert {name: table["view"] for name, table in serial.items()} == {
        "profile": "XYChartView",
        "histogram": "XYBarChartView",
        "labels": "XYChartView",
        "lines": "SpreadSheetView",
        "blocks": "SpreadSheetView",
        "single": "SpreadSheetView",
    }


@pytest.mark.parametrize(
    ("name", "x", "series"),
    [("profile", "coordsY", {"Mean", "Top"}), ("histogram", "key", {"Count"})],
)
def test_a_chart_plots_the_outputs_against_the_first_column(serial, folder, name, x, series):
    assert (serial[name]["x"], set(serial[name]["series"])) == (x, series)
    assert difference(folder / f"{name}.png", name) < THRESHOLD


def test_a_saved_chart_keeps_its_own_choices(serial):
    assert serial["profile"]["reloaded"] == ["Top", "coordsY"]


def test_three_ranks_give_the_same_rows_once(serial, tmp_path):
    for name, table in charts(tmp_path, *on_ranks(3), "pvbatch").items():
        table["columns"].pop("name", None)
        assert table["columns"].keys() == serial[name]["columns"].keys() - {"name"}
        for key, column in table["columns"].items():
            np.testing.assert_allclose(column, serial[name]["columns"][key], 1e-12, err_msg=name)
    assert difference(tmp_path / "profile.png", "profile") < THRESHOLD
