// What vtkFieldTensorFilter hands a subclass for one execution.
#ifndef fieldtensor_Execution_h
#define fieldtensor_Execution_h

#include "Blocks.h"
#include "Report.h"
#include "Team.h"

#include <fieldtensor/run.h>

#include <chrono>
#include <string>
#include <vector>

class vtkAlgorithm;
class vtkInformation;

namespace fieldtensor
{

struct Execution
{
  vtkAlgorithm* Filter;
  vtkInformation* InputInformation;
  vtkInformation* OutputInformation;
  vtkDataObject* Input;
  vtkDataObject* Output; // starts as a shallow copy of Input
  const Team& Ranks;
  Report& Result;
  std::vector<Block> Blocks = {};

  // For the library's runs: the device, this rank's share of its node, progress and abort.
  ften_run_options Options = {};

  // The sources of the compiled kernels that ran with Options, each once.
  std::vector<std::string> Sources = {};

  // Whether the pipeline asks for more pieces than there are ranks, one after another.
  bool IsStreamed() const;

  // Makes the next runs the part of the progress bar that starts at `step` of `steps`. Throws if
  // the user has aborted.
  void BeginStep(size_t step, size_t steps);

  // Options.progress and Options.show_source.
  static bool ShowProgress(void* execution, double fraction);
  static void KeepSource(void* execution, const char* source);

  double StepStart = 0;
  double StepLength = 1;
  double ProgressShown = 0;
  std::chrono::steady_clock::time_point ShownAt = std::chrono::steady_clock::now();
};

}

#endif
