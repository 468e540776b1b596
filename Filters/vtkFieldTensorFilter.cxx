#include "vtkFieldTensorFilter.h"

#include "Execution.h"
#include "Failure.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <chrono>
#include <optional>

namespace
{

// ParaView puts a pass-through filter after every output. It is about to execute again, but until
// then it would keep the previous results in memory beside the new ones.
void ReleasePreviousResults(vtkInformation* outputInformation)
{
  vtkExecutive** consumers = vtkExecutive::CONSUMERS()->GetExecutives(outputInformation);
  for (int i = 0; i < vtkExecutive::CONSUMERS()->Length(outputInformation); ++i)
  {
    if (consumers[i]->GetAlgorithm() && consumers[i]->GetAlgorithm()->IsA("vtkPVPostFilter"))
    {
      if (vtkDataObject* held = vtkDataObject::GetData(consumers[i]->GetOutputInformation(0)))
      {
        held->ReleaseData();
      }
    }
  }
}

}

struct vtkFieldTensorFilter::vtkInternals
{
  std::optional<fieldtensor::Team> Ranks;
  fieldtensor::Report Result;
  std::string ReportText;
};

vtkFieldTensorFilter::vtkFieldTensorFilter()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetController(vtkMultiProcessController::GetGlobalController());
}

vtkFieldTensorFilter::~vtkFieldTensorFilter()
{
  this->SetController(nullptr);
}

void vtkFieldTensorFilter::SetController(vtkMultiProcessController* controller)
{
  vtkSetObjectBodyMacro(Controller, vtkMultiProcessController, controller);
}

const char* vtkFieldTensorFilter::GetReport()
{
  this->Internals->ReportText = this->Internals->Result.ToJSON();
  return this->Internals->ReportText.c_str();
}

int vtkFieldTensorFilter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

// Borders and reductions belong to the whole dataset, however little of it downstream asks for.
// With several pieces, the source still makes only this rank's share of the extent.
int vtkFieldTensorFilter::RequestUpdateExtent(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector*)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* inputInformation = inputVector[0]->GetInformationObject(0);
  if (inputInformation->Has(Pipeline::WHOLE_EXTENT()))
  {
    inputInformation->Set(
      Pipeline::UPDATE_EXTENT(), inputInformation->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  inputInformation->Set(Pipeline::EXACT_EXTENT(), 0);
  return 1;
}

int vtkFieldTensorFilter::RequestData(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  const auto start = std::chrono::steady_clock::now();
  std::optional<fieldtensor::Team>& ranks = this->Internals->Ranks;
  if (!ranks || ranks->GetController() != this->Controller)
  {
    ranks.emplace(this->Controller);
  }
  fieldtensor::Report& report = this->Internals->Result;
  report = {};
  fieldtensor::Execution execution = { this, inputVector[0]->GetInformationObject(0),
    outputVector->GetInformationObject(0), vtkDataObject::GetData(inputVector[0]),
    vtkDataObject::GetData(outputVector), *ranks, report };
  execution.Options.device = this->Device.c_str();
  execution.Options.progress = fieldtensor::Execution::ShowProgress;
  execution.Options.show_source = fieldtensor::Execution::KeepSource;
  execution.Options.context = &execution;
  ranks->ShareNode(execution.Options);
  ReleasePreviousResults(execution.OutputInformation);

  bool aborted = false;
  try
  {
    ranks->Together(
      [&] { execution.Blocks = fieldtensor::CopyBlocks(execution.Input, execution.Output); });
    ranks->Together([&] { this->Execute(execution); });
  }
  catch (const fieldtensor::Failure& failure)
  {
    aborted = failure.Status == FTEN_ABORTED;
    report.Error = failure.what();
    report.Outputs.clear();
    fieldtensor::CopyBlocks(execution.Input, execution.Output);
  }
  report.Merge(*ranks);
  report.Seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  if (ranks->GetRank() == 0 && !aborted)
  {
    for (const std::string& warning : report.Warnings)
    {
      vtkWarningMacro(<< warning);
    }
    if (report.Error)
    {
      vtkErrorMacro(<< *report.Error);
    }
  }
  return 1;
}

void vtkFieldTensorFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "AttributeType: " << this->AttributeType << "\n"
     << indent << "Device: " << this->Device << "\n"
     << indent << "Controller: " << this->Controller << "\n";
}
