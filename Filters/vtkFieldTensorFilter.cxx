#include "vtkFieldTensorFilter.h"

#include "Adapter/Controller.h"
#include "Execution.h"
#include "Steps.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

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

void CopyPieceRequest(vtkInformation* from, vtkInformation* to)
{
  to->CopyEntry(from, Pipeline::UPDATE_PIECE_NUMBER());
  to->CopyEntry(from, Pipeline::UPDATE_NUMBER_OF_PIECES());
  to->CopyEntry(from, Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
}

}

vtkFieldTensorFilter::vtkFieldTensorFilter()
  : Report(fieldtensor::Outcome().ToJSON())
  , Steps(std::make_unique<fieldtensor::Steps>())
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

// An execution that follows an abort modifies the filter. If it must then execute again for another
// step, the pipeline has meanwhile reset the request, and would have every rank read all pieces.
vtkTypeBool vtkFieldTensorFilter::ProcessRequest(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* output = outputVector->GetInformationObject(0);
  if (request->Has(Pipeline::REQUEST_UPDATE_EXTENT()) && this->UnfinishedRequest)
  {
    CopyPieceRequest(this->UnfinishedRequest, output);
    CopyPieceRequest(this->UnfinishedRequest, inputVector[0]->GetInformationObject(0));
  }
  const vtkTypeBool result = this->Superclass::ProcessRequest(request, inputVector, outputVector);
  if (request->Has(Pipeline::REQUEST_DATA()))
  {
    this->UnfinishedRequest = nullptr;
    if (request->Get(Pipeline::CONTINUE_EXECUTING()))
    {
      this->UnfinishedRequest = vtkSmartPointer<vtkInformation>::New();
      CopyPieceRequest(output, this->UnfinishedRequest);
    }
  }
  return result;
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
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* inputInformation = inputVector[0]->GetInformationObject(0);
  if (inputInformation->Has(Pipeline::WHOLE_EXTENT()))
  {
    inputInformation->Set(
      Pipeline::UPDATE_EXTENT(), inputInformation->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  inputInformation->Set(Pipeline::EXACT_EXTENT(), 0);
  if (inputInformation->Length(Pipeline::TIME_STEPS()) == 0 || !this->ReadsOtherSteps())
  {
    this->Steps->Rest();
    return 1;
  }
  this->Steps->Request(this, inputInformation, outputVector->GetInformationObject(0));
  return 1;
}

int vtkFieldTensorFilter::RequestData(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* inputInformation = inputVector[0]->GetInformationObject(0);
  vtkInformation* outputInformation = outputVector->GetInformationObject(0);
  vtkSmartPointer<vtkDataObject> input = this->Steps->Receive(inputInformation);
  request->Set(Pipeline::CONTINUE_EXECUTING(), 1);
  if (!input)
  {
    return 1;
  }
  vtkSmartPointer<vtkDataObject> copy = vtkDataObject::GetData(outputInformation);
  if (!copy->IsA(input->GetClassName()))
  {
    copy = vtk::TakeSmartPointer(input->NewInstance());
  }
  ReleasePreviousResults(outputInformation);

  fieldtensor::Execution execution(this, input, copy, inputInformation, outputInformation);
  execution.Options.device = this->Device.c_str();
  execution.Data.communicator = fieldtensor::CommunicatorOf(this->Controller);
  this->Steps->Describe(inputInformation, execution.Data.timeline);
  const auto status = static_cast<ften_status>(this->Execute(execution));
  if (this->Steps->GoesOn(status, execution.Report.wanted_step))
  {
    return 1;
  }
  request->Remove(Pipeline::CONTINUE_EXECUTING());
  execution.Finish(status);
  this->Report = execution.ToJSON();
  this->Values = execution.ValuesToJSON();
  return 1;
}

void vtkFieldTensorFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "AttributeType: " << this->AttributeType << "\n"
     << indent << "Device: " << this->Device << "\n"
     << indent << "Controller: " << this->Controller << "\n";
}
