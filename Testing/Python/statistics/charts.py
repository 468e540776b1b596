"""Run by test_charts.py in pvpython or pvbatch: opens tables as Apply does.

usage: charts.py FOLDER
Saves the charts as FOLDER/NAME.png, and each table's view and numbers in FOLDER/tables.json.
"""

import json
import sys
from pathlib import Path

from paraview import servermanager, simple
from tables import columns_of

FOLDER = Path(sys.argv[1])
PROGRAMS = {
    "profile": "Mean = field_mean(RTData, over: xz); Top = field_max(RTData, over: xz)",
    "histogram": "Count = histogram(RTData, bins: 12)",
    "labels": "field_std(RTData, by: 1e9 * round(RTData / 50))",
    "lines": "integrate(RTData, over: x)",
    "blocks": "field_count(RTData, by: block)",
    "single": "field_percentile(RTData, {1, 99})",
}

controller = servermanager.ParaViewPipelineController()
wavelet = simple.Wavelet(WholeExtent=[-10, 10, -8, 12, -10, 10])
tables = {name: simple.TensorTable(Input=wavelet, Program=text) for name, text in PROGRAMS.items()}
for table in tables.values():
    table.UpdatePipeline()
seen = {}
for name, table in tables.items():
    kind = controller.SMController.GetPreferredViewType(table.SMProxy, 0)
    columns = columns_of(servermanager.Fetch(table))
    seen[name] = {"view": kind, "columns": {key: row.tolist() for key, row in columns.items()}}
    if name in ("profile", "histogram"):
        view = simple.CreateView(kind, ViewSize=[300, 300])
        display = simple.Show(table, view)
        seen[name]["x"] = None if display.UseIndexForXAxis else display.GetProperty("XArrayName")[0]
        seen[name]["series"] = list(display.SeriesVisibility)
        simple.SaveScreenshot(str(FOLDER / f"{name}.png"), view)
        simple.Delete(view)

view = simple.CreateView("XYChartView")
display = simple.Show(tables["profile"], view)
display.XArrayName, display.SeriesVisibility = "Top", ["coordsY"]
simple.SaveState(str(FOLDER / "chart.pvsm"))
simple.ResetSession()
simple.LoadState(str(FOLDER / "chart.pvsm"))
(view,) = simple.GetViews()
(display,) = view.Representations
seen["profile"]["reloaded"] = [display.GetProperty("XArrayName")[0], *display.SeriesVisibility]
simple.Delete(view)
(FOLDER / "tables.json").write_text(json.dumps(seen))
