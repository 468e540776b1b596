// One execution of a filter: what its call of the library takes and gives.
#ifndef fieldtensor_Execution_h
#define fieldtensor_Execution_h

#include "Adapter/Dataset.h"

#include <chrono>
#include <string>
#include <vector>

class vtkAlgorithm;
class vtkInformation;

namespace fieldtensor
{

bool IsTemporal(vtkInformation* information);

// What is asked of a filter. The result may point to `whole`.
ften_demand DemandOf(
  vtkInformation* inputInformation, vtkInformation* outputInformation, ften_extent& whole);

struct Outcome
{
  Outcome() = default;
  Outcome(const Outcome&) = delete;
  void operator=(const Outcome&) = delete;
  ~Outcome() { ften_dataset_report_release(&this->Report); }

  std::string ToJSON() const;
  std::string ValuesToJSON() const;

  // The warnings and the error, unless the user has aborted.
  void Log(vtkObject* speaker) const;

  ften_dataset_report Report = {};
  ften_error Error = {};
};

class Execution : public Outcome
{
public:
  // `output` becomes a shallow copy of `input`. A writer's or reader's information may be null.
  Execution(vtkAlgorithm* filter, vtkDataObject* input, vtkDataObject* output,
    vtkInformation* inputInformation, vtkInformation* outputInformation);

  // Takes the status of the library's call: settles the output, and logs on rank 0.
  void Finish(ften_status status);

  Dataset Data;
  ften_run_options Options = {}; // with progress and abort
  vtkInformation* InputInformation;
  vtkInformation* OutputInformation;
  std::vector<std::string> Sources; // of the compiled kernels that ran, each once

private:
  static bool ShowProgress(void* execution, double fraction);
  static void KeepSource(void* execution, const char* source);

  vtkAlgorithm* Filter;
  ften_extent WholeExtent = {};
  double ProgressShown = 0;
  std::chrono::steady_clock::time_point ShownAt = std::chrono::steady_clock::now();
};

}

#endif
