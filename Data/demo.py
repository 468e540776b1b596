"""Finds the vortex in the sample flow, and saves demo.png and demo.vti.

usage: pvpython demo.py FOLDER
"""

import sys
from pathlib import Path
from typing import Any

import fieldtensor
from paraview import simple

PROGRAM = """\
Vorticity = curl(U)
Speed = mag(U)
Lambda2 = lambda2(U)
Q = q_criterion(U)
"""


def show_by_speed(source: Any, view: Any) -> Any:
    display = simple.Show(source, view)
    simple.ColorBy(display, ("POINTS", "Speed"))
    display.Ambient = 0.15
    display.Specular = 0.5
    display.SpecularPower = 40
    return display


def draw(fields: Any, path: Path) -> None:
    view = simple.CreateRenderView(ViewSize=[1500, 900], OrientationAxesVisibility=0, UseFXAA=1)
    view.UseColorPaletteForBackground = 0
    view.BackgroundColorMode = "Gradient"
    view.Background, view.Background2 = [0.02, 0.03, 0.07], [0.08, 0.11, 0.2]

    core = simple.Contour(Input=fields, ContourBy=["POINTS", "Q"], Isosurfaces=[7.0])
    display = show_by_speed(core, view)

    seeds = simple.MaskPoints(Input=core, OnRatio=61)
    outside = simple.WarpByVector(Input=seeds, Vectors=["POINTS", "Normals"], ScaleFactor=0.07)
    lines = simple.StreamTracerWithCustomSource(
        Input=fields, SeedSource=outside, Vectors=["POINTS", "Vorticity"]
    )
    lines.MaximumStreamlineLength = 2.5
    lines.ComputeVorticity = 0
    threads = simple.Show(lines, view)
    simple.ColorBy(threads, None)
    threads.AmbientColor = threads.DiffuseColor = [0.55, 0.8, 1.0]
    threads.LineWidth = 1.3
    threads.Opacity = 0.4

    colours = simple.GetColorTransferFunction("Speed")
    colours.ApplyPreset("Inferno (matplotlib)", True)
    colours.RescaleTransferFunction(0.0, 4.0)
    display.SetScalarBarVisibility(view, True)
    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = "Speed where Q = 7", ""
    legend.TitleFontSize = legend.LabelFontSize = 22
    legend.TitleColor = legend.LabelColor = [0.85, 0.88, 0.95]
    legend.ScalarBarThickness = 16
    legend.AddRangeLabels = 0
    legend.WindowLocation, legend.Position = "Any Location", [0.87, 0.33]

    simple.Render(view)
    view.CameraPosition, view.CameraFocalPoint = [0.3, -8.6, 10.4], [0.3, -0.45, 0.0]
    view.CameraViewUp = [0.0, 1.0, 0.0]
    simple.SaveScreenshot(str(path), view)
    simple.Delete(view)


def main(folder: Path) -> None:
    flow = simple.OpenDataFile(str(Path(__file__).with_name("knot.vti")))
    fields = simple.TensorCalculator(Input=flow, Program=PROGRAM)
    fields.UpdatePipeline()
    report = fieldtensor.report(fields)
    if report["error"]:
        sys.exit(report["error"])

    points = fields.GetDataInformation().GetNumberOfPoints()
    print(PROGRAM)
    print(
        "{points:,} points, {precision}, passes: {stages}, on {device} ({engine}, "
        "{instruction_set}, threads: {threads}), {milliseconds:.1f} ms".format(
            points=points, milliseconds=report["seconds"] * 1000, **report
        )
    )
    simple.SaveData(str(folder / "demo.vti"), fields, DataMode="Binary")
    draw(fields, folder / "demo.png")
    print(f"Saved {folder / 'demo.png'} and {folder / 'demo.vti'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
