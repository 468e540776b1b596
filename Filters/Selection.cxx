#include "Selection.h"

#include "Execution.h"
#include "Failure.h"

#include <fieldtensor/channels.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <set>

namespace fieldtensor
{
namespace
{

using Names = std::vector<std::string>;

const char* Noun(int association)
{
  return association == vtkDataObject::CELL ? "cell" : "point";
}

int64_t CountPresent(vtkDataSet* dataset, int association, const Names& names)
{
  return std::count_if(names.begin(), names.end(),
    [&](const std::string& name)
    { return dataset->GetAttributes(association)->HasArray(name.c_str()); });
}

// Collective.
int ChooseAssociation(const Execution& execution, const Names& names)
{
  const auto most = [&](int association)
  {
    int64_t count = 0;
    for (const Block& block : execution.Blocks)
    {
      count = std::max(count, CountPresent(block.Input, association, names));
    }
    return execution.Ranks.Max(count);
  };
  const int64_t onPoints = most(vtkDataObject::POINT);
  return most(vtkDataObject::CELL) > onPoints ? vtkDataObject::CELL : vtkDataObject::POINT;
}

std::string WhyLacking(vtkDataSet* dataset, int association, const Names& names)
{
  const std::string& name = *std::find_if(names.begin(), names.end(),
    [&](const std::string& one) { return CountPresent(dataset, association, { one }) == 0; });
  const std::string complaint =
    std::string("there is no ") + Noun(association) + " array \"" + name + "\"";
  const int other = vtkDataObject::POINT + vtkDataObject::CELL - association;
  if (CountPresent(dataset, other, { name }) > 0)
  {
    return complaint + "; it is " + Noun(other) + " data";
  }
  std::string present;
  vtkDataSetAttributes* attributes = dataset->GetAttributes(association);
  for (int i = 0; i < attributes->GetNumberOfArrays(); ++i)
  {
    if (const char* one = attributes->GetArrayName(i))
    {
      present += (present.empty() ? "; there are \"" : ", \"") + std::string(one) + "\"";
    }
  }
  return complaint + present;
}

vtkDataArray* CheckedArray(vtkDataSet* dataset, int association, const std::string& name)
{
  vtkAbstractArray* array = dataset->GetAttributes(association)->GetAbstractArray(name.c_str());
  if (ElementType(array) == FTEN_NO_DTYPE)
  {
    throw Failure("the array \"" + name + "\" does not hold numbers", FTEN_BAD_TYPE);
  }
  const vtkIdType samples = dataset->GetNumberOfElements(association);
  if (array->GetNumberOfTuples() != samples)
  {
    throw Failure("the array \"" + name + "\" has " + std::to_string(array->GetNumberOfTuples()) +
        " tuples for " + std::to_string(samples) + " " + Noun(association) + "s",
      FTEN_BAD_SHAPE);
  }
  return vtkDataArray::SafeDownCast(array);
}

}

Selection::Selection(const Execution& execution, const Names& names, int attributeType)
  : Association(attributeType < 0 ? ChooseAssociation(execution, names) : attributeType)
{
  const Team& team = execution.Ranks;
  int64_t having = 0;
  Names complaints;      // of the blocks with samples
  Names emptyComplaints; // an empty block often has no arrays, a fault only if no block has any
  team.Together(
    [&]
    {
      std::set<std::string> seen;
      for (const std::string& name : names)
      {
        if (!seen.insert(name).second)
        {
          throw Failure("Arrays names \"" + name + "\" twice");
        }
      }
      for (size_t i = 0; i < execution.Blocks.size(); ++i)
      {
        vtkDataSet* dataset = execution.Blocks[i].Input;
        Part part = { i, dataset->GetNumberOfElements(this->Association), {} };
        if (CountPresent(dataset, this->Association, names) < static_cast<int64_t>(names.size()))
        {
          (part.Samples > 0 ? complaints : emptyComplaints)
            .push_back(WhyLacking(dataset, this->Association, names));
          continue;
        }
        for (const std::string& name : names)
        {
          part.Arrays.push_back(CheckedArray(dataset, this->Association, name));
          const std::vector<ften_view>& views =
            this->Borrowed.emplace_back(part.Arrays.back(), execution.Result.BytesCopied)
              .GetComponents();
          part.Channels.insert(part.Channels.end(), views.begin(), views.end());
        }
        having += part.Samples > 0;
        this->Parts.push_back(std::move(part));
      }
    });

  having = team.Sum(having);
  complaints = team.GatherTexts(complaints);
  if (complaints.empty() && team.Sum(static_cast<int64_t>(this->Parts.size())) == 0)
  {
    complaints = team.GatherTexts(emptyComplaints);
  }
  if (!complaints.empty() && having == 0)
  {
    throw Failure(complaints[0], FTEN_UNKNOWN_NAME);
  }
  if (!complaints.empty())
  {
    execution.Result.Warn(std::to_string(complaints.size()) + " of " +
      std::to_string(complaints.size() + having) +
      " blocks lack an array and are left out: " + complaints[0]);
  }
}

std::vector<bool> Selection::GetActiveBlocks(const Execution& execution) const
{
  std::vector<bool> active(execution.Blocks.size());
  for (const Part& part : this->Parts)
  {
    active[part.Block] = part.Samples > 0;
  }
  return active;
}

std::optional<std::string> Selection::FindRecordOf(
  const Execution& execution, const Part& part, vtkDataArray* array) const
{
  const auto own =
    FindRecord(execution.Blocks[part.Block].Input, this->Association, array->GetName());
  return own ? own : FindRecord(execution.Input, this->Association, array->GetName());
}

ChannelRecord Selection::Describe(const Execution& execution, const Part& part) const
{
  ChannelRecord record = { {}, std::vector<ften_affine>(part.Channels.size(), { 1, 0, 0 }) };
  for (vtkDataArray* array : part.Arrays)
  {
    RecordedArray& recorded = record.Arrays.emplace_back(RecordedArray::Of(array));
    try
    {
      if (const auto text = this->FindRecordOf(execution, part, array))
      {
        recorded.Record = std::make_shared<ChannelRecord>(ReadRecord(*text, array));
      }
    }
    catch (const Failure& failure)
    {
      execution.Result.Warn(failure.what() + std::string("; the array is taken without it"));
    }
  }
  return record;
}

CommonChannels::CommonChannels(const Execution& execution, const Selection& selection)
{
  struct Kind
  {
    int Place; // among the names
    int Components;
    int VTKType;
    ften_dtype Type;
  };
  std::vector<Kind> kinds;
  Names names;
  for (const Selection::Part& part : selection.Parts)
  {
    int place = 0;
    for (vtkDataArray* array : part.Arrays)
    {
      kinds.push_back(
        { place++, array->GetNumberOfComponents(), array->GetDataType(), ElementType(array) });
      names.emplace_back(array->GetName());
    }
  }
  kinds = execution.Ranks.Gather(kinds);
  names = execution.Ranks.GatherTexts(names);
  for (size_t i = 0; i < kinds.size(); ++i)
  {
    const Kind& kind = kinds[i];
    if (const int first = kinds[kind.Place].Components; kind.Components != first)
    {
      throw Failure("the array \"" + names[i] + "\" has " + std::to_string(first) +
          " components in one block and " + std::to_string(kind.Components) + " in another",
        FTEN_BAD_SHAPE);
    }
    this->Count += i == static_cast<size_t>(kind.Place) ? kind.Components : 0;
    this->Types.push_back(kind.Type);
    this->SharedVTKType = i == 0 || kind.VTKType == this->SharedVTKType ? kind.VTKType : VTK_VOID;
  }
}

ften_dtype CommonChannels::GetAutomaticType(bool normalized) const
{
  return ften_stack_dtype(this->Types.data(), static_cast<int>(this->Types.size()), normalized);
}

}
