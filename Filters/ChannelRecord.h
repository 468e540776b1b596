// What the channels of a stacked array were made from. docs/formats.md gives the stored form.
#ifndef fieldtensor_ChannelRecord_h
#define fieldtensor_ChannelRecord_h

#include "Arrays.h"

#include <fieldtensor/affine.h>

#include <vtk_jsoncpp_fwd.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

class vtkDataObject;

namespace fieldtensor
{

struct ChannelRecord;

// An array without its values.
struct RecordedArray
{
  static RecordedArray Of(vtkDataArray* array);

  int GetComponents() const { return static_cast<int>(this->ComponentNames.size()); }

  // "p", or "U_X", "U_Y", "U_Z".
  std::vector<std::string> GetChannelNames() const;

  // An array like this one, with bytes in place of bits and float32 in place of float16.
  NewArray Allocate(int64_t tuples) const;

  std::string Name;
  ften_dtype Type = FTEN_NO_DTYPE;
  std::vector<std::string> ComponentNames = {}; // one per component, empty where it has no name
  int VTKType = VTK_VOID; // tells VTK's types of one width apart; VTK_VOID for the usual one
  std::shared_ptr<const ChannelRecord> Record = {}; // if it was a stacked array itself
};

struct ChannelRecord
{
  static ChannelRecord FromJSON(const Json::Value& json);
  Json::Value ToJSON() const;

  static ChannelRecord FromText(const std::string& text);
  std::string ToText() const;

  int GetChannels() const { return static_cast<int>(this->Affines.size()); }
  std::vector<std::string> GetChannelNames() const;
  bool Normalizes() const;

  std::vector<RecordedArray> Arrays;
  std::vector<ften_affine> Affines; // one per channel
};

// The record, still as text, that `holder` has in its field data for a point or cell array.
std::optional<std::string> FindRecord(
  vtkDataObject* holder, int association, const std::string& name);

// Reads that text, and refuses it if it does not fit `array`.
ChannelRecord ReadRecord(const std::string& text, vtkDataArray* array);

// For an array just attached. A null record removes what an earlier array of this name left.
void StoreRecord(
  vtkDataObject* holder, int association, const std::string& name, const ChannelRecord* record);

// StoreRecord also labels a normalised array itself, which outlasts filters that drop field data.
bool IsLabeledNormalized(vtkDataArray* array);

}

#endif
