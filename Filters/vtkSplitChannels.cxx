#include "vtkSplitChannels.h"

#include "Execution.h"
#include "Failure.h"
#include "Selection.h"
#include "Splitting.h"

#include <vtkDataSet.h>
#include <vtkObjectFactory.h>

using namespace fieldtensor;

namespace
{

// Collective. The ranks of one dataset share a record: a piece that was moved to another rank, or
// read there, may have come without its field data.
std::optional<std::string> SharedRecord(
  const Execution& execution, int association, const std::string& name)
{
  std::vector<std::string> texts;
  if (const auto text = FindRecord(execution.Input, association, name))
  {
    texts.push_back(*text);
  }
  texts = execution.Ranks.GatherTexts(texts);
  return texts.empty() ? std::nullopt : std::optional(texts[0]);
}

Splitting Plan(vtkSplitChannels* self, vtkDataArray* array, const std::optional<std::string>& text)
{
  const RecordedArray stacked = RecordedArray::Of(array);
  Splitting picked = Splitting::Picked(stacked, self->GetChannels(), nullptr);
  if (picked.Cuts.empty())
  {
    return text
      ? Splitting::Recorded(stacked, ReadRecord(*text, array), self->GetDenormalize(), true)
      : Splitting::Scalars(stacked);
  }
  if (!text || !self->GetDenormalize())
  {
    return picked;
  }
  const ChannelRecord record = ReadRecord(*text, array);
  return Splitting::Picked(stacked, self->GetChannels(), &record);
}

}

vtkStandardNewMacro(vtkSplitChannels);

void vtkSplitChannels::Execute(Execution& execution)
{
  const Selection selection(execution, { this->Array }, this->AttributeType);
  const auto shared = SharedRecord(execution, selection.Association, this->Array);
  size_t step = 0;
  for (const Selection::Part& part : selection.Parts)
  {
    execution.BeginStep(step++, selection.Parts.size());
    const auto own = selection.FindRecordOf(execution, part, part.Arrays[0]);
    if (!own && !shared && this->Denormalize && IsLabeledNormalized(part.Arrays[0]))
    {
      execution.Result.Warn("the values stay normalised, because the channel record of \"" +
        this->Array + "\" was lost upstream; split before the filter that drops field data");
    }
    Splitting splitting = Plan(this, part.Arrays[0], own ? own : shared);
    for (Splitting::Cut& cut : splitting.Cuts)
    {
      cut.Array.Name += this->Suffix;
    }
    splitting.Run(part.Channels, execution.Blocks[part.Block].Output, selection.Association,
      &execution.Options, execution.Result);
  }
}

void vtkSplitChannels::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Array: " << this->Array << "\n"
     << indent << "Channels: " << this->Channels << "\n"
     << indent << "Suffix: " << this->Suffix << "\n"
     << indent << "Denormalize: " << this->Denormalize << "\n";
}
