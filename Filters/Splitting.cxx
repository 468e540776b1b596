#include "Splitting.h"

#include "Messages.h"

#include <fieldtensor/channels.h>

#include <vtkBitArray.h>
#include <vtkDataObject.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace fieldtensor
{
namespace
{

bool IsNormalized(const ChannelRecord& record, const std::vector<int>& columns)
{
  return std::any_of(columns.begin(), columns.end(),
    [&](int column) { return !ften_affine_is_identity(&record.Affines[column]); });
}

// Gives the cut the stacked array's type or, to undo the affines of `undone`, a real type that is
// as wide as its sources.
void TakeStackedType(Splitting::Cut& cut, const RecordedArray& stacked, const ChannelRecord* undone)
{
  cut.Array.Type = stacked.Type;
  cut.Array.VTKType = stacked.VTKType;
  if (undone && IsNormalized(*undone, cut.Columns))
  {
    std::vector<ften_dtype> sources;
    for (const RecordedArray& array : undone->Arrays)
    {
      sources.insert(sources.end(), array.GetComponents(), array.Type);
    }
    for (const int column : cut.Columns)
    {
      const ften_dtype both[2] = { cut.Array.Type, sources[column] };
      cut.Array.Type = ften_stack_dtype(both, 2, true);
    }
    cut.Array.VTKType = VTK_VOID;
  }
}

// Whether the channels are the columns of one matrix, as those of an interleaved array are.
bool AreInterleaved(const std::vector<ften_view>& channels)
{
  return channels[0].shape.strides[0] == static_cast<int64_t>(channels.size());
}

// The matrix of `count` channels that starts with this one.
ften_view MatrixFrom(ften_view channel, size_t count)
{
  channel.shape.rank = 2;
  channel.shape.extents[1] = static_cast<int64_t>(count);
  channel.shape.strides[1] = 1;
  return channel;
}

vtkSmartPointer<vtkDataArray> PackBits(const NewArray& bytes)
{
  auto bits = vtkSmartPointer<vtkBitArray>::New();
  bits->SetName(bytes.Array->GetName());
  bits->SetNumberOfComponents(bytes.Array->GetNumberOfComponents());
  bits->CopyComponentNames(bytes.Array);
  const vtkIdType count = bytes.Array->GetNumberOfValues();
  if (count > 0 && !bits->SetNumberOfValues(count))
  {
    throw std::bad_alloc();
  }
  unsigned char* packed = bits->GetPointer(0);
  std::fill_n(packed, (count + 7) / 8, 0);
  for (vtkIdType i = 0; i < count; ++i)
  {
    packed[i / 8] |= static_cast<const unsigned char*>(bytes.Data)[i] << (7 - i % 8);
  }
  return bits;
}

}

Splitting Splitting::Recorded(
  const RecordedArray& stacked, const ChannelRecord& record, bool denormalize, bool restoreTypes)
{
  Splitting splitting = { {}, denormalize ? record.Affines : std::vector<ften_affine>() };
  int first = 0;
  for (const RecordedArray& array : record.Arrays)
  {
    Cut cut = { array, std::vector<int>(array.GetComponents()) };
    std::iota(cut.Columns.begin(), cut.Columns.end(), first);
    first += array.GetComponents();
    const bool staysNormalized = !denormalize && IsNormalized(record, cut.Columns);
    if (staysNormalized || !restoreTypes)
    {
      TakeStackedType(cut, stacked, denormalize ? &record : nullptr);
    }
    if (staysNormalized)
    {
      cut.Array.Record = nullptr; // it speaks of other units
    }
    splitting.Cuts.push_back(std::move(cut));
  }
  return splitting;
}

Splitting Splitting::Picked(
  const RecordedArray& stacked, const std::string& list, const ChannelRecord* record)
{
  ften_channel_list* parsed = nullptr;
  Call(ften_channel_list_parse, list.c_str(), stacked.GetComponents(), &parsed);
  const std::unique_ptr<ften_channel_list, decltype(&ften_channel_list_free)> owner(
    parsed, ften_channel_list_free);
  Splitting splitting = { {}, record ? record->Affines : std::vector<ften_affine>() };
  for (int i = 0; i < parsed->count; ++i)
  {
    const ften_channel_pick& pick = parsed->picks[i];
    Cut cut = { { pick.name, FTEN_NO_DTYPE, std::vector<std::string>(pick.components) },
      { pick.columns, pick.columns + pick.components } };
    TakeStackedType(cut, stacked, record);
    splitting.Cuts.push_back(std::move(cut));
  }
  return splitting;
}

Splitting Splitting::Scalars(const RecordedArray& stacked)
{
  Splitting splitting;
  std::set<std::string> seen;
  for (const std::string& name : stacked.GetChannelNames())
  {
    if (!seen.insert(name).second)
    {
      throw Failure("two channels would both be named \"" + name + "\"; name them in Channels");
    }
    splitting.Cuts.push_back({ { name, stacked.Type, { "" }, stacked.VTKType },
      { static_cast<int>(splitting.Cuts.size()) } });
  }
  return splitting;
}

void Splitting::Run(const std::vector<ften_view>& channels, vtkDataObject* output, int association,
  const ften_run_options* options, Report& report) const
{
  std::vector<NewArray> arrays;
  std::vector<ften_view> targets;
  std::vector<int> columns;
  for (const Cut& cut : this->Cuts)
  {
    arrays.push_back(cut.Array.Allocate(channels[0].shape.extents[0]));
    const ften_view tuples = TuplesOf(arrays.back(), cut.Array.Type);
    for (size_t c = 0; c < cut.Columns.size(); ++c)
    {
      Call(ften_view_column, &tuples, c, &targets.emplace_back());
      columns.push_back(cut.Columns[c]);
    }
  }

  const ften_affine* affines = this->Affines.empty() ? nullptr : this->Affines.data();
  if (AreInterleaved(channels))
  {
    const ften_view matrix = MatrixFrom(channels[0], channels.size());
    Call(ften_channels_split, &matrix, 1, columns.data(), affines, targets.data(),
      static_cast<int>(targets.size()), options, &report.Run);
  }
  for (size_t i = 0; !AreInterleaved(channels) && i < targets.size(); ++i)
  {
    const ften_view plane = MatrixFrom(channels[columns[i]], 1);
    Call(ften_channels_split, &plane, 1, nullptr, affines ? affines + columns[i] : nullptr,
      &targets[i], 1, options, &report.Run);
  }

  for (size_t i = 0; i < arrays.size(); ++i)
  {
    const RecordedArray& recorded = this->Cuts[i].Array;
    const auto array = recorded.VTKType == VTK_BIT ? PackBits(arrays[i]) : arrays[i].Array;
    Attach(output->GetAttributes(association), array, i + 1 == arrays.size());
    StoreRecord(output, association, recorded.Name, recorded.Record.get());
    CountOutput(arrays[i].Array, association, report);
  }
}

ften_view TuplesOf(const NewArray& array, ften_dtype dtype)
{
  const int64_t components = array.Array->GetNumberOfComponents();
  return { array.Data, dtype == FTEN_BOOL ? dtype : ElementType(array.Array), {},
    { 2, { array.Array->GetNumberOfTuples(), components }, { components, 1 } } };
}

void CountOutput(vtkDataArray* array, int association, Report& report)
{
  const std::string name = array->GetName();
  if (std::none_of(report.Outputs.begin(), report.Outputs.end(),
        [&](const Report::Output& output) { return output.Name == name; }))
  {
    report.Outputs.push_back({ name, association, array->GetNumberOfComponents() });
  }
  report.Precision = std::max(report.Precision, ElementType(array));
  report.BytesCopied += array->GetNumberOfValues() * array->GetDataTypeSize();
  report.Stages = std::max(report.Stages, 1);
  WarnOfRounding(report);
}

}
