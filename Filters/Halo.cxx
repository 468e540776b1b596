#include "Halo.h"

#include "Cautions.h"
#include "Execution.h"
#include "Layout.h"

#include <fieldtensor/language.h>

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <set>

namespace fieldtensor
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;
using Piece = Layout::Piece;

// How many layers `outer` has beyond `inner`, on the side that has most.
int64_t LayersBeyond(const Box& inner, const Box& outer)
{
  int64_t layers = 0;
  for (int axis = 0; axis < 3 && !inner.IsEmpty(); ++axis)
  {
    layers = std::max(
      { layers, inner.First[axis] - outer.First[axis], outer.Last[axis] - inner.Last[axis] });
  }
  return layers;
}

bool HasHalo(const ften_program* program)
{
  int64_t halo[3];
  ften_program_halo(program, halo);
  return halo[0] != 0 || halo[1] != 0 || halo[2] != 0;
}

// The fewest cells across any piece of each domain, along the axes on which it is cut.
std::vector<int64_t> ThinnestPieces(const Layout& layout)
{
  std::vector<int64_t> thinnest(layout.GetDomains().size(), INT64_MAX);
  for (const Piece& piece : layout.GetPieces())
  {
    const Layout::Domain& domain = layout.GetDomains()[piece.Domain];
    for (int axis = 0; axis < 3 && domain.Pieces.size() > 1 && !piece.Core.IsEmpty(); ++axis)
    {
      if (piece.Core.Length(axis) < domain.Whole.Length(axis))
      {
        thinnest[piece.Domain] = std::min(thinnest[piece.Domain], piece.Core.Length(axis) - 1);
      }
    }
  }
  return thinnest;
}

class Supplier
{
public:
  Supplier(const Execution& execution, const Binding& binding, const Layout& layout)
    : Now(execution)
    , Bound(binding)
    , Pieces(layout)
  {
  }

  std::vector<Reach> Supply()
  {
    std::vector<Reach> reaches;
    std::vector<Shortage> shortages;
    std::vector<size_t> shortJobs;
    const std::vector<int64_t> thinnest = ThinnestPieces(this->Pieces);
    bool hasSeam = false;
    for (const Binding::Job& job : this->Bound.Jobs)
    {
      const Piece& piece = this->Pieces.GetPiece(job.Block);
      Reach reach = { piece.Extent, piece.Extent, piece.Extent, {} };
      if (piece.IsImage && job.Samples > 0 && HasHalo(job.Program))
      {
        const size_t index = this->Pieces.GetPieceIndex(job.Block);
        // A ghost-cell generator upstream goes wrong in layers that reach through a piece.
        const bool trustsGhosts = LayersBeyond(piece.Core, piece.Extent) < thinnest[piece.Domain];
        // Cropping would copy every array, read or not.
        const bool keepsGhosts = trustsGhosts && !piece.Core.IsEmpty() &&
          CanFillGhosts(this->Pieces, index, this->Bound.Association);
        reach.Results = keepsGhosts ? piece.Core : this->ValidResults(job);
        reach.Output = keepsGhosts ? piece.Extent : reach.Results;
        const Box needed = this->Needed(job, reach.Results);
        if (!(trustsGhosts ? piece.Extent : piece.Core).Contains(needed))
        {
          reach.Covered = needed;
          shortages.push_back({ index, needed, false });
          shortJobs.push_back(reaches.size());
        }
        hasSeam = hasSeam || this->MayHaveSeam(job);
        WarnOfBlankedNeighbours(this->Now, job, this->Bound.Association);
      }
      reaches.push_back(reach);
    }
    if (hasSeam)
    {
      this->WarnOfSeams();
    }

    std::vector<ArraysByName> widened = Exchange(this->Now, this->Bound, this->Pieces, shortages,
      [this](size_t i) { return this->ArraysRead(this->Bound.Jobs[i]); });
    for (size_t i = 0; i < shortJobs.size(); ++i)
    {
      reaches[shortJobs[i]].Widened = std::move(widened[i]);
    }
    return reaches;
  }

private:
  Holding ArraysRead(const Binding::Job& job) const
  {
    Holding holding = { this->Pieces.GetPiece(job.Block).Extent, {} };
    for (size_t i = 0; i < job.Fields.size(); ++i)
    {
      if (job.Fields[i].Role == FTEN_FIELD_SAMPLED &&
        ften_program_reads_field(job.Program, static_cast<int>(i)))
      {
        holding.Arrays[job.Fields[i].Array->GetName()] =
          vtkDataArray::SafeDownCast(job.Fields[i].Array);
      }
    }
    return holding;
  }

  // The points whose samples the results at `points` depend on.
  Box Needed(const Binding::Job& job, const Box& points) const
  {
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    const int association = this->Bound.Association;
    const Box samples = Layout::GetSamples(piece, points, association);
    if (samples.IsEmpty())
    {
      return samples;
    }
    const std::optional<ften_grid> grid = this->Pieces.GetGrid(piece, association);
    const Box needed =
      Box::From(ften_program_needed_extent(job.Program, &*grid, samples.ToExtent()).bounds);
    return association == vtkDataObject::CELL ? needed.Points(piece.Extent) : needed;
  }

  // The piece's own points, and as many of its ghost layers as are wanted and can be computed.
  Box ValidResults(const Binding::Job& job) const
  {
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    const Box most = this->WithoutRim(job);
    int64_t layers = LayersBeyond(piece.Core, most);
    vtkInformation* request = this->Now.OutputInformation;
    if (request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) > 1)
    {
      layers = std::min<int64_t>(layers, request->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()));
    }
    while (
      layers > 0 && !piece.Extent.Contains(this->Needed(job, most.Meet(piece.Core.Grown(layers)))))
    {
      --layers;
    }
    return most.Meet(piece.Core.Grown(layers));
  }

  // Ghosts around a block of a multiblock show that the data goes on, so the outermost get no true
  // result. An AMR block must keep its box, and a plain image ends where its extent does.
  Box WithoutRim(const Binding::Job& job) const
  {
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    Box box = piece.Extent;
    if (piece.Level >= 0 || this->Now.Input->IsA("vtkDataSet") || piece.Core.IsEmpty())
    {
      return box;
    }
    const Box whole = this->Pieces.GetWhole(piece);
    int64_t halo[3];
    ften_program_halo(job.Program, halo);
    for (int axis = 0; axis < 3; ++axis)
    {
      const int64_t rim = halo[axis] == FTEN_HALO_UNBOUNDED ? whole.Length(axis) : halo[axis];
      if (box.First[axis] == whole.First[axis])
      {
        box.First[axis] = std::min(box.First[axis] + rim, piece.Core.First[axis]);
      }
      if (box.Last[axis] == whole.Last[axis])
      {
        box.Last[axis] = std::max(box.Last[axis] - rim, piece.Core.Last[axis]);
      }
    }
    return box;
  }

  // Whether the piece's domain has too few ghosts around it. Those between its pieces do not count.
  bool MayHaveSeam(const Binding::Job& job) const
  {
    const Layout::Domain& domain =
      this->Pieces.GetDomains()[this->Pieces.GetPiece(job.Block).Domain];
    int64_t halo[3];
    ften_program_halo(job.Program, halo);
    const auto [least, most] = std::minmax_element(halo, halo + 3);
    return *least == FTEN_HALO_UNBOUNDED || LayersBeyond(domain.Core, domain.Whole) < *most;
  }

  void WarnOfSeams() const
  {
    std::set<size_t> domains;
    for (const Piece& piece : this->Pieces.GetPieces())
    {
      if (piece.IsActive)
      {
        domains.insert(piece.Domain);
      }
    }
    if (domains.size() > 1)
    {
      this->Now.Result.Warn("derivatives and neighbour reads treat these " +
        std::to_string(domains.size()) +
        " blocks as separate domains, each with its own border, because they lack ghost layers");
    }
  }

  const Execution& Now;
  const Binding& Bound;
  const Layout& Pieces;
};

}

void RequestHalo(const std::string& text, const ften_border borders[3], int rankCount,
  vtkInformation* inputInformation, vtkInformation* outputInformation)
{
  const int* bounds = inputInformation->Get(Pipeline::WHOLE_EXTENT());
  vtkDataObject* input = vtkDataObject::GetData(inputInformation);
  int64_t layers = 0;
  int64_t halo[3];
  const int pieces = outputInformation->Get(Pipeline::UPDATE_NUMBER_OF_PIECES());
  if (pieces > 1 && input && (input->IsA("vtkImageData") || input->IsA("vtkCompositeDataSet")) &&
    ften_text_halo(text.c_str(), borders, halo, nullptr) == FTEN_OK)
  {
    const Box whole = bounds ? Box::From(bounds) : Box();
    for (int axis = 0; axis < 3; ++axis)
    {
      const int64_t depth = whole.Length(axis) - 1;
      if (halo[axis] != FTEN_HALO_UNBOUNDED && (whole.IsEmpty() || halo[axis] <= depth))
      {
        layers = std::max(layers, halo[axis]);
      }
      // Ranks fetch whole axes from each other, for only the arrays read. Pieces that come one
      // after another cannot; layers as deep as the image bring them all of it.
      else if (pieces > rankCount)
      {
        layers = std::max(layers, depth);
      }
    }
  }
  layers += outputInformation->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
  inputInformation->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(),
    static_cast<int>(std::min<int64_t>(layers, VTK_INT_MAX / 2)));
}

std::vector<Reach> SupplyHalo(
  const Execution& execution, const Binding& binding, const Layout& layout)
{
  return Supplier(execution, binding, layout).Supply();
}

}
