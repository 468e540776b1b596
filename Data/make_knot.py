"""Writes knot.vti, the sample flow: a vortex tied in a trefoil knot.

usage: pvpython make_knot.py [FILE]
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

SIZE = (60, 58, 30)
SPACING = 0.135
ORIGIN = tuple(-SPACING * (n - 1) / 2 for n in SIZE)
CORE_RADIUS = 0.42
CIRCULATION = 8.0
SEGMENTS = 180
STEP = 2.0**-11  # values are rounded to this, so that the file compresses well


def velocity() -> NDArray[np.float64]:
    """The Biot-Savart integral around the knot, with a smoothed core."""
    points = np.indices(SIZE[::-1]).reshape(3, -1)[::-1].T * SPACING + ORIGIN
    t = np.linspace(0, 2 * np.pi, SEGMENTS + 1)
    knot = np.stack(
        [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], axis=1
    )
    total = np.zeros_like(points)
    for start, end in zip(knot, knot[1:]):
        offset = points - (start + end) / 2
        softened = (offset**2).sum(axis=1, keepdims=True) + CORE_RADIUS**2
        total += np.cross(end - start, offset) / softened**1.5
    return total * CIRCULATION / (4 * np.pi)


def write(path: Path) -> None:
    image = vtkImageData()
    image.SetDimensions(SIZE)
    image.SetSpacing(SPACING, SPACING, SPACING)
    image.SetOrigin(ORIGIN)
    array = numpy_to_vtk((np.round(velocity() / STEP) * STEP).astype(np.float32), deep=True)
    array.SetName("U")
    image.GetPointData().SetVectors(array)

    writer = vtkXMLImageDataWriter()
    writer.SetInputData(image)
    writer.SetFileName(str(path))
    writer.SetCompressionLevel(9)
    # With Debian 12's current libexpat, ParaView 5.11 cannot read appended data.
    writer.SetDataModeToBinary()
    if not writer.Write():
        sys.exit(f"cannot write {path}")


if __name__ == "__main__":
    write(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("knot.vti"))
