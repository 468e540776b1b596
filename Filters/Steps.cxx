#include "Steps.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

namespace fieldtensor
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

int NearestStep(vtkInformation* input, double time)
{
  const double* first = input->Get(Pipeline::TIME_STEPS());
  const double* last = first + input->Length(Pipeline::TIME_STEPS()) - 1;
  const double* after = std::lower_bound(first, last, time);
  return static_cast<int>(after - first) - (after > first && time - after[-1] <= *after - time);
}

// A filter downstream that has several inputs may read our source within the same update.
bool MeetsAnotherBranch(vtkInformation* output)
{
  vtkExecutive** consumers = vtkExecutive::CONSUMERS()->GetExecutives(output);
  for (int i = 0; i < vtkExecutive::CONSUMERS()->Length(output); ++i)
  {
    vtkAlgorithm* consumer = consumers[i]->GetAlgorithm();
    if (!consumer || consumer->IsA("vtkDataRepresentation"))
    {
      continue;
    }
    bool meets = consumer->GetTotalNumberOfInputConnections() > 1;
    for (int port = 0; port < consumer->GetNumberOfOutputPorts() && !meets; ++port)
    {
      meets = MeetsAnotherBranch(consumer->GetOutputInformation(port));
    }
    if (meets)
    {
      return true;
    }
  }
  return false;
}

}

void Steps::Request(vtkAlgorithm* filter, vtkInformation* input, vtkInformation* output)
{
  auto* upstream = vtkDemandDrivenPipeline::SafeDownCast(filter->GetInputExecutive());
  const auto number = [&](vtkInformationIntegerKey* key)
  { return static_cast<uint64_t>(input->Get(key)); };
  const std::array<uint64_t, 4> source = { upstream->GetPipelineMTime(),
    reinterpret_cast<uintptr_t>(input), number(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()),
    number(Pipeline::UPDATE_NUMBER_OF_PIECES()) << 32U | number(Pipeline::UPDATE_PIECE_NUMBER()) };
  if (source != this->Source)
  {
    this->Source = source;
    this->Kept.clear();
    this->Arrived = this->Wanted = -1;
    ++this->Identity;
  }
  this->Target = output->Has(Pipeline::UPDATE_TIME_STEP())
    ? NearestStep(input, output->Get(Pipeline::UPDATE_TIME_STEP()))
    : 0;
  this->IsActive = true;
  this->Restores = MeetsAnotherBranch(output);
  // Asking again for what came last costs the source nothing.
  const bool rests = this->Kept.count(this->Target) && this->Arrived >= 0 && !this->Restores;
  const int step = this->Wanted >= 0 ? this->Wanted : rests ? this->Arrived : this->Target;
  input->Set(Pipeline::UPDATE_TIME_STEP(), input->Get(Pipeline::TIME_STEPS(), step));
}

void Steps::Rest()
{
  this->Kept.clear();
  this->Arrived = this->Wanted = -1;
  this->IsActive = this->Restores = false;
}

vtkDataObject* Steps::Receive(vtkInformation* input)
{
  vtkDataObject* data = vtkDataObject::GetData(input);
  if (!this->IsActive)
  {
    return data;
  }
  // Another consumer of the source may have asked it for another time since.
  this->Arrived = NearestStep(input, input->Get(Pipeline::UPDATE_TIME_STEP()));
  Step& step = this->Kept[this->Arrived];
  if (!step.Data)
  {
    step.Data = vtk::TakeSmartPointer(data->NewInstance());
    const Blocks copied(data, step.Data);
    step.Data->GetInformation()->Set(
      vtkDataObject::DATA_TIME_STEP(), input->Get(Pipeline::TIME_STEPS(), this->Arrived));
  }
  const auto target = this->Kept.find(this->Target);
  this->Wanted = target == this->Kept.end() ? this->Target : -1;
  return target == this->Kept.end() ? nullptr : target->second.Data.Get();
}

void Steps::Describe(vtkInformation* input, ften_timeline& timeline)
{
  const double* times = input->Get(Pipeline::TIME_STEPS());
  if (!this->IsActive)
  {
    return;
  }
  timeline = { times[this->Target], times, input->Length(Pipeline::TIME_STEPS()), this->Target,
    this->Identity, this, Lend, Release };
}

bool Steps::GoesOn(ften_status status, int wantedStep)
{
  if (status == FTEN_WANTS_STEP)
  {
    this->Wanted = wantedStep;
  }
  else if (status == FTEN_OK && this->Restores && this->Arrived != this->Target)
  {
    this->Wanted = this->Target;
  }
  else
  {
    Release(this);
  }
  return this->Wanted >= 0;
}

ften_status Steps::Lend(void* self, int number, const ften_dataset** dataset, ften_error* error)
{
  std::map<int, Step>& kept = static_cast<Steps*>(self)->Kept;
  const auto found = kept.find(number);
  *dataset = nullptr;
  if (found == kept.end())
  {
    return FTEN_OK;
  }
  Step& step = found->second;
  step.IsLent = true;
  return Guarded(error,
    [&]
    {
      if (!step.Description)
      {
        step.Unused = vtk::TakeSmartPointer(step.Data->NewInstance());
        step.Description = std::make_unique<Dataset>(step.Data, step.Unused);
      }
      *dataset = step.Description.get();
    });
}

void Steps::Release(void* context)
{
  auto* self = static_cast<Steps*>(context);
  for (auto step = self->Kept.begin(); step != self->Kept.end();)
  {
    const bool stays = step->second.IsLent || step->first == self->Target;
    step->second.IsLent = false;
    step->second.Description.reset();
    step = stays ? std::next(step) : self->Kept.erase(step);
  }
}

}
