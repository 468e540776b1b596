#include "vtkNumPyTensorReader.h"

#include "Messages.h"
#include "Team.h"
#include "TensorSeries.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <chrono>

using namespace fieldtensor;

namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

// The pipeline is never told of a failure: it would stop on this rank alone, and leave the others
// waiting in the next filter.
void Attempt(Report& report, const std::function<void()>& work)
{
  try
  {
    Team(nullptr).Together(work);
  }
  catch (const Failure& failure)
  {
    report.Error = failure.what();
    report.Outputs.clear();
  }
}

}

struct vtkNumPyTensorReader::vtkInternals
{
  std::optional<TensorSeries> Series;
  fieldtensor::Report Opening;
  bool IsOpeningLogged = false;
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
  vtkInternals& state = *this->Internals;
  state = {};
  const ImagePlace given = { this->AttributeType, {}, { this->Origin, this->Origin + 3 },
    { this->Spacing, this->Spacing + 3 } };
  Attempt(state.Opening,
    [&] { state.Series.emplace(this->FileNames, this->Axes, given, state.Opening); });
  this->Report = state.Opening.ToJSON();

  const ImagePlace& place = state.Series ? state.Series->GetPlace() : given;
  int extent[6];
  place.Extent.To(extent);
  vtkInformation* output = outputVector->GetInformationObject(0);
  output->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
  output->Set(vtkDataObject::ORIGIN(), place.Origin.data(), 3);
  output->Set(vtkDataObject::SPACING(), place.Spacing.data(), 3);
  output->Set(vtkDataObject::DIRECTION(), place.Direction.data(), 9);
  output->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
  output->Remove(Pipeline::TIME_STEPS());
  output->Remove(Pipeline::TIME_RANGE());
  const std::vector<double> times = state.Series ? state.Series->GetTimes() : std::vector<double>();
  if (!times.empty())
  {
    const double range[2] = { times.front(), times.back() };
    output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
    output->Set(Pipeline::TIME_RANGE(), range, 2);
  }
  return 1;
}

int vtkNumPyTensorReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputVector)
{
  const auto start = std::chrono::steady_clock::now();
  vtkInternals& state = *this->Internals;
  vtkInformation* request = outputVector->GetInformationObject(0);
  vtkImageData* output = vtkImageData::GetData(request);
  output->Initialize();
  fieldtensor::Report report = state.Opening;
  if (state.Series)
  {
    const double time = request->Has(Pipeline::UPDATE_TIME_STEP())
      ? request->Get(Pipeline::UPDATE_TIME_STEP())
      : VTK_DOUBLE_MIN;
    const Box extent =
      Box::From(request->Get(Pipeline::UPDATE_EXTENT())).Meet(state.Series->GetPlace().Extent);
    Attempt(report, [&] { state.Series->Read(time, extent, output, report); });
  }
  if (report.Error)
  {
    output->Initialize();
  }
  report.Seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  this->Report = report.ToJSON();

  // Warnings are the same for every rank and time step; an error may not be.
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  if (state.IsOpeningLogged || (ranks && ranks->GetLocalProcessId() != 0))
  {
    report.Warnings.clear();
  }
  state.IsOpeningLogged = true;
  Log(report, this);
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
     << indent << "AttributeType: " << this->AttributeType << "\n"
     << indent << "Origin: " << this->Origin[0] << " " << this->Origin[1] << " " << this->Origin[2]
     << "\n"
     << indent << "Spacing: " << this->Spacing[0] << " " << this->Spacing[1] << " "
     << this->Spacing[2] << "\n";
}
