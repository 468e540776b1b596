"""Run by test_pictures.py in pvpython or pvbatch: renders scenes into FOLDER/NAME.png.

usage: pictures.py FOLDER NAME...
"""

import sys
from pathlib import Path

from paraview import simple

KNOT = str(Path(__file__).parents[3] / "Data/knot.vti")


def colour(proxy, view, name, low, high):
    display = simple.Show(proxy, view)
    display.Representation = "Surface"
    simple.ColorBy(display, ("POINTS", name))
    middle = (low + high) / 2
    colours = simple.GetColorTransferFunction(name)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.ColorSpace = "RGB"
    colours.RGBPoints = [low, 0, 0, 1, middle, 1, 1, 0, high, 1, 0, 0]


def vortex(view, factor=1):
    program = f"Q = q_criterion(U); Spin = {factor} * mag(curl(U))"
    fields = simple.TensorCalculator(Input=simple.OpenDataFile(KNOT), Program=program)
    plane = simple.Slice(Input=fields)
    plane.SliceType.Origin, plane.SliceType.Normal = [0, 0, -0.5], [0, 0, 1]
    colour(plane, view, "Spin", 0, 14)
    core = simple.Contour(Input=fields, ContourBy=["POINTS", "Q"], Isosurfaces=[20.0])
    colour(core, view, "Spin", 0, 14)
    return [0, -7, 11], 4.2


def waves(view):
    flat = simple.Wavelet(WholeExtent=[-30, 30, -30, 30, 0, 0])
    program = "let D = div(grad(RTData)); Waves = (D - field_mean(D)) / field_std(D)"
    colour(simple.TensorCalculator(Input=flat, Program=program), view, "Waves", -2, 2)
    return [0, 0, 100], 31


SCENES = {
    "vortex": vortex,
    "vortex_off_by_5_percent": lambda view: vortex(view, 1.05),
    "waves": waves,
}

view = simple.CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
view.UseColorPaletteForBackground = 0
view.Background = [0.2, 0.2, 0.2]
view.CameraParallelProjection = 1
for name in sys.argv[2:]:
    simple.HideAll(view)
    position, scale = SCENES[name](view)
    simple.Render(view)
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = position, [0, 0, 0], [0, 1, 0]
    view.CameraParallelScale = scale
    simple.SaveScreenshot(str(Path(sys.argv[1]) / f"{name}.png"), view)
simple.Delete(view)
