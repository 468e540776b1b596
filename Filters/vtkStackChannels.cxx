#include "vtkStackChannels.h"

#include "Adapter/JSON.h"
#include "Choice.h"
#include "Execution.h"

#include <fieldtensor/stacking.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using namespace fieldtensor;
using Pipeline = vtkStreamingDemandDrivenPipeline;

static_assert(int{ vtkStackChannels::NORMALIZE_STANDARD } == FTEN_NORMALIZE_STANDARD);
static_assert(int{ vtkStackChannels::NORMALIZE_MINMAX } == FTEN_NORMALIZE_MINMAX);
static_assert(int{ vtkStackChannels::NORMALIZE_AFFINE } == FTEN_NORMALIZE_AFFINE);

vtkStandardNewMacro(vtkStackChannels);

vtkStackChannels::~vtkStackChannels()
{
  this->ForgetStatistics();
}

void vtkStackChannels::AddArray(const char* name)
{
  this->Arrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkStackChannels::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkStackChannels::AddScale(double scale)
{
  this->Scale.push_back(scale);
  this->Modified();
}

void vtkStackChannels::ClearScale()
{
  this->Scale.clear();
  this->Modified();
}

void vtkStackChannels::AddBias(double bias)
{
  this->Bias.push_back(bias);
  this->Modified();
}

void vtkStackChannels::ClearBias()
{
  this->Bias.clear();
  this->Modified();
}

void vtkStackChannels::AddUnscaled(const char* name)
{
  this->Unscaled.emplace_back(name ? name : "");
  this->Modified();
}

void vtkStackChannels::ClearUnscaled()
{
  this->Unscaled.clear();
  this->Modified();
}

void vtkStackChannels::ForgetStatistics()
{
  ften_scaling_fit_free(this->AllSteps);
  this->AllSteps = nullptr;
}

// The pipeline asks this after any change here or upstream, but not for another time.
int vtkStackChannels::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  this->ForgetStatistics();
  return this->Superclass::RequestInformation(request, inputVector, outputVector);
}

ften_stack_options vtkStackChannels::GetScalingOptions()
{
  ften_stack_options options = {};
  options.normalization = static_cast<ften_normalization>(this->Normalize);
  options.scales = this->Scale.data();
  options.scale_count = static_cast<int>(this->Scale.size());
  options.biases = this->Bias.data();
  options.bias_count = static_cast<int>(this->Bias.size());
  options.mask = this->Mask.c_str();
  options.scaling = this->Scaling.c_str();
  options.all_steps = this->Statistics == STATISTICS_ALL_STEPS ? &this->AllSteps : nullptr;
  return options;
}

int vtkStackChannels::GetWantedStep(vtkInformation* input)
{
  const ften_stack_options options = this->GetScalingOptions();
  return ften_stack_wanted_step(&options, input->Length(Pipeline::TIME_STEPS()));
}

int vtkStackChannels::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* input = inputVector[0]->GetInformationObject(0);
  const int step = this->GetWantedStep(input);
  const bool isAsked = outputVector->GetInformationObject(0)->Has(Pipeline::UPDATE_TIME_STEP());
  if (step >= 0 || (this->AllSteps && !isAsked))
  {
    input->Set(Pipeline::UPDATE_TIME_STEP(), input->Get(Pipeline::TIME_STEPS(), std::max(step, 0)));
  }
  return this->Superclass::RequestUpdateExtent(request, inputVector, outputVector);
}

int vtkStackChannels::RequestData(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  const bool onlyMeasures = this->GetWantedStep(inputVector[0]->GetInformationObject(0)) >= 0;
  const int result = this->Superclass::RequestData(request, inputVector, outputVector);
  request->Remove(Pipeline::CONTINUE_EXECUTING());
  if (onlyMeasures && this->AllSteps)
  {
    request->Set(Pipeline::CONTINUE_EXECUTING(), 1);
  }
  return result;
}

int vtkStackChannels::Execute(Execution& execution)
{
  const Texts arrays(this->Arrays);
  const Texts unscaled(this->Unscaled);
  const ften_dtype types[] = { FTEN_NO_DTYPE, FTEN_FLOAT32, FTEN_FLOAT64 };
  ften_stack_options options = this->GetScalingOptions();
  options.arrays = { arrays.data(), arrays.Count(), AssociationChoice(this->AttributeType) };
  options.result_name = this->ResultArrayName.c_str();
  options.dtype = types[this->ElementType];
  options.unscaled = unscaled.data();
  options.unscaled_count = unscaled.Count();
  options.json = &JSONCodec;
  execution.Data.timeline.step_times = execution.InputInformation->Get(Pipeline::TIME_STEPS());
  execution.Data.timeline.step_count = execution.InputInformation->Length(Pipeline::TIME_STEPS());
  const ften_status status = ften_dataset_stack(
    &execution.Data, &options, &execution.Options, &execution.Report, &execution.Error);
  if (status != FTEN_OK)
  {
    this->ForgetStatistics();
  }
  return status;
}

void vtkStackChannels::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  const auto printList = [&](const char* name, const auto& list)
  {
    os << indent << name << ":";
    for (const auto& entry : list)
    {
      os << " " << entry;
    }
    os << "\n";
  };
  printList("Arrays", this->Arrays);
  os << indent << "ResultArrayName: " << this->ResultArrayName << "\n"
     << indent << "ElementType: " << this->ElementType << "\n"
     << indent << "Normalize: " << this->Normalize << "\n";
  printList("Scale", this->Scale);
  printList("Bias", this->Bias);
  printList("Unscaled", this->Unscaled);
  os << indent << "Statistics: " << this->Statistics << "\n"
     << indent << "Mask: " << this->Mask << "\n"
     << indent << "Scaling: " << this->Scaling << "\n";
}
