#include "vtkTensorCalculator.h"

#include "Execution.h"

#include <fieldtensor/calculation.h>
#include <fieldtensor/gpu.h>

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

static_assert(int{ vtkTensorCalculator::ENGINE_COMPILED } == FTEN_ENGINE_COMPILED);
static_assert(int{ vtkTensorCalculator::BORDER_REFLECT } == FTEN_BORDER_REFLECT);

ften_calculation CalculationOf(vtkTensorCalculator* self)
{
  const ften_dtype precisions[] = { FTEN_NO_DTYPE, FTEN_FLOAT32, FTEN_FLOAT64 };
  ften_calculation calculation = {};
  calculation.program = self->GetProgram();
  calculation.association = static_cast<ften_association_choice>(self->GetAttributeType() + 1);
  calculation.ignore_patches = !self->GetUseBoundaryPatches();
  ften_compile_options& options = calculation.options;
  options.result_name = *self->GetResultArrayName() ? self->GetResultArrayName() : nullptr;
  options.precision = precisions[self->GetPrecision()];
  options.borders[0] = static_cast<ften_border>(self->GetBorderX());
  options.borders[1] = static_cast<ften_border>(self->GetBorderY());
  options.borders[2] = static_cast<ften_border>(self->GetBorderZ());
  options.derivative_order = self->GetDerivativeOrder();
  options.replace_invalid = self->GetReplaceInvalidResults();
  options.replacement = self->GetReplacementValue();
  return calculation;
}

ften_needs NeedsOf(vtkTensorCalculator* self, const ften_demand& demand = {})
{
  const ften_calculation calculation = CalculationOf(self);
  return ften_calculation_needs(&calculation, &demand,
    self->GetController() ? self->GetController()->GetNumberOfProcesses() : 1);
}

}

vtkStandardNewMacro(vtkTensorCalculator);

vtkTensorCalculator::vtkTensorCalculator() = default;

vtkTensorCalculator::~vtkTensorCalculator()
{
  ften_session_free(this->Session);
}

// The pipeline executes again for a new time only where there is a time range. It does not hold
// requests to that range, so one without length will do, and widens nobody's animation.
int vtkTensorCalculator::RequestInformation(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  if (!fieldtensor::IsTemporal(inputVector[0]->GetInformationObject(0)) && NeedsOf(this).reads_time)
  {
    const double instant[2] = { 0, 0 };
    outputVector->GetInformationObject(0)->Set(Pipeline::TIME_RANGE(), instant, 2);
  }
  return 1;
}

int vtkTensorCalculator::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* inputInformation = inputVector[0]->GetInformationObject(0);
  vtkDataObject* input = vtkDataObject::GetData(inputInformation);
  ften_extent whole;
  const ften_demand demand =
    fieldtensor::DemandOf(inputInformation, outputVector->GetInformationObject(0), whole);
  // The library makes the ghost cells of an unstructured mesh itself.
  const bool hasLayers =
    input && (input->GetExtentType() == VTK_3D_EXTENT || input->IsA("vtkCompositeDataSet"));
  inputInformation->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(),
    hasLayers ? NeedsOf(this, demand).ghost_layers : demand.ghost_layers);
  return this->Superclass::RequestUpdateExtent(request, inputVector, outputVector);
}

bool vtkTensorCalculator::ReadsOtherSteps()
{
  return NeedsOf(this).reads_other_steps;
}

int vtkTensorCalculator::Calculate(
  ften_session* session, const ften_calculation& calculation, fieldtensor::Execution& execution)
{
  return ften_dataset_calculate(session, &execution.Data, &calculation, &execution.Options,
    &execution.Report, &execution.Error);
}

int vtkTensorCalculator::Execute(fieldtensor::Execution& execution)
{
  this->GeneratedCode.clear();
  if (NeedsOf(this).is_empty)
  {
    return FTEN_OK;
  }
  if (!this->Session)
  {
    ften_session_create(&this->Session, nullptr); // without one, nothing is kept
  }
  execution.Options.cpu_engine = static_cast<ften_engine>(this->CPUEngine);
  execution.Options.device_cache = this->KeepOnDevice ? ften_device_cache_shared() : nullptr;
  execution.Data.KeepResultsIn(execution.Options.device_cache);
  vtkAlgorithm* producer = this->GetInputAlgorithm();
  if (producer->IsA("vtkPVPostFilter") &&
    producer->GetInputAlgorithm()->IsA("vtkTensorCalculator") && !execution.Data.timeline.lend_step)
  {
    execution.Data.Original = producer->GetInputDataObject(0, 0);
  }
  const int status = this->Calculate(this->Session, CalculationOf(this), execution);
  for (const std::string& source : execution.Sources)
  {
    this->GeneratedCode += (this->GeneratedCode.empty() ? "" : "\n") + source;
  }
  return status;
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
     << indent << "DerivativeOrder: " << this->DerivativeOrder << "\n"
     << indent << "UseBoundaryPatches: " << this->UseBoundaryPatches << "\n"
     << indent << "ReplaceInvalidResults: " << this->ReplaceInvalidResults << "\n"
     << indent << "ReplacementValue: " << this->ReplacementValue << "\n"
     << indent << "KeepOnDevice: " << this->KeepOnDevice << "\n";
}
