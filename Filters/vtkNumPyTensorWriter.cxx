#include "vtkNumPyTensorWriter.h"

#include "Adapter/Controller.h"
#include "Adapter/JSON.h"
#include "Choice.h"
#include "Execution.h"

#include <fieldtensor/series.h>

#include <vtkErrorCode.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <chrono>

using namespace fieldtensor;
using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkNumPyTensorWriter);

vtkNumPyTensorWriter::vtkNumPyTensorWriter()
  : Controller(vtkMultiProcessController::GetGlobalController())
{
  this->SetNumberOfOutputPorts(0);
}

vtkNumPyTensorWriter::~vtkNumPyTensorWriter() = default;

void vtkNumPyTensorWriter::AddArray(const char* name)
{
  this->Arrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkNumPyTensorWriter::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkNumPyTensorWriter::SetController(vtkMultiProcessController* controller)
{
  this->Controller = controller;
  this->Modified();
}

vtkMultiProcessController* vtkNumPyTensorWriter::GetController()
{
  return this->Controller;
}

int vtkNumPyTensorWriter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

int vtkNumPyTensorWriter::RequestUpdateExtent(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector*)
{
  vtkInformation* input = inputVector[0]->GetInformationObject(0);
  vtkMultiProcessController* ranks = this->Controller;
  input->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks ? ranks->GetLocalProcessId() : 0);
  input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks ? ranks->GetNumberOfProcesses() : 1);
  input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  if (input->Has(Pipeline::WHOLE_EXTENT()))
  {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  if (this->RequestedTime)
  {
    input->Set(Pipeline::UPDATE_TIME_STEP(), *this->RequestedTime);
  }
  return 1;
}

// Writing waits until the pipeline has returned: after a failure upstream on one rank, only the
// other ranks get here.
int vtkNumPyTensorWriter::RequestData(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector*)
{
  if (vtkDataObject* input = vtkDataObject::GetData(inputVector[0]))
  {
    this->Received = vtk::TakeSmartPointer(input->NewInstance());
    this->Received->ShallowCopy(input);
  }
  return 1;
}

vtkSmartPointer<vtkDataObject> vtkNumPyTensorWriter::UpdateInput(const double* time)
{
  this->RequestedTime = time;
  this->Received = nullptr;
  this->Modified();
  const bool isUpdated = this->GetExecutive()->Update();
  this->RequestedTime = nullptr;
  vtkSmartPointer<vtkDataObject> input;
  std::swap(input, this->Received);
  return isUpdated ? input : nullptr;
}

// Those of rank 0, so that all ranks go through equally many.
std::vector<double> vtkNumPyTensorWriter::GetTimesToWrite(vtkInformation* pipeline)
{
  const double* all = pipeline ? pipeline->Get(Pipeline::TIME_STEPS()) : nullptr;
  int count = all && this->WriteAllTimeSteps ? pipeline->Length(Pipeline::TIME_STEPS()) : 0;
  std::vector<double> times(all, all + count);
  if (this->Controller && this->Controller->GetNumberOfProcesses() > 1)
  {
    this->Controller->Broadcast(&count, 1, 0);
    times.resize(count);
    this->Controller->Broadcast(times.data(), count, 0);
  }
  return times;
}

bool vtkNumPyTensorWriter::WriteSteps(vtkInformation* pipeline, const std::vector<double>& times)
{
  const auto start = std::chrono::steady_clock::now();
  const Texts arrays(this->Arrays);
  ften_save_options options = { this->FileName.c_str(), this->Axes.c_str(),
    { arrays.data(), arrays.Count(), AssociationChoice(this->AttributeType) },
    std::max(static_cast<int>(times.size()), 1), false, &JSONCodec };
  const ften_error noInput = { FTEN_BAD_ARGUMENT, 0, 0, 0, "the input could not be updated" };
  ften_saving* saving = nullptr;
  for (int step = 0;; ++step)
  {
    const auto updated =
      pipeline ? this->UpdateInput(times.empty() ? nullptr : &times[step]) : nullptr;
    const vtkNew<vtkImageData> nothing;
    vtkDataObject* input = updated ? updated.Get() : nothing.Get();
    const auto copy = vtk::TakeSmartPointer(input->NewInstance());
    Execution execution(this, input, copy, pipeline, nullptr);
    ften_dataset& data = execution.Data;
    data.communicator = CommunicatorOf(this->Controller);
    data.failure = updated ? data.failure : &noInput;
    data.timeline.time = times.empty() ? data.timeline.time : times[step];
    options.keeps_times = !times.empty() ||
      (IsTemporal(pipeline) && input->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()));
    const ften_status status = ften_dataset_save(
      &saving, &data, &options, &execution.Options, &execution.Report, &execution.Error);
    if (status != FTEN_OK || step + 1 == options.step_count)
    {
      ften_saving_free(saving);
      execution.Report.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      this->Report = execution.ToJSON();
      if (data.communicator.rank == 0)
      {
        execution.Log(this);
      }
      return status == FTEN_OK;
    }
  }
}

int vtkNumPyTensorWriter::Write()
{
  vtkInformation* pipeline = nullptr;
  if (this->GetNumberOfInputConnections(0) > 0)
  {
    this->UpdateInformation();
    pipeline = this->GetInputInformation();
  }
  const std::vector<double> times = this->GetTimesToWrite(pipeline);
  const bool isAsked = pipeline && pipeline->Has(Pipeline::UPDATE_TIME_STEP());
  const double current = isAsked ? pipeline->Get(Pipeline::UPDATE_TIME_STEP()) : 0;
  const bool isWritten = this->WriteSteps(pipeline, times);
  // Going through the steps must not change which one is current.
  if (pipeline && !times.empty())
  {
    this->UpdateInput(isAsked ? &current : times.data());
  }
  this->SetErrorCode(isWritten ? vtkErrorCode::NoError : vtkErrorCode::UnknownError);
  return isWritten;
}

void vtkNumPyTensorWriter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << this->FileName << "\n" << indent << "Arrays:";
  for (const std::string& name : this->Arrays)
  {
    os << " " << name;
  }
  os << "\n"
     << indent << "AttributeType: " << this->AttributeType << "\n"
     << indent << "Axes: " << this->Axes << "\n"
     << indent << "WriteAllTimeSteps: " << this->WriteAllTimeSteps << "\n";
}
