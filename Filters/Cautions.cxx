#include "Cautions.h"

#include "Execution.h"
#include "Layout.h"

#include <vtkCellType.h>
#include <vtkCompositeDataIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <map>
#include <string_view>

namespace fieldtensor
{
namespace
{

using Attributes = vtkDataSetAttributes;

// The dataset's ghost flags if any of them has one of `bits`; else null.
const uint8_t* FlagsWith(vtkDataSet* dataset, int association, uint8_t bits)
{
  vtkUnsignedCharArray* array = dataset->GetAttributes(association)->GetGhostArray();
  const vtkIdType count = dataset->GetNumberOfElements(association);
  if (!array || array->GetNumberOfValues() != count)
  {
    return nullptr;
  }
  const uint8_t* flags = array->GetPointer(0);
  uint8_t seen = 0;
  for (vtkIdType i = 0; i < count; ++i)
  {
    seen |= flags[i];
  }
  return seen & bits ? flags : nullptr;
}

// As against a cloud of particles.
bool IsMesh(vtkDataSet* dataset)
{
  if (auto* surface = vtkPolyData::SafeDownCast(dataset))
  {
    return surface->GetNumberOfCells() > surface->GetNumberOfVerts();
  }
  return dataset->GetNumberOfCells() > 0 && dataset->GetCellType(0) != VTK_VERTEX &&
    dataset->GetCellType(0) != VTK_POLY_VERTEX;
}

// Whether one of the piece's own cells has a corner that is flagged as another piece's. A ghost
// array alone proves nothing: sources flag their ghost layers, but not the points that pieces
// share.
bool YieldsAPoint(vtkDataSet* dataset)
{
  const uint8_t* points = FlagsWith(dataset, vtkDataObject::POINT, Attributes::DUPLICATEPOINT);
  const uint8_t* cells = FlagsWith(dataset, vtkDataObject::CELL, Attributes::DUPLICATECELL);
  const vtkNew<vtkIdList> corners;
  for (vtkIdType cell = 0, count = dataset->GetNumberOfCells(); points && cell < count; ++cell)
  {
    if (cells && cells[cell] & Attributes::DUPLICATECELL)
    {
      continue;
    }
    dataset->GetCellPoints(cell, corners);
    if (std::any_of(corners->begin(), corners->end(),
          [&](vtkIdType point) { return points[point] & Attributes::DUPLICATEPOINT; }))
    {
      return true;
    }
  }
  return false;
}

bool ReadsAMask(const Binding::Job& job)
{
  for (size_t i = 0; i < job.Fields.size(); ++i)
  {
    const std::string_view name = job.Fields[i].Array->GetName();
    if ((name == "vtkValidPointMask" || name == Attributes::GhostArrayName()) &&
      ften_program_reads_field(job.Program, static_cast<int>(i)))
    {
      return true;
    }
  }
  return false;
}

}

void WarnOfSharedPoints(const Execution& execution, const Layout& layout, int association)
{
  if (association != vtkDataObject::POINT)
  {
    return;
  }
  struct Mesh
  {
    size_t Domain;
    bool Yields;
  };
  std::vector<Mesh> mine;
  for (size_t i = 0; i < execution.Blocks.size(); ++i)
  {
    const Layout::Piece& piece = layout.GetPiece(i);
    vtkDataSet* dataset = execution.Blocks[i].Input;
    if (piece.IsActive && !piece.IsStructured &&
      layout.GetDomains()[piece.Domain].Pieces.size() > 1 && IsMesh(dataset))
    {
      mine.push_back({ piece.Domain, YieldsAPoint(dataset) });
    }
  }
  std::map<size_t, std::vector<bool>> domains;
  for (const Mesh& mesh : execution.Ranks.Gather(mine))
  {
    domains[mesh.Domain].push_back(mesh.Yields);
  }
  for (const auto& [domain, yields] : domains)
  {
    if (yields.size() > 1 && std::find(yields.begin(), yields.end(), true) == yields.end())
    {
      execution.Result.Warn("nothing marks the points that the pieces of this mesh share, so field "
                            "statistics count them once per piece; cell data is counted exactly");
    }
  }
}

void WarnOfBlankedNeighbours(const Execution& execution, const Binding::Job& job, int association)
{
  const Block& block = execution.Blocks[job.Block];
  // In AMR, what is blanked is a coarser copy of valid data.
  if (block.Level < 0 && !ReadsAMask(job) &&
    (FlagsWith(block.Input, vtkDataObject::POINT, Attributes::HIDDENPOINT) ||
      (association == vtkDataObject::CELL &&
        FlagsWith(block.Input, vtkDataObject::CELL, Attributes::HIDDENCELL))))
  {
    execution.Result.Warn(
      "next to blanked samples, derivatives and neighbour reads use whatever is stored in those; "
      "after Resample To Image, write grad(vtkValidPointMask ? x : nan) to get NaN there instead");
  }
}

void WarnOfOtherLeaves(const Execution& execution)
{
  auto* composite = vtkCompositeDataSet::SafeDownCast(execution.Input);
  if (!composite)
  {
    return;
  }
  const auto leaves = vtk::TakeSmartPointer(composite->NewIterator());
  for (leaves->InitTraversal(); !leaves->IsDoneWithTraversal(); leaves->GoToNextItem())
  {
    if (vtkDataObject* leaf = leaves->GetCurrentDataObject(); !leaf->IsA("vtkDataSet"))
    {
      execution.Result.Warn(std::string("blocks of type ") + leaf->GetClassName() +
        " are not computed, and pass through unchanged");
    }
  }
}

}
