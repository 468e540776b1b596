#include "vtkNumPyTensorReader.h"

#include "Adapter/JSON.h"
#include "Choice.h"
#include "Execution.h"

#include <fieldtensor/series.h>

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using namespace fieldtensor;
using Pipeline = vtkStreamingDemandDrivenPipeline;

// The pipeline is never told of a failure: it would stop on this rank alone, and leave the others
// waiting in the next filter.
struct vtkNumPyTensorReader::vtkInternals
{
  ~vtkInternals() { ften_series_free(this->Series); }

  ften_series* Series = nullptr;
  Outcome Opening;
  int WarningsLogged = 0;
};

vtkStandardNewMacro(vtkNumPyTensorReader);

vtkNumPyTensorReader::vtkNumPyTensorReader()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetNumberOfInputPorts(0);
}

vtkNumPyTensorReader::~vtkNumPyTensorReader() = default;

void vtkNumPyTensorReader::AddFileName(const char* path)
{
  this->FileNames.emplace_back(path ? path : "");
  this->Modified();
}

void vtkNumPyTensorReader::ClearFileNames()
{
  this->FileNames.clear();
  this->Modified();
}

// Nothing is logged yet: ParaView gets here as it opens a file, before the user can set Axes.
int vtkNumPyTensorReader::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputVector)
{
  this->Internals = std::make_unique<vtkInternals>();
  vtkInternals& state = *this->Internals;
  const Texts paths(this->FileNames);
  const ften_series_options options = { paths.data(), paths.Count(), &JSONCodec, this->Axes.c_str(),
    this->Sample, static_cast<ften_association>(this->AttributeType), this->Origin, this->Spacing };
  ften_series_open(&options, &state.Series, &state.Opening.Report, &state.Opening.Error);
  this->Report = state.Opening.ToJSON();

  vtkInformation* output = outputVector->GetInformationObject(0);
  output->Set(Pipeline::WHOLE_EXTENT(), 0, -1, 0, -1, 0, -1);
  output->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
  output->Remove(Pipeline::TIME_STEPS());
  output->Remove(Pipeline::TIME_RANGE());
  if (!state.Series)
  {
    return 1;
  }
  const ften_mesh image = ften_series_image(state.Series, 0, nullptr);
  std::copy_n(image.extent.bounds, 6, output->Get(Pipeline::WHOLE_EXTENT()));
  output->Set(vtkDataObject::ORIGIN(), image.origin, 3);
  output->Set(vtkDataObject::SPACING(), image.spacing, 3);
  output->Set(vtkDataObject::DIRECTION(), image.direction, 9);
  if (const ften_timeline steps = ften_series_timeline(state.Series); steps.step_count > 0)
  {
    const double range[2] = { steps.step_times[0], steps.step_times[steps.step_count - 1] };
    output->Set(Pipeline::TIME_STEPS(), steps.step_times, steps.step_count);
    output->Set(Pipeline::TIME_RANGE(), range, 2);
  }
  return 1;
}

int vtkNumPyTensorReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputVector)
{
  vtkInternals& state = *this->Internals;
  vtkInformation* request = outputVector->GetInformationObject(0);
  vtkImageData* output = vtkImageData::GetData(request);
  output->Initialize();
  if (!state.Series)
  {
    state.Opening.Log(this);
    return 1;
  }
  const int step = request->Has(Pipeline::UPDATE_TIME_STEP())
    ? ften_series_step_at(state.Series, request->Get(Pipeline::UPDATE_TIME_STEP()))
    : 0;
  ften_extent wanted;
  std::copy_n(request->Get(Pipeline::UPDATE_EXTENT()), 6, wanted.bounds);
  const ften_mesh mesh = ften_series_image(state.Series, step, &wanted);
  int extent[6];
  std::copy_n(mesh.extent.bounds, 6, extent);
  const vtkNew<vtkImageData> image;
  image->SetExtent(extent);
  image->SetOrigin(mesh.origin);
  image->SetSpacing(mesh.spacing);
  image->SetDirectionMatrix(mesh.direction);

  Outcome outcome;
  Dataset dataset(image, output);
  const ften_status status =
    ften_series_read(state.Series, step, &dataset, &JSONCodec, &outcome.Report, &outcome.Error);
  if (dataset.Finish(status, &outcome.Error) != FTEN_OK)
  {
    output->Initialize();
  }
  else if (const double* times = ften_series_timeline(state.Series).step_times)
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), times[step]);
  }
  this->Report = outcome.ToJSON();

  // Warnings are mostly the same for every rank and time step; an error may not be.
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  int& warnings = outcome.Report.warning_count;
  const bool areNew = warnings > state.WarningsLogged;
  state.WarningsLogged = std::max(state.WarningsLogged, warnings);
  warnings = areNew && (!ranks || ranks->GetLocalProcessId() == 0) ? warnings : 0;
  outcome.Log(this);
  return 1;
}

void vtkNumPyTensorReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  for (const std::string& path : this->FileNames)
  {
    os << indent << "FileName: " << path << "\n";
  }
  os << indent << "Axes: " << this->Axes << "\n"
     << indent << "Sample: " << this->Sample << "\n"
     << indent << "AttributeType: " << this->AttributeType << "\n"
     << indent << "Origin: " << this->Origin[0] << " " << this->Origin[1] << " " << this->Origin[2]
     << "\n"
     << indent << "Spacing: " << this->Spacing[0] << " " << this->Spacing[1] << " "
     << this->Spacing[2] << "\n";
}
