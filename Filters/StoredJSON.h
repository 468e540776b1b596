// Reading and writing the JSON of the stored formats. Doubles keep every bit, in any locale.
#ifndef fieldtensor_StoredJSON_h
#define fieldtensor_StoredJSON_h

#include <fieldtensor/view.h>

#include <vtk_jsoncpp.h>

#include <string>
#include <vector>

namespace fieldtensor
{

Json::Value ParseJSON(const std::string& text);
std::string PrintJSON(const Json::Value& json, bool indented);

template <typename Iterator>
Json::Value JSONList(Iterator first, Iterator last)
{
  Json::Value list = Json::arrayValue;
  for (; first != last; ++first)
  {
    list.append(*first);
  }
  return list;
}

// The members of an object, each checked as it is read. A Failure names the member.
class StoredObject
{
public:
  explicit StoredObject(const Json::Value& json);

  // Refuses another format, and a version after `newest`.
  void CheckFormat(const char* format, int newest) const;

  const Json::Value* Find(const char* key) const; // null if it is absent or null
  const Json::Value& List(const char* key) const; // not empty
  std::string Text(const char* key) const;        // not empty
  ften_dtype RealType(const char* key) const;
  int PositiveInteger(const char* key) const;
  std::vector<double> Numbers(const char* key, size_t count) const; // finite
  std::vector<int64_t> Integers(const char* key, size_t count) const;
  std::vector<std::string> Texts(const char* key, size_t count) const; // null gives ""

private:
  const Json::Value& Get(const char* key, const std::string& expected, bool fits) const;
  const Json::Value& ListOf(
    const char* key, size_t count, const char* entries, bool (*fits)(const Json::Value&)) const;

  const Json::Value& Object;
};

}

#endif
