#include "Ownership.h"

#include "Execution.h"
#include "Failure.h"
#include "Layout.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>

namespace fieldtensor
{
namespace
{

using Piece = Layout::Piece;

const uint8_t* GhostFlags(vtkDataSet* dataset, int association)
{
  vtkUnsignedCharArray* flags = dataset->GetAttributes(association)->GetGhostArray();
  if (flags && flags->GetNumberOfValues() != dataset->GetNumberOfElements(association))
  {
    throw Failure(std::string("the array \"") + flags->GetName() + "\" has " +
      std::to_string(flags->GetNumberOfValues()) + " values for " +
      std::to_string(dataset->GetNumberOfElements(association)) + " samples");
  }
  return flags ? flags->GetPointer(0) : nullptr;
}

// The samples of an AMR block that lie within another block.
Box SamplesWithin(const Piece& piece, const Piece& other, int association)
{
  const double centre = association == vtkDataObject::CELL ? 0.5 : 0;
  Box box = piece.Extent;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto index = [&](int64_t otherIndex)
    {
      const double place =
        other.Origin[axis] + other.Spacing[axis] * static_cast<double>(otherIndex);
      return (place - piece.Origin[axis]) / piece.Spacing[axis] - centre;
    };
    if (piece.Extent.Length(axis) > 1)
    {
      box.First[axis] = std::llround(std::ceil(index(other.Core.First[axis]) - 1e-3));
      box.Last[axis] = std::llround(std::floor(index(other.Core.Last[axis]) + 1e-3));
    }
  }
  return box;
}

// The boxes of the piece's samples that other pieces count. `shared` tells whether any other piece
// holds some of its samples, whichever of the two counts them.
std::vector<Box> FindRivals(const Layout& layout, size_t index, int association, bool& shared)
{
  const std::vector<Piece>& pieces = layout.GetPieces();
  const Piece& piece = pieces[index];
  const Box mine = Layout::GetSamples(piece, piece.Core, association);
  std::vector<Box> rivals;
  const auto compare = [&](size_t i)
  {
    const Piece& other = pieces[i];
    if (i == index || !other.IsActive || other.Core.IsEmpty())
    {
      return;
    }
    const Box both =
      mine.Meet(other.Domain == piece.Domain ? Layout::GetSamples(piece, other.Core, association)
                                                 .Moved(other.Shift)
                                                 .Moved(piece.Shift, -1)
                                             : SamplesWithin(piece, other, association));
    shared = shared || !both.IsEmpty();
    if (!both.IsEmpty() && (other.Level > piece.Level || (other.Level == piece.Level && i < index)))
    {
      rivals.push_back(both);
    }
  };
  if (piece.Level >= 0)
  {
    for (size_t i = 0; i < pieces.size(); ++i)
    {
      compare(i);
    }
  }
  else
  {
    const std::vector<size_t>& domain = layout.GetDomains()[piece.Domain].Pieces;
    std::for_each(domain.begin(), domain.end(), compare);
  }
  return rivals;
}

// A piece that is only a face of its domain has cells in VTK's eyes, but none of the domain's.
bool IsFace(const Box& extent, const Box& whole)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    if (extent.Length(axis) == 1 && whole.Length(axis) > 1)
    {
      return true;
    }
  }
  return false;
}

// Takes `cut` away from `box` if what remains is a box.
bool Trim(Box& box, const Box& cut)
{
  if (cut.Contains(box))
  {
    box = Box();
    return true;
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    Box slab = box;
    slab.First[axis] = cut.First[axis];
    slab.Last[axis] = cut.Last[axis];
    if (slab == cut && cut.First[axis] == box.First[axis])
    {
      box.First[axis] = cut.Last[axis] + 1;
      return true;
    }
    if (slab == cut && cut.Last[axis] == box.Last[axis])
    {
      box.Last[axis] = cut.First[axis] - 1;
      return true;
    }
  }
  return false;
}

}

Ownership::Ownership(const Execution& execution, const Layout& layout, size_t block,
  int association, const Box* covered)
{
  if (execution.IsStreamed())
  {
    throw Failure("whole-field statistics need all pieces at once, but the pipeline asks for them "
                  "one after another; ask for one piece per rank");
  }
  using Attributes = vtkDataSetAttributes;
  vtkDataSet* dataset = execution.Blocks[block].Input;
  const Piece& piece = layout.GetPiece(block);
  const bool cells = association == vtkDataObject::CELL;
  const Box list = { { 0, 0, 0 }, { dataset->GetNumberOfElements(association) - 1, 0, 0 } };
  this->Flags = GhostFlags(dataset, association);
  this->Bits = cells ? Attributes::HIDDENCELL | Attributes::REFINEDCELL : Attributes::HIDDENPOINT;
  this->Samples = this->Owned = list;

  bool shared = false;
  std::vector<Box> rivals;
  if (piece.IsStructured)
  {
    this->Samples = Layout::GetSamples(piece, piece.Extent, association);
    this->Owned = cells && IsFace(piece.Extent, layout.GetWhole(piece))
      ? Box()
      : Layout::GetSamples(piece, piece.Core, association);
    rivals = FindRivals(layout, layout.GetPieceIndex(block), association, shared);
  }
  // Where extents settle who counts a sample, flags that settle it otherwise would lose it.
  if (!shared)
  {
    this->Bits |=
      cells ? uint8_t{ Attributes::DUPLICATECELL } : uint8_t{ Attributes::DUPLICATEPOINT };
  }
  this->Exclude(rivals);

  const int* points = StructuredExtent(dataset);
  if (cells && points)
  {
    this->MaskBlankedCells(GhostFlags(dataset, vtkDataObject::POINT), Box::From(points));
  }

  if (covered && *covered != this->Samples)
  {
    this->Cover(*covered);
  }
  if (!piece.IsImage)
  {
    if (this->Owned != this->Samples)
    {
      const Box samples = this->Samples;
      this->MakeMask();
      this->Cover(samples);
    }
    this->Samples = this->Owned = list;
  }
  this->OwnedExtent = this->Owned.ToExtent();
}

void Ownership::Apply(ften_piece& piece) const
{
  piece.extent = this->Samples.ToExtent();
  piece.owned_extent = &this->OwnedExtent;
  piece.skip = this->Skipped.empty() ? this->Flags : this->Skipped.data();
  piece.skip_bits = this->Skipped.empty() ? this->Bits : 1;
}

void Ownership::MakeMask()
{
  if (this->Skipped.empty())
  {
    this->Skipped.resize(this->Samples.Count());
    for (size_t i = 0; this->Flags && i < this->Skipped.size(); ++i)
    {
      this->Skipped[i] = (this->Flags[i] & this->Bits) != 0;
    }
  }
}

void Ownership::Mask(const Box& box)
{
  this->MakeMask();
  box.ForEachRow([&](int64_t j, int64_t k)
    { std::fill_n(&this->Skipped[this->Samples.Offset(box.First[0], j, k)], box.Length(0), 1); });
}

// Faces go first: that usually takes the edges and corners with them, and no mask is needed.
void Ownership::Exclude(const std::vector<Box>& rivals)
{
  for (const bool mayMask : { false, true })
  {
    for (const Box& rival : rivals)
    {
      const Box cut = this->Owned.Meet(rival);
      if (!cut.IsEmpty() && !Trim(this->Owned, cut) && mayMask)
      {
        this->Mask(cut);
      }
    }
  }
}

// In structured data, a blanked point blanks the cells around it.
void Ownership::MaskBlankedCells(const uint8_t* pointFlags, const Box& points)
{
  const Box cells = points.Cells(points);
  points.ForEachRow(
    [&](int64_t j, int64_t k)
    {
      for (int64_t i = points.First[0]; pointFlags && i <= points.Last[0]; ++i)
      {
        if (pointFlags[points.Offset(i, j, k)] & vtkDataSetAttributes::HIDDENPOINT)
        {
          this->MakeMask();
          const Box around = cells.Meet({ { i - 1, j - 1, k - 1 }, { i, j, k } });
          around.ForEachRow(
            [&](int64_t row, int64_t plane) {
              std::fill_n(
                &this->Skipped[cells.Offset(around.First[0], row, plane)], around.Length(0), 1);
            });
        }
      }
    });
}

// Lays the mask out over another box, and makes it leave out all that is not owned.
void Ownership::Cover(const Box& covered)
{
  if (this->Flags || !this->Skipped.empty())
  {
    this->MakeMask();
    std::vector<uint8_t> moved(covered.Count(), 1);
    const Box& owned = this->Owned;
    owned.ForEachRow(
      [&](int64_t j, int64_t k)
      {
        std::copy_n(&this->Skipped[this->Samples.Offset(owned.First[0], j, k)], owned.Length(0),
          &moved[covered.Offset(owned.First[0], j, k)]);
      });
    this->Skipped = std::move(moved);
  }
  this->Samples = covered;
}

}
