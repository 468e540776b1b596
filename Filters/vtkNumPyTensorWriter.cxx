#include "vtkNumPyTensorWriter.h"

#include "Execution.h"
#include "Messages.h"
#include "WholeImage.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkErrorCode.h>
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
using Names = std::vector<std::string>;

Names ArraysOfNumbers(vtkDataSet* dataset, int association, bool stackedOnly)
{
  Names names;
  vtkDataSetAttributes* attributes = dataset->GetAttributes(association);
  for (int i = 0; i < attributes->GetNumberOfArrays(); ++i)
  {
    const std::string name = attributes->GetArrayName(i) ? attributes->GetArrayName(i) : "";
    if (attributes->GetArray(i) && !name.empty() && name.rfind("vtk", 0) != 0 &&
      (!stackedOnly || FindRecord(dataset, association, name)))
    {
      names.push_back(name);
    }
  }
  return names;
}

// Collective: what an empty Arrays stands for. It settles an automatic `association` too.
Names DefaultArrays(const Execution& execution, int& association)
{
  const Team& team = execution.Ranks;
  for (const bool stackedOnly : { true, false })
  {
    for (const int candidate : { vtkDataObject::POINT, vtkDataObject::CELL })
    {
      Names names;
      for (const Block& block : execution.Blocks)
      {
        if (names.empty() && (association < 0 || association == candidate))
        {
          names = ArraysOfNumbers(block.Input, candidate, stackedOnly);
        }
      }
      if (const int first = team.FirstRank(!names.empty()); first >= 0)
      {
        association = candidate;
        return team.GatherTexts(team.GetRank() == first ? names : Names());
      }
    }
  }
  throw Failure("the input has no arrays of numbers to write");
}

// The two files, a time step at a time.
class TensorFiles
{
public:
  TensorFiles(const std::string& path, const std::string& axes, int64_t steps)
    : Path(path)
    , Steps(steps)
  {
    Call(ften_axes_parse, axes.c_str(), &this->Axes);
  }

  // Returns the bytes written.
  int64_t Append(const WholeImage& image)
  {
    std::vector<ChannelRecord>& records = this->Description.Records;
    records.push_back(image.Record);
    if (!this->Writer)
    {
      this->Start(image);
    }
    else if (!(image.Place == this->Description.Place) || image.Type != this->Description.Type ||
      image.Record.GetChannelNames() != records[0].GetChannelNames())
    {
      throw Failure("time step " + std::to_string(records.size() - 1) + " differs from the first " +
        (image.Place == this->Description.Place ? "in its channels or their type"
                                                : "in its extent or geometry") +
        ", so one tensor cannot hold both");
    }
    Call(ften_npy_writer_append, this->Writer.get(), image.Channels.data(),
      image.Record.GetChannels());
    return image.Place.GetSamples().Count() * image.Record.GetChannels() *
      static_cast<int64_t>(ften_dtype_size(image.Type));
  }

  void Commit(const std::vector<double>& times)
  {
    // Each step has its own record only if they differ, as the statistics of a normalised array do.
    std::vector<ChannelRecord>& records = this->Description.Records;
    const std::string first = records[0].ToText();
    if (std::all_of(records.begin(), records.end(),
          [&](const ChannelRecord& record) { return record.ToText() == first; }))
    {
      records.resize(1);
    }
    this->Description.Times = times;
    this->Description.Write(this->Path, [&] { Call(ften_npy_writer_commit, this->Writer.get()); });
  }

private:
  void Start(const WholeImage& image)
  {
    Sidecar& description = this->Description;
    description.Axes = this->Axes.letters;
    description.Type = image.Type;
    description.Place = image.Place;
    description.Shape.resize(description.Axes.size());
    const auto sizes = description.GetSizes(this->Steps);
    for (int axis = 0; axis < FTEN_AXIS_COUNT; ++axis)
    {
      if (this->Axes.positions[axis] >= 0)
      {
        description.Shape[this->Axes.positions[axis]] = sizes[axis];
      }
    }
    ften_npy_writer* writer = nullptr;
    Call(ften_npy_writer_create, this->Path.c_str(), description.Axes.c_str(), sizes.data(),
      image.Type, &writer);
    this->Writer.reset(writer);
  }

  std::string Path;
  int64_t Steps;
  ften_axes Axes = {};
  Sidecar Description;
  std::unique_ptr<ften_npy_writer, decltype(&ften_npy_writer_free)> Writer{ nullptr,
    ften_npy_writer_free };
};

// The time of the data, or nothing if the input does not change with time.
std::vector<double> CurrentTime(vtkInformation* pipeline, vtkDataObject* data)
{
  if ((pipeline->Has(Pipeline::TIME_STEPS()) || pipeline->Has(Pipeline::TIME_RANGE())) &&
    data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()))
  {
    return { data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()) };
  }
  return {};
}

}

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

void vtkNumPyTensorWriter::WriteSteps(
  const Team& team, fieldtensor::Report& report, std::optional<double>& timeToRestore)
{
  if (this->GetNumberOfInputConnections(0) == 0)
  {
    throw Failure("there is no input");
  }
  this->UpdateInformation();
  vtkInformation* pipeline = this->GetInputInformation();
  std::vector<double> times;
  if (const double* all = pipeline->Get(Pipeline::TIME_STEPS());
      all && this->WriteAllTimeSteps && team.GetRank() == 0)
  {
    times.assign(all, all + pipeline->Length(Pipeline::TIME_STEPS()));
  }
  times = team.Gather(times);
  const bool isSeries = !times.empty();
  if (isSeries)
  {
    const bool isAsked = pipeline->Has(Pipeline::UPDATE_TIME_STEP());
    timeToRestore = isAsked ? pipeline->Get(Pipeline::UPDATE_TIME_STEP()) : times[0];
  }
  const size_t steps = isSeries ? times.size() : 1;

  TensorFiles files(this->FileName, this->Axes, static_cast<int64_t>(steps));
  Names names = this->Arrays;
  int association = this->AttributeType;
  for (size_t step = 0; step < steps; ++step)
  {
    const auto input = this->UpdateInput(isSeries ? &times[step] : nullptr);
    if (team.FirstRank(!input) >= 0)
    {
      throw Failure("the input could not be updated");
    }
    const auto blockCopies = vtk::TakeSmartPointer(input->NewInstance());
    Execution execution = { this, pipeline, pipeline, input, blockCopies, team, report };
    team.ShareNode(execution.Options);
    team.Together(
      [&]
      {
        execution.BeginStep(step, steps);
        execution.Blocks = CopyBlocks(input, blockCopies);
      });
    names = names.empty() ? DefaultArrays(execution, association) : names;
    const Selection selection(execution, names, association);
    const WholeImage image(execution, selection);
    team.Together([&] { report.BytesCopied += team.GetRank() == 0 ? files.Append(image) : 0; });
    times = isSeries ? times : CurrentTime(pipeline, input);
    report.Precision = image.Type;
    for (size_t i = 0; step == 0 && i < names.size(); ++i)
    {
      report.Outputs.push_back(
        { names[i], selection.Association, image.Record.Arrays[i].GetComponents() });
    }
  }
  if (team.GetRank() == 0)
  {
    files.Commit(times);
  }
}

int vtkNumPyTensorWriter::Write()
{
  const auto start = std::chrono::steady_clock::now();
  const Team team(this->Controller);
  fieldtensor::Report report;
  std::optional<double> timeToRestore;
  try
  {
    team.Together([&] { this->WriteSteps(team, report, timeToRestore); });
  }
  catch (const Failure& failure)
  {
    report.Error = failure.what();
    report.Outputs.clear();
  }
  // Going through the steps must not change which one is current.
  if (timeToRestore)
  {
    this->UpdateInput(&*timeToRestore);
  }
  report.Merge(team);
  report.Seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  this->Report = report.ToJSON();
  if (team.GetRank() == 0)
  {
    Log(report, this);
  }
  this->SetErrorCode(report.Error ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
  return report.Error ? 0 : 1;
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
