// One or more .npy files seen as the time steps of an image.
#ifndef fieldtensor_TensorSeries_h
#define fieldtensor_TensorSeries_h

#include "Sidecar.h"

class vtkImageData;

namespace fieldtensor
{

struct Report;

class TensorSeries
{
public:
  // Reads the headers and JSON files. `axes` and `place`, of which the extent is ignored, serve
  // files that have no JSON file.
  TensorSeries(const std::vector<std::string>& paths, const std::string& axes,
    const ImagePlace& place, Report& report);

  const ImagePlace& GetPlace() const { return this->Files[0].Description.Place; }

  // Ascending; empty for one step that has no time.
  std::vector<double> GetTimes() const;

  // Reads only the points `extent` of the last step that is not after `time`.
  void Read(double time, const Box& extent, vtkImageData* output, Report& report) const;

private:
  struct File
  {
    std::string Path;
    std::optional<std::string> SidecarText;
    ften_npy_image Image;
    Sidecar Description; // made up if there is no JSON file
  };

  struct Step
  {
    double Time;
    size_t File;
    int64_t Index; // along the file's N
  };

  void OrderSteps(Report& report);

  std::vector<File> Files;
  std::vector<Step> Steps;
  bool HasTimes = false;
};

}

#endif
