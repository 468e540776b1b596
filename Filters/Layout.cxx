#include "Layout.h"

#include "Execution.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>
#include <numeric>
#include <unordered_map>

namespace fieldtensor
{
namespace
{

// The box around the samples that are not ghosts; nothing if there are no flags to go by.
std::optional<Box> RealSamples(vtkDataSetAttributes* attributes, const Box& samples, uint8_t ghost)
{
  vtkUnsignedCharArray* flags = attributes->GetGhostArray();
  if (!flags || flags->GetNumberOfValues() != samples.Count())
  {
    return std::nullopt;
  }
  Box real;
  samples.ForEachRow(
    [&](int64_t j, int64_t k)
    {
      const uint8_t* row = flags->GetPointer(samples.Offset(samples.First[0], j, k));
      int64_t first = 0;
      int64_t last = samples.Length(0) - 1;
      while (first <= last && (row[first] & ghost))
      {
        ++first;
      }
      while (first <= last && (row[last] & ghost))
      {
        --last;
      }
      real = real.Join({ { samples.First[0] + first, j, k }, { samples.First[0] + last, j, k } });
    });
  return real;
}

Box CoreOf(vtkDataSet* dataset, const Box& extent)
{
  if (const auto cells = RealSamples(
        dataset->GetCellData(), extent.Cells(extent), vtkDataSetAttributes::DUPLICATECELL))
  {
    return cells->Points(extent);
  }
  return RealSamples(dataset->GetPointData(), extent, vtkDataSetAttributes::DUPLICATEPOINT)
    .value_or(extent);
}

Layout::Piece Describe(const Block& block, bool isActive, bool isWholeInput)
{
  Layout::Piece piece = {};
  vtkDataSet* dataset = block.Input;
  piece.Group = block.Group;
  piece.Level = block.Level;
  piece.IsActive = isActive;
  piece.HasPoints = dataset->GetNumberOfPoints() > 0;
  auto* image = vtkImageData::SafeDownCast(dataset);
  const int* extent = StructuredExtent(dataset);
  piece.IsImage = image != nullptr;
  // Curved or uneven partitions often each count from zero, so their extents prove nothing.
  piece.IsStructured = image || (extent && isWholeInput);
  if (piece.IsStructured && piece.HasPoints)
  {
    piece.Extent = Box::From(image ? image->GetExtent() : extent);
    piece.Core = CoreOf(dataset, piece.Extent);
  }
  if (image)
  {
    image->GetOrigin(piece.Origin);
    image->GetSpacing(piece.Spacing);
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, piece.Direction);
  }
  return piece;
}

// What to add to the piece's indices to get those of `reference`, if they lie on one lattice. The
// tolerances allow for geometry that was saved as text.
std::optional<Box::Index> ShiftTo(const Layout::Piece& reference, const Layout::Piece& piece)
{
  if (piece.IsImage != reference.IsImage || piece.IsStructured != reference.IsStructured)
  {
    return std::nullopt;
  }
  double steps[9];
  for (int i = 0; i < 9; ++i)
  {
    steps[i] = reference.Direction[i] * reference.Spacing[i % 3];
    if (std::abs(piece.Direction[i] * piece.Spacing[i % 3] - steps[i]) >
      1e-6 * std::abs(reference.Spacing[i % 3]))
    {
      return std::nullopt;
    }
  }
  Box::Index shift = {};
  if (std::equal(piece.Origin, piece.Origin + 3, reference.Origin))
  {
    return shift;
  }
  if (vtkMatrix3x3::Determinant(steps) == 0)
  {
    return std::nullopt;
  }
  double offset[3];
  std::transform(piece.Origin, piece.Origin + 3, reference.Origin, offset, std::minus<>());
  vtkMatrix3x3::Invert(steps, steps);
  vtkMatrix3x3::MultiplyPoint(steps, offset, offset);
  for (int axis = 0; axis < 3; ++axis)
  {
    if (!(std::abs(offset[axis] - std::round(offset[axis])) < 1e-3) ||
      std::abs(offset[axis]) > VTK_INT_MAX)
    {
      return std::nullopt;
    }
    shift[axis] = std::llround(offset[axis]);
  }
  return shift;
}

}

Layout::Layout(const Execution& execution, const std::vector<bool>& active)
{
  const Team& team = execution.Ranks;
  std::vector<Piece> mine;
  for (size_t i = 0; i < execution.Blocks.size(); ++i)
  {
    const Block& block = execution.Blocks[i];
    mine.push_back(Describe(block, active[i], block.Input == execution.Input));
    mine.back().Rank = team.GetRank();
  }
  const std::vector<size_t> counts = team.Gather(std::vector<size_t>{ mine.size() });
  this->FirstLocal = std::accumulate(counts.begin(), counts.begin() + team.GetRank(), size_t{ 0 });
  this->Pieces = team.Gather(mine);
  this->FindDomains();

  // When the pieces come one after another, only the pipeline knows of those that are not here.
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  const int* whole = execution.InputInformation->Get(Pipeline::WHOLE_EXTENT());
  if (whole && execution.IsStreamed() && this->Domains.size() == 1)
  {
    this->Domains[0].Whole = this->Domains[0].Whole.Join(Box::From(whole));
  }
}

void Layout::FindDomains()
{
  std::unordered_map<uint64_t, std::vector<size_t>> domainsOfGroup;
  for (size_t i = 0; i < this->Pieces.size(); ++i)
  {
    Piece& piece = this->Pieces[i];
    piece.Domain = this->Domains.size();
    if (piece.HasPoints)
    {
      std::vector<size_t>& candidates = domainsOfGroup[piece.Group];
      for (size_t candidate : candidates)
      {
        if (const auto shift = ShiftTo(this->Pieces[this->Domains[candidate].Pieces[0]], piece))
        {
          piece.Domain = candidate;
          piece.Shift = *shift;
          break;
        }
      }
      if (piece.Domain == this->Domains.size())
      {
        candidates.push_back(piece.Domain);
      }
    }
    this->Domains.resize(std::max(this->Domains.size(), piece.Domain + 1));
    Domain& domain = this->Domains[piece.Domain];
    domain.Pieces.push_back(i);
    domain.Whole = domain.Whole.Join(piece.Extent.Moved(piece.Shift));
    domain.Core = domain.Core.Join(piece.Core.Moved(piece.Shift));
  }
}

Box Layout::GetWhole(const Piece& piece) const
{
  return this->Domains[piece.Domain].Whole.Moved(piece.Shift, -1);
}

Box Layout::GetSamples(const Piece& piece, const Box& points, int association)
{
  return association == vtkDataObject::CELL ? points.Cells(piece.Extent) : points;
}

std::optional<ften_grid> Layout::GetGrid(const Piece& piece, int association) const
{
  if (!piece.IsImage)
  {
    return std::nullopt;
  }
  ften_grid grid = {};
  const Box whole = this->GetWhole(piece);
  grid.whole = GetSamples(piece, whole, association).ToExtent();
  std::copy_n(piece.Origin, 3, grid.origin);
  std::copy_n(piece.Spacing, 3, grid.spacing);
  std::copy_n(piece.Direction, 9, grid.direction);
  for (int axis = 0; axis < 3 && association == vtkDataObject::CELL; ++axis)
  {
    grid.cell_centred[axis] = piece.Extent.Length(axis) > 1;
    for (int row = 0; row < 3 && grid.cell_centred[axis]; ++row)
    {
      grid.origin[row] += piece.Direction[3 * row + axis] * piece.Spacing[axis] / 2;
    }
  }
  return grid;
}

}
