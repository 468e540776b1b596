// Fetching the time steps that the library wants. VTK hands over one step per execution, so the
// filter executes again for each, and keeps the few that it will want soon.
#ifndef fieldtensor_Steps_h
#define fieldtensor_Steps_h

#include "Adapter/Dataset.h"

#include <array>
#include <map>
#include <memory>

class vtkAlgorithm;
class vtkInformation;

namespace fieldtensor
{

class Steps
{
public:
  // In RequestUpdateExtent, after the rest of the request is set: asks for the next step to fetch.
  void Request(vtkAlgorithm* filter, vtkInformation* input, vtkInformation* output);

  // In its place, for a filter that wants only the step that it is asked for.
  void Rest();

  // In RequestData: keeps the step that has come. Gives that of the output's time, or null if the
  // filter must execute again first.
  vtkDataObject* Receive(vtkInformation* input);

  void Describe(vtkInformation* input, ften_timeline& timeline);

  // Takes the outcome of the library's call, and says whether the filter must execute again.
  bool GoesOn(ften_status status, int wantedStep);

private:
  struct Step
  {
    vtkSmartPointer<vtkDataObject> Data;
    bool IsLent = true; // since the last release
    vtkSmartPointer<vtkDataObject> Unused;
    std::unique_ptr<Dataset> Description;
  };

  static ften_status Lend(void* self, int step, const ften_dataset** dataset, ften_error*);
  static void Release(void* self);

  std::map<int, Step> Kept;
  std::array<uint64_t, 4> Source = {}; // what the kept steps came from
  uint64_t Identity = 0;
  int Target = 0;
  int Wanted = -1;
  int Arrived = -1;
  bool IsActive = false;
  bool Restores = false;
};

}

#endif
