#include "ChannelRecord.h"

#include "Messages.h"
#include "StoredJSON.h"

#include <fieldtensor/channels.h>
#include <fieldtensor/memory.h>

#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <set>

namespace fieldtensor
{
namespace
{

constexpr const char* Format = "fieldtensor-channels";
constexpr int Version = 1;
constexpr const char* NormalizedUnits = "normalized";

std::string FieldName(int association, const std::string& name)
{
  return (association == vtkDataObject::CELL ? "channel_record:cell:" : "channel_record:point:") +
    name;
}

// Filters such as Point Data to Cell Data move an array and leave its record as it is. This is
// where such a record would be; nothing if it belongs to an array that is still there.
std::optional<std::string> FieldNameBeforeMove(
  vtkDataObject* holder, int association, const std::string& name)
{
  const int other = vtkDataObject::POINT + vtkDataObject::CELL - association;
  vtkFieldData* others = holder->GetAttributesAsFieldData(other);
  return others && !others->HasArray(name.c_str()) ? std::optional(FieldName(other, name))
                                                   : std::nullopt;
}

std::vector<const char*> Pointers(const std::vector<std::string>& names)
{
  std::vector<const char*> pointers(names.size());
  std::transform(names.begin(), names.end(), pointers.begin(),
    [](const std::string& name) { return name.empty() ? nullptr : name.c_str(); });
  return pointers;
}

// The width of "long" and "idtype" depends on the machine, so `dtype` has the last word.
int VTKTypeNamed(const std::string& name, ften_dtype dtype)
{
  for (int type = VTK_BIT; type <= VTK_UNSIGNED_LONG_LONG; ++type)
  {
    if (name == vtkImageScalarTypeNameMacro(type) &&
      ElementType(vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(type))) == dtype)
    {
      return type;
    }
  }
  return VTK_VOID;
}

void ReadArray(const StoredObject& entry, ChannelRecord& record)
{
  RecordedArray array = { entry.Text("name"), entry.RealType("dtype") };
  const int components = entry.PositiveInteger("components");
  const std::vector<double> scale = entry.Numbers("scale", components);
  const std::vector<double> bias = entry.Numbers("bias", components);
  const std::vector<double> center = entry.Numbers("center", components);
  for (int c = 0; c < components; ++c)
  {
    record.Affines.push_back({ scale[c], bias[c], center[c] });
  }
  array.ComponentNames = entry.Find("component_names") ? entry.Texts("component_names", components)
                                                       : std::vector<std::string>(components);
  if (entry.Find("vtk_type"))
  {
    array.VTKType = VTKTypeNamed(entry.Text("vtk_type"), array.Type);
  }
  if (const Json::Value* inner = entry.Find("record"))
  {
    array.Record = std::make_shared<ChannelRecord>(ChannelRecord::FromJSON(*inner));
    if (array.Record->GetChannels() != components)
    {
      throw Failure("it has " + std::to_string(components) + " components, but its \"record\" " +
        std::to_string(array.Record->GetChannels()) + " channels");
    }
  }
  record.Arrays.push_back(std::move(array));
}

}

RecordedArray RecordedArray::Of(vtkDataArray* array)
{
  RecordedArray recorded = { array->GetName(), ElementType(array), {}, array->GetDataType() };
  for (int c = 0; c < array->GetNumberOfComponents(); ++c)
  {
    const char* name = array->GetComponentName(c);
    recorded.ComponentNames.emplace_back(name ? name : "");
  }
  return recorded;
}

std::vector<std::string> RecordedArray::GetChannelNames() const
{
  const std::vector<const char*> componentNames = Pointers(this->ComponentNames);
  ften_field_type type = {};
  type.name = this->Name.c_str();
  type.components = this->GetComponents();
  type.component_names = componentNames.data();
  std::vector<std::string> names;
  for (int c = 0; c < type.components; ++c)
  {
    char* name = nullptr;
    Call(ften_channel_name, &type, c, &name);
    const std::unique_ptr<char, decltype(&ften_host_free)> owner(name, ften_host_free);
    names.emplace_back(name);
  }
  return names;
}

NewArray RecordedArray::Allocate(int64_t tuples) const
{
  const std::vector<const char*> names = Pointers(this->ComponentNames);
  if (this->VTKType != VTK_VOID && this->VTKType != VTK_BIT)
  {
    return { this->Name.c_str(), this->VTKType, this->GetComponents(), tuples, names.data() };
  }
  return { this->Name.c_str(), this->Type == FTEN_FLOAT16 ? FTEN_FLOAT32 : this->Type,
    this->GetComponents(), tuples, names.data() };
}

ChannelRecord ChannelRecord::FromJSON(const Json::Value& json)
{
  const StoredObject object(json);
  object.CheckFormat(Format, Version);
  ChannelRecord record;
  std::set<std::string> names;
  for (const Json::Value& entry : object.List("arrays"))
  {
    Explain("array " + std::to_string(record.Arrays.size()) + " of the record",
      [&] { ReadArray(StoredObject(entry), record); });
    if (!names.insert(record.Arrays.back().Name).second)
    {
      throw Failure("the record lists \"" + record.Arrays.back().Name + "\" twice");
    }
  }
  return record;
}

Json::Value ChannelRecord::ToJSON() const
{
  Json::Value json;
  json["format"] = Format;
  json["version"] = Version;
  auto affine = this->Affines.begin();
  for (const RecordedArray& array : this->Arrays)
  {
    Json::Value& entry = json["arrays"].append(Json::objectValue);
    entry["name"] = array.Name;
    entry["dtype"] = ften_dtype_name(array.Type);
    entry["components"] = array.GetComponents();
    const std::vector<std::string>& names = array.ComponentNames;
    const bool hasNames = names != std::vector<std::string>(names.size());
    for (const std::string& name : names)
    {
      entry["scale"].append(affine->scale);
      entry["bias"].append(affine->bias);
      entry["center"].append((affine++)->center);
      if (hasNames)
      {
        entry["component_names"].append(name.empty() ? Json::Value() : Json::Value(name));
      }
    }
    if (array.VTKType != VTK_VOID)
    {
      entry["vtk_type"] = vtkImageScalarTypeNameMacro(array.VTKType);
    }
    if (array.Record)
    {
      entry["record"] = array.Record->ToJSON();
    }
  }
  return json;
}

ChannelRecord ChannelRecord::FromText(const std::string& text)
{
  return FromJSON(ParseJSON(text));
}

std::string ChannelRecord::ToText() const
{
  return PrintJSON(this->ToJSON(), false);
}

std::vector<std::string> ChannelRecord::GetChannelNames() const
{
  std::vector<std::string> all;
  for (const RecordedArray& array : this->Arrays)
  {
    const std::vector<std::string> names = array.GetChannelNames();
    all.insert(all.end(), names.begin(), names.end());
  }
  return all;
}

bool ChannelRecord::Normalizes() const
{
  return !std::all_of(this->Affines.begin(), this->Affines.end(),
    [](const ften_affine& affine) { return ften_affine_is_identity(&affine); });
}

std::optional<std::string> FindRecord(
  vtkDataObject* holder, int association, const std::string& name)
{
  vtkFieldData* fields = holder->GetFieldData();
  vtkAbstractArray* field = fields->GetAbstractArray(FieldName(association, name).c_str());
  if (const auto moved = FieldNameBeforeMove(holder, association, name); moved && !field)
  {
    field = fields->GetAbstractArray(moved->c_str());
  }
  if (!field)
  {
    return std::nullopt;
  }
  // Anything but one text is damage, which reading an empty text reports.
  auto* texts = vtkStringArray::SafeDownCast(field);
  return texts && texts->GetNumberOfValues() == 1 ? std::string(texts->GetValue(0)) : "";
}

ChannelRecord ReadRecord(const std::string& text, vtkDataArray* array)
{
  ChannelRecord record;
  Explain(std::string("the channel record of \"") + array->GetName() + "\" cannot be used",
    [&]
    {
      if (text.empty())
      {
        throw Failure("its field-data array must hold one text");
      }
      record = ChannelRecord::FromText(text);
      if (record.GetChannels() != array->GetNumberOfComponents())
      {
        throw Failure("it describes " + std::to_string(record.GetChannels()) +
          " channels, but the array has " + std::to_string(array->GetNumberOfComponents()));
      }
    });
  return record;
}

void StoreRecord(
  vtkDataObject* holder, int association, const std::string& name, const ChannelRecord* record)
{
  const std::string fieldName = FieldName(association, name);
  holder->GetFieldData()->RemoveArray(fieldName.c_str());
  if (const auto moved = FieldNameBeforeMove(holder, association, name))
  {
    holder->GetFieldData()->RemoveArray(moved->c_str());
  }
  if (record)
  {
    vtkNew<vtkStringArray> field;
    field->SetName(fieldName.c_str());
    field->InsertNextValue(record->ToText());
    holder->GetFieldData()->AddArray(field);
  }
  if (record && record->Normalizes())
  {
    vtkAbstractArray* array =
      holder->GetAttributesAsFieldData(association)->GetAbstractArray(name.c_str());
    array->GetInformation()->Set(vtkDataArray::UNITS_LABEL(), NormalizedUnits);
  }
}

bool IsLabeledNormalized(vtkDataArray* array)
{
  const char* units =
    array->HasInformation() ? array->GetInformation()->Get(vtkDataArray::UNITS_LABEL()) : nullptr;
  return units && std::string(units) == NormalizedUnits;
}

}
