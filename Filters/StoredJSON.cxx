#include "StoredJSON.h"

#include "Failure.h"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <locale>
#include <memory>
#include <sstream>

namespace fieldtensor
{
namespace
{

// jsoncpp reads numbers in C++'s global locale. It is left alone unless the host has changed it.
class ClassicLocale
{
public:
  ClassicLocale()
  {
    if (this->Previous != std::locale::classic())
    {
      this->PreviousOfC = std::setlocale(LC_ALL, nullptr);
      std::locale::global(std::locale::classic());
    }
  }

  ~ClassicLocale()
  {
    if (!this->PreviousOfC.empty())
    {
      std::locale::global(this->Previous);
      std::setlocale(LC_ALL, this->PreviousOfC.c_str());
    }
  }

private:
  std::locale Previous;
  std::string PreviousOfC;
};

// jsoncpp gives each error as "* Line 1, Column 2\n  Cause\n".
std::string FirstError(const std::string& errors)
{
  std::istringstream lines(errors);
  std::string place;
  std::string cause;
  std::getline(lines.ignore(2), place);
  std::getline(lines >> std::ws, cause);
  return place + ": " + cause;
}

bool IsText(const Json::Value& value)
{
  return value.isString() && value.asString().find('\0') == std::string::npos;
}

}

Json::Value ParseJSON(const std::string& text)
{
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  builder["stackLimit"] = 200;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  const ClassicLocale classic;
  Json::Value json;
  std::string errors;
  try
  {
    if (reader->parse(text.data(), text.data() + text.size(), &json, &errors))
    {
      return json;
    }
  }
  catch (const Json::Exception&)
  {
    throw Failure("its JSON is nested too deeply", FTEN_BAD_FILE);
  }
  throw Failure("it is not valid JSON in UTF-8: " + FirstError(errors), FTEN_BAD_FILE);
}

std::string PrintJSON(const Json::Value& json, bool indented)
{
  Json::StreamWriterBuilder style;
  style["indentation"] = indented ? "  " : "";
  style["commentStyle"] = "None"; // which keeps a short list on one line
  style["precision"] = 17;
  style["emitUTF8"] = true; // escapes would lose the bytes of a name that is not UTF-8
  return Json::writeString(style, json);
}

StoredObject::StoredObject(const Json::Value& json)
  : Object(json)
{
  if (!json.isObject())
  {
    throw Failure("a JSON object is expected where it has another value", FTEN_BAD_FILE);
  }
}

void StoredObject::CheckFormat(const char* format, int newest) const
{
  this->Get("format", std::string("\"") + format + "\"", this->Object["format"] == format);
  if (const int version = this->PositiveInteger("version"); version > newest)
  {
    throw Failure("it has version " + std::to_string(version) +
        ", but this FieldTensor reads only up to version " + std::to_string(newest),
      FTEN_BAD_FILE);
  }
}

const Json::Value* StoredObject::Find(const char* key) const
{
  return this->Object[key].isNull() ? nullptr : &this->Object[key];
}

const Json::Value& StoredObject::List(const char* key) const
{
  const Json::Value& value = this->Object[key];
  return this->Get(key, "a list that is not empty", value.isArray() && !value.empty());
}

std::string StoredObject::Text(const char* key) const
{
  const Json::Value& value = this->Object[key];
  return this->Get(key, "a text that is not empty", IsText(value) && value != "").asString();
}

ften_dtype StoredObject::RealType(const char* key) const
{
  ften_dtype dtype = FTEN_NO_DTYPE;
  this->Get(key, "the name of a real type, such as \"float32\"",
    ften_dtype_parse(this->Text(key).c_str(), &dtype, nullptr) == FTEN_OK &&
      ften_dtype_real(dtype) == dtype);
  return dtype;
}

int StoredObject::PositiveInteger(const char* key) const
{
  const Json::Value& value = this->Object[key];
  return this->Get(key, "a whole number above 0", value.isInt() && value.asInt() > 0).asInt();
}

std::vector<double> StoredObject::Numbers(const char* key, size_t count) const
{
  std::vector<double> numbers;
  for (const Json::Value& entry : this->ListOf(key, count, "finite numbers",
         [](const Json::Value& v) { return v.isDouble() && std::isfinite(v.asDouble()); }))
  {
    numbers.push_back(entry.asDouble());
  }
  return numbers;
}

std::vector<int64_t> StoredObject::Integers(const char* key, size_t count) const
{
  std::vector<int64_t> integers;
  for (const Json::Value& entry :
    this->ListOf(key, count, "32-bit integers", [](const Json::Value& v) { return v.isInt(); }))
  {
    integers.push_back(entry.asInt());
  }
  return integers;
}

std::vector<std::string> StoredObject::Texts(const char* key, size_t count) const
{
  std::vector<std::string> texts;
  for (const Json::Value& entry :
    this->ListOf(key, count, "texts", [](const Json::Value& v) { return v.isNull() || IsText(v); }))
  {
    texts.push_back(entry.asString());
  }
  return texts;
}

const Json::Value& StoredObject::Get(const char* key, const std::string& expected, bool fits) const
{
  if (!fits)
  {
    throw Failure(std::string("\"") + key +
        (this->Object.isMember(key) ? "\" must be " : "\" is missing; it must be ") + expected,
      FTEN_BAD_FILE);
  }
  return this->Object[key];
}

const Json::Value& StoredObject::ListOf(
  const char* key, size_t count, const char* entries, bool (*fits)(const Json::Value&)) const
{
  const Json::Value& list = this->Object[key];
  return this->Get(key, std::string("a list of ") + entries + " of length " + std::to_string(count),
    list.isArray() && list.size() == count && std::all_of(list.begin(), list.end(), fits));
}

}
