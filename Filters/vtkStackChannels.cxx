#include "vtkStackChannels.h"

#include "Cautions.h"
#include "Execution.h"
#include "Failure.h"
#include "Layout.h"
#include "Ownership.h"
#include "Selection.h"
#include "Splitting.h"

#include <fieldtensor/channels.h>

#include <vtkDataSet.h>
#include <vtkObjectFactory.h>

using namespace fieldtensor;

namespace
{

static_assert(int{ vtkStackChannels::NORMALIZE_STANDARD } == FTEN_NORMALIZE_STANDARD);
static_assert(int{ vtkStackChannels::NORMALIZE_MINMAX } == FTEN_NORMALIZE_MINMAX);

// Collective. It is the first half of the progress bar.
std::vector<ften_statistics> Measure(Execution& execution, const Selection& selection, int count)
{
  const Layout layout(execution, selection.GetActiveBlocks(execution));
  WarnOfSharedPoints(execution, layout, selection.Association);
  std::vector<ften_statistics> mine(count);
  execution.Ranks.Together(
    [&]
    {
      size_t step = 0;
      for (const Selection::Part& part : selection.Parts)
      {
        execution.BeginStep(step++, 2 * selection.Parts.size());
        if (part.Samples > 0)
        {
          const Ownership ownership(execution, layout, part.Block, selection.Association);
          ften_piece piece = {};
          ownership.Apply(piece);
          const ften_sample_filter owned = { piece.extent, piece.owned_extent, piece.skip,
            piece.skip_bits };
          Call(ften_statistics_add, part.Channels.data(), count, &owned, mine.data(),
            &execution.Options, &execution.Result.Run);
        }
      }
    });
  std::vector<ften_statistics> totals(count);
  const std::vector<ften_statistics> all = execution.Ranks.Gather(mine);
  for (size_t at = 0; at < all.size(); at += count)
  {
    ften_statistics_merge(totals.data(), &all[at], count);
  }
  execution.Result.Stages = 2;
  return totals;
}

void Stack(Execution& execution, const Selection::Part& part, int association,
  RecordedArray stacked, const ChannelRecord& record)
{
  stacked.ComponentNames = record.GetChannelNames();
  const NewArray array = stacked.Allocate(part.Samples);
  const ften_view tensor = TuplesOf(array, stacked.Type);
  Call(ften_channels_stack, part.Channels.data(), record.GetChannels(), record.Affines.data(),
    &tensor, 1, &execution.Options, &execution.Result.Run);
  vtkDataSet* output = execution.Blocks[part.Block].Output;
  Attach(output->GetAttributes(association), array.Array, true);
  StoreRecord(output, association, stacked.Name, &record);
  CountOutput(array.Array, association, execution.Result);
}

}

vtkStandardNewMacro(vtkStackChannels);

void vtkStackChannels::AddArray(const char* name)
{
  this->Arrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkStackChannels::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkStackChannels::AddScale(double scale)
{
  this->Scale.push_back(scale);
  this->Modified();
}

void vtkStackChannels::ClearScale()
{
  this->Scale.clear();
  this->Modified();
}

void vtkStackChannels::AddBias(double bias)
{
  this->Bias.push_back(bias);
  this->Modified();
}

void vtkStackChannels::ClearBias()
{
  this->Bias.clear();
  this->Modified();
}

void vtkStackChannels::Execute(Execution& execution)
{
  if (this->Arrays.empty())
  {
    throw Failure("Arrays is empty: choose the arrays to stack");
  }
  const Selection selection(execution, this->Arrays, this->AttributeType);
  const CommonChannels channels(execution, selection);
  const bool measures =
    this->Normalize == NORMALIZE_STANDARD || this->Normalize == NORMALIZE_MINMAX;
  const std::vector<ften_statistics> statistics =
    measures ? Measure(execution, selection, channels.Count) : std::vector<ften_statistics>();

  const bool normalizes = this->Normalize != NORMALIZE_NONE;
  const ften_dtype types[] = { channels.GetAutomaticType(normalizes), FTEN_FLOAT32, FTEN_FLOAT64 };
  const RecordedArray stacked = {
    this->ResultArrayName.empty() ? "Channels" : this->ResultArrayName, types[this->ElementType],
    {}, normalizes || this->ElementType != ELEMENT_AUTO ? VTK_VOID : channels.SharedVTKType
  };
  const size_t steps = selection.Parts.size() * (measures ? 2 : 1);
  size_t step = steps - selection.Parts.size();
  for (const Selection::Part& part : selection.Parts)
  {
    execution.BeginStep(step++, steps);
    ChannelRecord record = selection.Describe(execution, part);
    if (this->Normalize == NORMALIZE_AFFINE)
    {
      Call(ften_affines_from_lists, this->Scale.data(), static_cast<int>(this->Scale.size()),
        this->Bias.data(), static_cast<int>(this->Bias.size()), record.Affines.data(),
        channels.Count);
    }
    const std::vector<std::string> names = record.GetChannelNames();
    for (size_t c = 0; c < statistics.size(); ++c)
    {
      Call(ften_affine_from_statistics, static_cast<ften_normalization>(this->Normalize),
        &statistics[c], names[c].c_str(), &record.Affines[c]);
    }
    Stack(execution, part, selection.Association, stacked, record);
  }
}

void vtkStackChannels::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  const auto printList = [&](const char* name, const auto& list)
  {
    os << indent << name << ":";
    for (const auto& entry : list)
    {
      os << " " << entry;
    }
    os << "\n";
  };
  printList("Arrays", this->Arrays);
  os << indent << "ResultArrayName: " << this->ResultArrayName << "\n"
     << indent << "ElementType: " << this->ElementType << "\n"
     << indent << "Normalize: " << this->Normalize << "\n";
  printList("Scale", this->Scale);
  printList("Bias", this->Bias);
}
