"""Spreading a mesh that one rank has read over all ranks."""

from paraview import simple
from vtkmodules.vtkCommonCore import vtkObject
from vtkmodules.vtkFiltersSources import vtkPlaneSource
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPolyDataWriter


def _reads_appended_data():
    source, writer, reader = vtkPlaneSource(), vtkXMLPolyDataWriter(), vtkXMLPolyDataReader()
    writer.SetInputConnection(source.GetOutputPort())
    source.SetResolution(100, 100)  # a small file gets through
    writer.WriteToOutputStringOn()
    writer.Write()
    reader.ReadFromInputStringOn()
    reader.SetInputString(writer.GetOutputString())
    vtkObject.GlobalWarningDisplayOff()
    reader.Update()
    vtkObject.GlobalWarningDisplayOn()
    return reader.GetOutput().GetNumberOfCells() == 100 * 100


def redistributed(source):
    """Redistribute DataSet sends appended XML, and so loses cells with Debian 12's libexpat."""
    if _reads_appended_data():
        return simple.RedistributeDataSet(Input=source)
    return simple.D3(Input=simple.MergeBlocks(Input=source))
