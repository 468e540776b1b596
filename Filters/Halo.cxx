#include "Halo.h"

#include "Arrays.h"
#include "Crop.h"
#include "Execution.h"
#include "Failure.h"
#include "Layout.h"

#include <fieldtensor/language.h>

#include <vtkDataSetAttributes.h>
#include <vtkGhostCellsGenerator.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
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

Failure Shortfall(const std::string& cause)
{
  return Failure(
    "cannot get the neighbouring samples from the source or from other pieces: " + cause +
    ". Periodic borders and read need whole axes, and no halo reaches past a thin or missing "
    "piece. "
    "Use fewer pieces, or save the image as .vti and open that");
}

// Asked to reach through a piece that lies between two others, the generator leaves samples unset.
void CheckThickness(const Layout& layout, size_t domain, int64_t layers)
{
  const Box& whole = layout.GetDomains()[domain].Whole;
  for (const size_t i : layout.GetDomains()[domain].Pieces)
  {
    const Piece& piece = layout.GetPieces()[i];
    const Box core = piece.Core.Moved(piece.Shift);
    for (int axis = 0; axis < 3 && !core.IsEmpty(); ++axis)
    {
      if (core.First[axis] > whole.First[axis] && core.Last[axis] < whole.Last[axis] &&
        core.Length(axis) - 1 <= layers)
      {
        throw Shortfall("the piece " + piece.Core.ToText() + " is too thin for " +
          std::to_string(layers) + " ghost layers");
      }
    }
  }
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
    struct Shortage
    {
      size_t Domain;
      int64_t Layers;
    };
    std::vector<Shortage> shortages;
    bool hasSeam = false;
    for (const Binding::Job& job : this->Bound.Jobs)
    {
      const Piece& piece = this->Pieces.GetPiece(job.Block);
      Reach reach = { piece.Extent, piece.Extent, {} };
      if (piece.IsImage && job.Samples > 0 && HasHalo(job.Program))
      {
        reach.Results = this->ValidResults(job);
        const Box needed = this->Needed(job, reach.Results);
        if (!piece.Extent.Contains(needed))
        {
          shortages.push_back({ piece.Domain, LayersBeyond(piece.Core, needed) });
        }
        hasSeam = hasSeam || this->MayHaveSeam(job);
      }
      this->Reaches.push_back(reach);
    }
    if (hasSeam)
    {
      this->WarnOfSeams();
    }

    std::map<size_t, int64_t> layersOfDomain;
    for (const auto& [domain, layers] : this->Now.Ranks.Gather(shortages))
    {
      layersOfDomain[domain] = std::max(layersOfDomain[domain], layers);
    }
    for (const auto& [domain, layers] : layersOfDomain)
    {
      CheckThickness(this->Pieces, domain, layers);
      this->Exchange(domain, layers);
    }
    return std::move(this->Reaches);
  }

private:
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

  // Whether the piece meets the border of its domain without enough ghosts of its own.
  bool MayHaveSeam(const Binding::Job& job) const
  {
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    int64_t halo[3];
    ften_program_halo(job.Program, halo);
    const auto [least, most] = std::minmax_element(halo, halo + 3);
    return *least == FTEN_HALO_UNBOUNDED || LayersBeyond(piece.Core, piece.Extent) < *most;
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

  // The piece's own samples of the arrays that the program reads, on the domain's indices with unit
  // geometry: the generator then has no rounding to judge.
  vtkSmartPointer<vtkImageData> Offer(const Binding::Job& job, std::string& description) const
  {
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    const int association = this->Bound.Association;
    std::map<std::string, vtkDataArray*> read;
    for (size_t i = 0; i < job.Fields.size(); ++i)
    {
      if (job.Fields[i].Role == FTEN_FIELD_SAMPLED &&
        ften_program_reads_field(job.Program, static_cast<int>(i)))
      {
        read[job.Fields[i].Array->GetName()] = vtkDataArray::SafeDownCast(job.Fields[i].Array);
      }
    }
    auto image = vtkSmartPointer<vtkImageData>::New();
    int extent[6];
    piece.Core.Moved(piece.Shift).To(extent);
    image->SetExtent(extent);
    for (const auto& [name, array] : read)
    {
      const auto part = CopyPart(array, Layout::GetSamples(piece, piece.Extent, association),
        Layout::GetSamples(piece, piece.Core, association), this->Now.Result.BytesCopied);
      part->SetName(Alias(name).c_str());
      image->GetAttributes(association)->AddArray(part);
      description += (description.empty() ? "\"" : ", \"") + name + "\" (" +
        std::to_string(array->GetNumberOfComponents()) + " x " + array->GetDataTypeAsString() + ")";
    }
    return image;
  }

  // The generator gives some names a meaning.
  static std::string Alias(const std::string& name) { return "-" + name; }

  void Exchange(size_t domain, int64_t layers)
  {
    const Team& team = this->Now.Ranks;
    vtkNew<vtkPartitionedDataSet> offers;
    std::vector<size_t> jobs;
    std::vector<std::string> descriptions;
    team.Together(
      [&]
      {
        for (size_t i = 0; i < this->Bound.Jobs.size(); ++i)
        {
          const Piece& piece = this->Pieces.GetPiece(this->Bound.Jobs[i].Block);
          if (piece.Domain == domain && !piece.Core.IsEmpty())
          {
            offers->SetPartition(offers->GetNumberOfPartitions(),
              this->Offer(this->Bound.Jobs[i], descriptions.emplace_back()));
            jobs.push_back(i);
          }
        }
      });
    descriptions = team.GatherTexts(descriptions);
    for (const std::string& description : descriptions)
    {
      if (description != descriptions[0])
      {
        throw Failure("the pieces of this image cannot exchange ghost layers: one has " +
          descriptions[0] + " and another " + description);
      }
    }

    vtkNew<vtkGhostCellsGenerator> generator;
    generator->SetController(team.GetController());
    generator->SetBuildIfRequired(false);
    generator->SetNumberOfGhostLayers(static_cast<int>(layers));
    generator->SetInputDataObject(offers);
    generator->Update();
    auto* widened = vtkPartitionedDataSet::SafeDownCast(generator->GetOutputDataObject(0));
    team.Together(
      [&]
      {
        for (unsigned i = 0; i < jobs.size(); ++i)
        {
          this->Accept(jobs[i], vtkImageData::SafeDownCast(widened->GetPartition(i)));
        }
      });
  }

  void Accept(size_t index, vtkImageData* widened)
  {
    const Binding::Job& job = this->Bound.Jobs[index];
    const Piece& piece = this->Pieces.GetPiece(job.Block);
    Reach& reach = this->Reaches[index];
    const Box needed = this->Needed(job, reach.Results);
    if (piece.Extent.Contains(needed))
    {
      return;
    }
    reach.Covered = widened ? Box::From(widened->GetExtent()).Moved(piece.Shift, -1) : piece.Core;
    if (!widened || !reach.Covered.Contains(needed) || !this->IsTiled(piece, needed))
    {
      throw Shortfall("the piece " + piece.Core.ToText() + " needs the points " + needed.ToText());
    }
    vtkDataSetAttributes* arrays = widened->GetAttributes(this->Bound.Association);
    for (const Field& field : job.Fields)
    {
      if (vtkDataArray* array = arrays->GetArray(Alias(field.Array->GetName()).c_str()))
      {
        reach.Widened[field.Array->GetName()] = array;
        this->Now.Result.BytesCopied += array->GetNumberOfValues() * array->GetDataTypeSize();
      }
    }
  }

  // Whether the pieces that touch `piece` fill `points` exactly. The generator's extent is no
  // proof: it is a box, with zeros in any corner that no neighbour holds.
  bool IsTiled(const Piece& piece, const Box& points) const
  {
    const Box wanted = points.Moved(piece.Shift).Cells(piece.Extent);
    const Box own = piece.Core.Moved(piece.Shift);
    int64_t filled = 0;
    for (const size_t i : this->Pieces.GetDomains()[piece.Domain].Pieces)
    {
      const Piece& other = this->Pieces.GetPieces()[i];
      const Box core = other.Core.Moved(other.Shift);
      if (other.IsActive && !core.Meet(own).IsEmpty())
      {
        filled += wanted.Meet(core.Cells(piece.Extent)).Count();
      }
    }
    return filled == wanted.Count();
  }

  const Execution& Now;
  const Binding& Bound;
  const Layout& Pieces;
  std::vector<Reach> Reaches;
};

}

void RequestHalo(const std::string& text, const ften_border borders[3],
  vtkInformation* inputInformation, vtkInformation* outputInformation)
{
  const int* bounds = inputInformation->Get(Pipeline::WHOLE_EXTENT());
  vtkDataObject* input = vtkDataObject::GetData(inputInformation);
  int64_t layers = 0;
  int64_t halo[3];
  if (outputInformation->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) > 1 && input &&
    (input->IsA("vtkImageData") || input->IsA("vtkCompositeDataSet")) &&
    ften_text_halo(text.c_str(), borders, halo, nullptr) == FTEN_OK)
  {
    const Box whole = bounds ? Box::From(bounds) : Box();
    for (int axis = 0; axis < 3; ++axis)
    {
      // Layers as deep as the image bring all of it, and still mark which part is this piece's.
      const int64_t depth = whole.Length(axis) - 1;
      const bool reachesAcross = halo[axis] == FTEN_HALO_UNBOUNDED || halo[axis] > depth;
      layers = std::max(layers, reachesAcross && !whole.IsEmpty() ? depth : halo[axis]);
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
