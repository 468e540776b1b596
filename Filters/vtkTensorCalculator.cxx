#include "vtkTensorCalculator.h"

#include "Binding.h"
#include "Calculation.h"
#include "Execution.h"
#include "Failure.h"
#include "Halo.h"
#include "Programs.h"

#include <fieldtensor/language.h>

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <string_view>

namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

static_assert(int{ vtkTensorCalculator::ENGINE_COMPILED } == FTEN_ENGINE_COMPILED);
static_assert(int{ vtkTensorCalculator::BORDER_PERIODIC } == FTEN_BORDER_PERIODIC);
static_assert(int{ vtkTensorCalculator::BORDER_ZERO } == FTEN_BORDER_ZERO);

ften_compile_options CompileOptions(vtkTensorCalculator* self)
{
  const ften_dtype precisions[] = { FTEN_NO_DTYPE, FTEN_FLOAT32, FTEN_FLOAT64 };
  return { *self->GetResultArrayName() ? self->GetResultArrayName() : "Result",
    precisions[self->GetPrecision()],
    { static_cast<ften_border>(self->GetBorderX()), static_cast<ften_border>(self->GetBorderY()),
      static_cast<ften_border>(self->GetBorderZ()) },
    self->GetReplaceInvalidResults(), self->GetReplacementValue() };
}

template <typename Test>
bool HasToken(const std::string& text, Test test)
{
  for (ften_span span = {}; ften_text_next_span(text.c_str(), &span);)
  {
    if (span.kind != FTEN_SPAN_COMMENT && test(std::string_view(&text[span.start], span.length)))
    {
      return true;
    }
  }
  return false;
}

bool NamesTime(const std::string& text)
{
  return HasToken(
    text, [](std::string_view token) { return token == "time" || token == "\"time\""; });
}

bool IsTemporal(vtkInformation* information)
{
  return information->Has(Pipeline::TIME_STEPS()) || information->Has(Pipeline::TIME_RANGE());
}

// The time of the input's step if it has steps, or else the time that is asked for.
double TimeOf(const fieldtensor::Execution& execution)
{
  vtkInformation* data = execution.Input->GetInformation();
  const bool isAsked = execution.OutputInformation->Has(Pipeline::UPDATE_TIME_STEP());
  if (data->Has(vtkDataObject::DATA_TIME_STEP()) &&
    (!isAsked || IsTemporal(execution.InputInformation)))
  {
    return data->Get(vtkDataObject::DATA_TIME_STEP());
  }
  return isAsked ? execution.OutputInformation->Get(Pipeline::UPDATE_TIME_STEP()) : 0;
}

}

struct vtkTensorCalculator::vtkCaches
{
  fieldtensor::Programs Programs;
  std::unique_ptr<ften_device_cache, decltype(&ften_device_cache_free)> DeviceInputs{ nullptr,
    ften_device_cache_free };
};

vtkStandardNewMacro(vtkTensorCalculator);

vtkTensorCalculator::vtkTensorCalculator()
  : Caches(std::make_unique<vtkCaches>())
{
}

vtkTensorCalculator::~vtkTensorCalculator() = default;

// The pipeline executes again for a new time only where there is a time range.
int vtkTensorCalculator::RequestInformation(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  if (!IsTemporal(inputVector[0]->GetInformationObject(0)) && NamesTime(this->Program))
  {
    const double always[2] = { VTK_DOUBLE_MIN, VTK_DOUBLE_MAX };
    outputVector->GetInformationObject(0)->Set(Pipeline::TIME_RANGE(), always, 2);
  }
  return 1;
}

int vtkTensorCalculator::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  fieldtensor::RequestHalo(this->Program, CompileOptions(this).borders,
    this->GetController() ? this->GetController()->GetNumberOfProcesses() : 1,
    inputVector[0]->GetInformationObject(0), outputVector->GetInformationObject(0));
  return this->Superclass::RequestUpdateExtent(request, inputVector, outputVector);
}

void vtkTensorCalculator::Execute(fieldtensor::Execution& execution)
{
  this->GeneratedCode.clear();
  if (!HasToken(this->Program, [](std::string_view) { return true; }))
  {
    return;
  }
  const ften_compile_options options = CompileOptions(this);
  auto& deviceInputs = this->Caches->DeviceInputs;
  execution.Ranks.Together(
    [&]
    {
      this->Caches->Programs.Select(this->Program, options);
      if (execution.Blocks.empty())
      {
        int64_t halo[3]; // with nothing to compile against, this still finds a syntax error
        fieldtensor::Call(ften_text_halo, this->Program.c_str(), options.borders, halo);
      }
      if (this->KeepOnDevice != static_cast<bool>(deviceInputs))
      {
        ften_device_cache* cache = nullptr;
        if (this->KeepOnDevice)
        {
          fieldtensor::Call(ften_device_cache_create, 0, &cache);
        }
        deviceInputs.reset(cache);
      }
    });
  execution.Options.cpu_engine = static_cast<ften_engine>(this->CPUEngine);
  execution.Options.device_cache = deviceInputs.get();

  const double time = TimeOf(execution);
  const fieldtensor::Binding binding(execution, this->Caches->Programs, this->AttributeType);
  fieldtensor::Calculate(execution, binding, time);
  if (execution.Input->IsA("vtkUniformGridAMR") && binding.Association == vtkDataObject::POINT &&
    HasToken(this->Program, [](std::string_view token) { return token == "integrate"; }))
  {
    execution.Result.Warn(
      "on AMR, integrate of point data is off where blocks meet; use cell data");
  }

  // A time copied from a static input could pass for the one asked next.
  if (!IsTemporal(execution.InputInformation) && IsTemporal(execution.OutputInformation))
  {
    execution.Output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
  }
  for (const std::string& source : execution.Sources)
  {
    this->GeneratedCode += (this->GeneratedCode.empty() ? "" : "\n") + source;
  }
}

void vtkTensorCalculator::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Program: " << this->Program << "\n"
     << indent << "ResultArrayName: " << this->ResultArrayName << "\n"
     << indent << "CPUEngine: " << this->CPUEngine << "\n"
     << indent << "Precision: " << this->Precision << "\n"
     << indent << "Borders: " << this->BorderX << " " << this->BorderY << " " << this->BorderZ
     << "\n"
     << indent << "ReplaceInvalidResults: " << this->ReplaceInvalidResults << "\n"
     << indent << "ReplacementValue: " << this->ReplacementValue << "\n"
     << indent << "KeepOnDevice: " << this->KeepOnDevice << "\n";
}
