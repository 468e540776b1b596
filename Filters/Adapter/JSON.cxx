#include "JSON.h"

#include <vtk_jsoncpp.h>

#include <clocale>
#include <cstdio>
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

ften_status Fail(ften_error* error, ften_status status, const char* message)
{
  std::snprintf(error->message, sizeof error->message, "%s", message);
  return status;
}

// jsoncpp gives each error as "* Line 1, Column 2\n  Cause\n".
std::string FirstError(const std::string& errors)
{
  std::istringstream lines(errors);
  std::string place;
  std::string cause;
  std::getline(lines.ignore(2), place);
  std::getline(lines >> std::ws, cause);
  return "it is not valid JSON in UTF-8: " + place + ": " + cause;
}

void AddToTree(const Json::Value& value, const char* key, ften_json* parent)
{
  if (value.isString())
  {
    const std::string text = value.asString();
    ften_json_add_text(parent, key, text.data(), text.size());
  }
  else if (value.isArray() || value.isObject())
  {
    ften_json* node =
      ften_json_add(parent, key, value.isArray() ? FTEN_JSON_LIST : FTEN_JSON_OBJECT, 0);
    for (auto entry = value.begin(); node && entry != value.end(); ++entry)
    {
      AddToTree(*entry, entry.name().c_str(), node);
    }
  }
  else
  {
    const ften_json_kind kind = value.isBool() ? FTEN_JSON_BOOL : FTEN_JSON_REAL;
    ften_json_add(parent, key, value.isNull() ? FTEN_JSON_NULL : kind, value.asDouble());
  }
}

Json::Value FromTree(const ften_json& node)
{
  switch (node.kind)
  {
    case FTEN_JSON_NULL:
      return {};
    case FTEN_JSON_BOOL:
      return node.number != 0;
    case FTEN_JSON_INTEGER:
      return static_cast<Json::Int64>(node.number);
    case FTEN_JSON_REAL:
      return node.number;
    case FTEN_JSON_TEXT:
      return { node.text, node.text + node.length };
    default:
      Json::Value value(node.kind == FTEN_JSON_LIST ? Json::arrayValue : Json::objectValue);
      for (const ften_json* entry = node.first; entry; entry = entry->next)
      {
        (entry->key ? value[entry->key] : value.append({})) = FromTree(*entry);
      }
      return value;
  }
}

ften_status Parse(void*, const char* text, size_t length, ften_json* result, ften_error* error)
try
{
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  builder["stackLimit"] = 200;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  const ClassicLocale classic;
  Json::Value value;
  std::string errors;
  if (!reader->parse(text, text + length, &value, &errors))
  {
    return Fail(error, FTEN_BAD_FILE, FirstError(errors).c_str());
  }
  AddToTree(value, nullptr, result);
  return FTEN_OK;
}
catch (const Json::Exception&)
{
  return Fail(error, FTEN_BAD_FILE, "its JSON is nested too deeply");
}
catch (const std::bad_alloc&)
{
  return Fail(error, FTEN_NO_MEMORY, "out of memory");
}

ften_status Print(
  void*, const ften_json* value, bool indented, ften_json* result, ften_error* error)
try
{
  Json::StreamWriterBuilder style;
  style["indentation"] = indented ? "  " : "";
  style["commentStyle"] = "None"; // which keeps a short list on one line
  style["precision"] = 17;
  style["emitUTF8"] = true; // escapes would lose the bytes of a name that is not UTF-8
  const std::string text = Json::writeString(style, FromTree(*value));
  ften_json_add_text(result, nullptr, text.data(), text.size());
  return FTEN_OK;
}
catch (const std::exception&)
{
  return Fail(error, FTEN_NO_MEMORY, "out of memory");
}

}

const ften_json_codec JSONCodec = { Parse, Print, nullptr };

}
