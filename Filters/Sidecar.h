// The JSON file beside a .npy file. docs/formats.md gives the stored form.
#ifndef fieldtensor_Sidecar_h
#define fieldtensor_Sidecar_h

#include "Box.h"
#include "ChannelRecord.h"

#include <fieldtensor/npy.h>

#include <functional>

namespace fieldtensor
{

// Where the samples of a tensor lie.
struct ImagePlace
{
  Box GetSamples() const;
  bool operator==(const ImagePlace& other) const;

  int Association = 0; // vtkDataObject::POINT or CELL
  Box Extent;          // of the points
  std::vector<double> Origin;
  std::vector<double> Spacing;
  std::vector<double> Direction = { 1, 0, 0, 0, 1, 0, 0, 0, 1 };
};

struct Sidecar
{
  static std::string PathBeside(const std::string& tensorPath) { return tensorPath + ".json"; }

  // Nothing if there is no such file.
  static std::optional<std::string> ReadText(const std::string& tensorPath);

  // Refuses a text that is damaged or does not fit the tensor.
  static Sidecar FromText(
    const std::string& text, const std::string& tensorPath, const ften_npy_header& header);

  // Puts the file in place and calls `commitTensor`. If either fails, the old file stays.
  void Write(const std::string& tensorPath, const std::function<void()>& commitTensor) const;

  // The lengths of the axes, by ften_axis.
  std::array<int64_t, FTEN_AXIS_COUNT> GetSizes(int64_t steps) const;

  std::string Axes;
  std::vector<int64_t> Shape;
  ften_dtype Type = FTEN_NO_DTYPE;
  ImagePlace Place;
  std::vector<double> Times;          // none, or one per step
  std::vector<ChannelRecord> Records; // one for all steps, or one per step
};

}

#endif
