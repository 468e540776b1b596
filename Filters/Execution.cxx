#include "Execution.h"

#include "Failure.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <new>

namespace fieldtensor
{

bool Execution::IsStreamed() const
{
  return this->OutputInformation->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()) >
    this->Ranks.GetSize();
}

void Execution::BeginStep(size_t step, size_t steps)
{
  this->StepLength = 1.0 / static_cast<double>(steps);
  this->StepStart = static_cast<double>(step) * this->StepLength;
  if (!ShowProgress(this, 0))
  {
    throw Failure("aborted", FTEN_ABORTED);
  }
}

bool Execution::ShowProgress(void* execution, double fraction)
{
  auto* self = static_cast<Execution*>(execution);
  const double progress = self->StepStart + fraction * self->StepLength;
  const auto now = std::chrono::steady_clock::now();
  // An event is dear in ParaView, but it is also the user's only chance to abort. The executive
  // sends the last one itself.
  if (progress < 1 &&
    (progress >= self->ProgressShown + 0.005 ||
      now - self->ShownAt >= std::chrono::milliseconds(50)))
  {
    self->ProgressShown = std::max(progress, self->ProgressShown);
    self->ShownAt = now;
    self->Filter->UpdateProgress(self->ProgressShown);
  }
  return !self->Filter->GetAbortExecute();
}

void Execution::KeepSource(void* execution, const char* source)
{
  std::vector<std::string>& sources = static_cast<Execution*>(execution)->Sources;
  try
  {
    if (std::find(sources.begin(), sources.end(), source) == sources.end())
    {
      sources.emplace_back(source);
    }
  }
  catch (const std::bad_alloc&)
  {
    sources.clear(); // only for show, and nothing may be thrown through C
  }
}

}
