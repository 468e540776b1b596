#include "Execution.h"

#include "Adapter/JSON.h"

#include <fieldtensor/memory.h>

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <memory>

namespace fieldtensor
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

// The time of the input's step if it has steps, or else the time that is asked for.
double TimeOf(
  vtkDataObject* input, vtkInformation* inputInformation, vtkInformation* outputInformation)
{
  vtkInformation* data = input->GetInformation();
  const bool isAsked = outputInformation && outputInformation->Has(Pipeline::UPDATE_TIME_STEP());
  if (data->Has(vtkDataObject::DATA_TIME_STEP()) && (!isAsked || IsTemporal(inputInformation)))
  {
    return data->Get(vtkDataObject::DATA_TIME_STEP());
  }
  return isAsked ? outputInformation->Get(Pipeline::UPDATE_TIME_STEP()) : 0;
}

}

bool IsTemporal(vtkInformation* information)
{
  return information &&
    (information->Has(Pipeline::TIME_STEPS()) || information->Has(Pipeline::TIME_RANGE()));
}

ften_demand DemandOf(
  vtkInformation* inputInformation, vtkInformation* outputInformation, ften_extent& whole)
{
  ften_demand demand = {};
  if (outputInformation)
  {
    demand.piece_count = outputInformation->Get(Pipeline::UPDATE_NUMBER_OF_PIECES());
    demand.ghost_layers = outputInformation->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
  }
  if (inputInformation && inputInformation->Has(Pipeline::WHOLE_EXTENT()))
  {
    std::copy_n(inputInformation->Get(Pipeline::WHOLE_EXTENT()), 6, whole.bounds);
    demand.whole_extent = &whole;
    demand.spacing = inputInformation->Get(vtkDataObject::SPACING());
  }
  return demand;
}

std::string Outcome::ToJSON() const
{
  char* text = nullptr;
  ften_dataset_report_print(&this->Report, &this->Error, &JSONCodec, &text, nullptr);
  const std::unique_ptr<char, decltype(&ften_host_free)> owner(text, ften_host_free);
  return text ? text : R"({"error": "out of memory"})";
}

std::string Outcome::ValuesToJSON() const
{
  char* text = nullptr;
  ften_dataset_values_print(&this->Report, &JSONCodec, &text, nullptr);
  const std::unique_ptr<char, decltype(&ften_host_free)> owner(text, ften_host_free);
  return text ? text : "{}";
}

void Outcome::Log(vtkObject* speaker) const
{
  for (int i = 0; i < this->Report.warning_count; ++i)
  {
    vtkWarningWithObjectMacro(speaker, << this->Report.warnings[i]);
  }
  if (this->Error.status != FTEN_OK && this->Error.status != FTEN_ABORTED)
  {
    vtkErrorWithObjectMacro(speaker, << this->Error.message);
  }
}

Execution::Execution(vtkAlgorithm* filter, vtkDataObject* input, vtkDataObject* output,
  vtkInformation* inputInformation, vtkInformation* outputInformation)
  : Data(input, output)
  , InputInformation(inputInformation)
  , OutputInformation(outputInformation)
  , Filter(filter)
{
  this->Data.demand = DemandOf(inputInformation, outputInformation, this->WholeExtent);
  this->Data.timeline.time = TimeOf(input, inputInformation, outputInformation);
  this->Options.progress = ShowProgress;
  this->Options.show_source = KeepSource;
  this->Options.context = this;
}

void Execution::Finish(ften_status status)
{
  status = this->Data.Finish(status, &this->Error);
  // The input's own time may be that of another step, or be static and pass for the one asked next.
  if (IsTemporal(this->OutputInformation) &&
    (this->Data.timeline.lend_step || !IsTemporal(this->InputInformation)))
  {
    vtkDataObject::GetData(this->OutputInformation)
      ->GetInformation()
      ->Set(vtkDataObject::DATA_TIME_STEP(), this->Data.timeline.time);
  }
  if (status == FTEN_ABORTED)
  {
    this->Filter->SetAbortOutput(true); // on the ranks that were only told of it, too
  }
  if (this->Data.communicator.rank == 0)
  {
    this->Log(this->Filter);
  }
}

bool Execution::ShowProgress(void* execution, double progress)
{
  auto* self = static_cast<Execution*>(execution);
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
  return !self->Filter->CheckAbort();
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
