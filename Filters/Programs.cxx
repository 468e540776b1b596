#include "Programs.h"

#include "Arrays.h"
#include "Failure.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <string_view>
#include <unordered_set>

namespace fieldtensor
{
namespace
{

// Past this many sets of arrays the cache starts afresh, so that a long animation cannot fill it.
constexpr size_t MostFieldSets = 256;

// Appends to a key, such that different sequences give different keys.
template <typename Number>
void Append(std::string& key, Number number)
{
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void Append(std::string& key, const char* text)
{
  key.append(text ? text : "").push_back('\0');
}

std::string KeyOf(const std::vector<Field>& fields)
{
  std::string key;
  for (const auto& [array, role, why] : fields)
  {
    Append(key, static_cast<const char*>(array->GetName()));
    Append(key, role);
    Append(key, why.c_str());
    Append(key, array->GetDataType());
    Append(key, array->GetNumberOfComponents());
    Append(key, array->HasAComponentName());
    for (int c = 0; array->HasAComponentName() && c < array->GetNumberOfComponents(); ++c)
    {
      Append(key, array->GetComponentName(c));
    }
  }
  return key;
}

}

std::vector<Field> ListFields(vtkDataSet* dataset, int association, vtkFieldData* outer)
{
  const bool cells = association == vtkDataObject::CELL;
  const vtkIdType samples = dataset->GetNumberOfElements(association);
  std::vector<Field> fields;
  std::unordered_set<std::string_view> names;
  const auto list = [&](vtkFieldData* arrays, ften_field_role role, const auto& whyUnusable)
  {
    for (int i = 0; arrays && i < arrays->GetNumberOfArrays(); ++i)
    {
      vtkAbstractArray* array = arrays->GetAbstractArray(i);
      if (array && array->GetName() && *array->GetName() && names.insert(array->GetName()).second)
      {
        std::string why = ElementType(array) ? whyUnusable(array->GetNumberOfTuples())
                                             : std::string("does not hold numbers");
        fields.push_back({ array, why.empty() ? role : FTEN_FIELD_UNUSABLE, std::move(why) });
      }
    }
  };

  list(dataset->GetAttributes(association), FTEN_FIELD_SAMPLED,
    [&](vtkIdType tuples)
    {
      return tuples == samples ? std::string()
                               : "has " + std::to_string(tuples) + " tuples for " +
          std::to_string(samples) + (cells ? " cells" : " points");
    });
  for (vtkFieldData* arrays : { dataset->GetFieldData(), outer })
  {
    list(arrays, FTEN_FIELD_UNIFORM,
      [](vtkIdType tuples)
      {
        return tuples == 1 ? std::string()
                           : "is field data with " + std::to_string(tuples) + " tuples, not one";
      });
  }
  list(dataset->GetAttributes(cells ? vtkDataObject::POINT : vtkDataObject::CELL),
    FTEN_FIELD_UNUSABLE,
    [&](vtkIdType) { return std::string(cells ? "is point data" : "is cell data"); });
  return fields;
}

void Programs::Select(const std::string& text, const ften_compile_options& options)
{
  std::string key;
  Append(key, text.c_str());
  Append(key, options.result_name);
  Append(key, options.precision);
  for (const ften_border border : options.borders)
  {
    Append(key, border);
  }
  Append(key, options.replace_invalid);
  Append(key, options.replacement);
  if (key != this->Selected || this->ByFieldTypes.size() > MostFieldSets)
  {
    this->ByFieldTypes.clear();
    this->Text = text;
    this->ResultName = options.result_name;
    this->Options = options;
    this->Options.result_name = this->ResultName.c_str();
    this->Selected = std::move(key);
  }
}

const Compiled& Programs::Compile(const std::vector<Field>& fields)
{
  std::string key = KeyOf(fields);
  const auto known = this->ByFieldTypes.find(key);
  if (known != this->ByFieldTypes.end())
  {
    return known->second;
  }

  std::vector<ften_field_type> types;
  std::vector<std::vector<const char*>> componentNames(fields.size());
  for (const auto& [array, role, why] : fields)
  {
    std::vector<const char*>& names = componentNames[types.size()];
    for (int c = 0; array->HasAComponentName() && c < array->GetNumberOfComponents(); ++c)
    {
      names.push_back(array->GetComponentName(c));
    }
    types.push_back({ array->GetName(), ElementType(array), array->GetNumberOfComponents(),
      names.empty() ? nullptr : names.data(), role, why.c_str() });
  }
  Compiled compiled;
  ften_program* program = nullptr;
  const ften_status status = ften_program_compile(this->Text.c_str(), types.data(),
    static_cast<int>(types.size()), &this->Options, &program, &compiled.Error);
  if (status == FTEN_NO_MEMORY)
  {
    throw Failure(compiled.Error);
  }
  compiled.Program.reset(status == FTEN_OK ? program : nullptr);
  return this->ByFieldTypes.emplace(std::move(key), std::move(compiled)).first->second;
}

}
