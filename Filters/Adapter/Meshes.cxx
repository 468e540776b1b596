#include "Meshes.h"

#include <vtkAppendFilter.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#include <array>

namespace fieldtensor
{
namespace
{

// For the rare kinds of dataset whose cells or points are not in plain arrays.
vtkUnstructuredGrid* AsUnstructured(vtkDataSet* dataset, Lender& lender)
{
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(dataset))
  {
    return grid;
  }
  const auto structure = vtk::TakeSmartPointer(dataset->NewInstance());
  structure->CopyStructure(dataset);
  const vtkNew<vtkAppendFilter> converter;
  converter->SetInputData(structure);
  converter->Update();
  lender.Keep(converter->GetOutput());
  return converter->GetOutput();
}

ften_index_lists ListsOf(vtkCellArray* cells, Lender& lender)
{
  return cells ? ften_index_lists{ lender.View(cells->GetOffsetsArray()),
    lender.View(cells->GetConnectivityArray()) }
               : ften_index_lists{};
}

// A box of samples within another, counted from that one's first.
struct Window
{
  std::array<vtkIdType, 3> Whole = { 1, 1, 1 };
  std::array<vtkIdType, 3> First = {};
  std::array<vtkIdType, 3> Size = { 1, 1, 1 };

  template <typename Array>
  vtkSmartPointer<Array> Cut(Array* array) const
  {
    if (!array || array->GetNumberOfTuples() != this->Whole[0] * this->Whole[1] * this->Whole[2])
    {
      return array;
    }
    // Between planar arrays, VTK's InsertTuples may write to the wrong place.
    vtkSmartPointer<Array> source = array;
    if (!array->HasStandardMemoryLayout() && array->GetDataType() != VTK_BIT)
    {
      source = InterleavedCopy(vtkDataArray::SafeDownCast(array), array->GetNumberOfTuples());
    }
    auto part = vtk::TakeSmartPointer(source->NewInstance());
    part->SetName(array->GetName());
    part->SetNumberOfComponents(array->GetNumberOfComponents());
    part->CopyComponentNames(array);
    if (array->HasInformation())
    {
      part->CopyInformation(array->GetInformation());
    }
    const vtkIdType rows = this->Size[0] > 0 ? this->Size[1] * this->Size[2] : 0;
    part->SetNumberOfTuples(rows * this->Size[0]);
    for (vtkIdType row = 0; row < rows; ++row)
    {
      const vtkIdType j = this->First[1] + row % this->Size[1];
      const vtkIdType k = this->First[2] + row / this->Size[1];
      part->InsertTuples(row * this->Size[0], this->Size[0],
        (k * this->Whole[1] + j) * this->Whole[0] + this->First[0], source);
    }
    return part;
  }

  vtkSmartPointer<vtkDataArray> CutAxis(vtkDataArray* coordinates, int axis) const
  {
    return Window{
      { this->Whole[axis], 1, 1 }, { this->First[axis] }, { this->Size[axis], 1, 1 }
    }.Cut(coordinates);
  }

  void CutAll(vtkDataSetAttributes* attributes) const
  {
    int holders[vtkDataSetAttributes::NUM_ATTRIBUTES];
    attributes->GetAttributeIndices(holders);
    std::vector<vtkSmartPointer<vtkAbstractArray>> parts(attributes->GetNumberOfArrays());
    for (int i = 0; i < attributes->GetNumberOfArrays(); ++i)
    {
      parts[i] = this->Cut(attributes->GetAbstractArray(i));
    }
    attributes->Initialize();
    for (vtkAbstractArray* part : parts)
    {
      attributes->AddArray(part);
    }
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      attributes->SetActiveAttribute(holders[role], role);
    }
  }
};

}

ften_mesh DescribeMesh(vtkDataSet* dataset)
{
  ften_mesh mesh = {};
  mesh.kind = FTEN_MESH_UNSTRUCTURED;
  mesh.point_count = dataset->GetNumberOfPoints();
  mesh.cell_count = dataset->GetNumberOfCells();
  const auto describeGrid = [&](auto* grid, ften_mesh_kind kind)
  {
    const int none[6] = { 0, -1, 0, -1, 0, -1 };
    std::copy_n(mesh.point_count > 0 ? grid->GetExtent() : none, 6, mesh.extent.bounds);
    mesh.kind = kind;
  };
  if (auto* image = vtkImageData::SafeDownCast(dataset))
  {
    describeGrid(image, FTEN_MESH_IMAGE);
    image->GetOrigin(mesh.origin);
    image->GetSpacing(mesh.spacing);
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, mesh.direction);
    // To the library, a direction of all zeros would stand for the identity.
    if (std::count(mesh.direction, mesh.direction + 9, 0) == 9)
    {
      std::fill_n(mesh.spacing, 3, 0);
    }
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(dataset))
  {
    describeGrid(rectilinear, FTEN_MESH_RECTILINEAR);
  }
  else if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(dataset))
  {
    describeGrid(curvilinear, FTEN_MESH_CURVILINEAR);
  }
  return mesh;
}

void LendPositions(vtkDataSet* dataset, Lender& lender, ften_loan& loan)
{
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(dataset))
  {
    loan.components[0] = lender.View(grid->GetXCoordinates());
    loan.components[1] = lender.View(grid->GetYCoordinates());
    loan.components[2] = lender.View(grid->GetZCoordinates());
    return;
  }
  auto* pointSet = vtkPointSet::SafeDownCast(dataset);
  if (vtkPoints* points = (pointSet ? pointSet : AsUnstructured(dataset, lender))->GetPoints())
  {
    lender.Lend(points->GetData(), dataset, loan);
  }
}

void LendCells(vtkDataSet* dataset, Lender& lender, ften_cells& cells)
{
  if (auto* surface = vtkPolyData::SafeDownCast(dataset))
  {
    int i = 0;
    for (vtkCellArray* list :
      { surface->GetVerts(), surface->GetLines(), surface->GetPolys(), surface->GetStrips() })
    {
      cells.lists[i] = { static_cast<ften_cell_family>(FTEN_CELLS_VERTICES + i),
        list->GetNumberOfCells(), nullptr, ListsOf(list, lender) };
      ++i;
    }
    return;
  }
  if (dataset->GetNumberOfCells() == 0)
  {
    return;
  }
  vtkUnstructuredGrid* grid = AsUnstructured(dataset, lender);
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  const ften_view types = lender.View(grid->GetCellTypes());
#else
  const ften_view types = lender.View(grid->GetCellTypesArray());
#endif
  cells.lists[0] = { FTEN_CELLS_TYPED, grid->GetNumberOfCells(),
    static_cast<const uint8_t*>(types.data), ListsOf(grid->GetCells(), lender) };
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 20240617) // that of ParaView 5.13
  cells.face_points = ListsOf(grid->GetPolyhedronFaces(), lender);
  cells.cell_faces = ListsOf(grid->GetPolyhedronFaceLocations(), lender);
#else
  cells.face_stream = lender.View(grid->GetFaces());
  cells.face_starts = lender.View(grid->GetFaceLocations());
#endif
}

void ReplaceImage(vtkDataSet* dataset, const ften_mesh& mesh)
{
  dataset->GetPointData()->Initialize();
  dataset->GetCellData()->Initialize();
  if (auto* image = vtkImageData::SafeDownCast(dataset))
  {
    int extent[6];
    std::copy_n(mesh.extent.bounds, 6, extent);
    image->SetExtent(extent);
    image->SetOrigin(mesh.origin);
    image->SetSpacing(mesh.spacing);
  }
}

void Crop(vtkDataSet* dataset, const ften_extent& part)
{
  const ften_extent whole = DescribeMesh(dataset).extent;
  Window points;
  Window cells;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    points.Whole[axis] = whole.bounds[2 * axis + 1] - whole.bounds[2 * axis] + 1;
    points.First[axis] = cells.First[axis] = part.bounds[2 * axis] - whole.bounds[2 * axis];
    points.Size[axis] = part.bounds[2 * axis + 1] - part.bounds[2 * axis] + 1;
    cells.Whole[axis] = std::max<vtkIdType>(points.Whole[axis] - 1, 1);
    cells.Size[axis] = std::max<vtkIdType>(points.Size[axis] - (points.Whole[axis] > 1), 0);
  }
  points.CutAll(dataset->GetPointData());
  cells.CutAll(dataset->GetCellData());
  int extent[6];
  std::copy_n(part.bounds, 6, extent);
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(dataset))
  {
    rectilinear->SetExtent(extent);
    rectilinear->SetXCoordinates(points.CutAxis(rectilinear->GetXCoordinates(), 0));
    rectilinear->SetYCoordinates(points.CutAxis(rectilinear->GetYCoordinates(), 1));
    rectilinear->SetZCoordinates(points.CutAxis(rectilinear->GetZCoordinates(), 2));
  }
  else if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(dataset))
  {
    const vtkNew<vtkPoints> positions;
    positions->SetData(points.Cut(curvilinear->GetPoints()->GetData()));
    curvilinear->SetExtent(extent);
    curvilinear->SetPoints(positions);
  }
  else
  {
    vtkImageData::SafeDownCast(dataset)->SetExtent(extent);
  }
}

}
