#include "Dataset.h"

#include "Meshes.h"

#include <fieldtensor/gpu.h>

#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkSMPTools.h>
#include <vtkStringArray.h>

#include <cstring>

namespace fieldtensor
{

template <auto Method, typename... Arguments>
ften_status Dataset::Callback(void* self, Arguments... arguments, ften_error* error)
{
  return Guarded(error, [&] { (static_cast<Dataset*>(self)->*Method)(arguments...); });
}

Dataset::Dataset(vtkDataObject* input, vtkDataObject* output)
  : ften_dataset()
  , Input(input)
  , Output(output)
{
  this->host = { this, Callback<&Dataset::LendArray, int, ften_association, int, ften_loan*>,
    Callback<&Dataset::LendPositions, int, ften_loan*>,
    Callback<&Dataset::LendCells, int, ften_cells*>,
    Callback<&Dataset::Crop, int, const ften_extent*>,
    Callback<&Dataset::AddArray, int, ften_association, const ften_array*, ften_device, void**>,
    Callback<&Dataset::SetText, int, const char*, const char*>,
    Callback<&Dataset::ReplaceImage, int, const ften_mesh*> };
  if (Guarded(&this->Failure, [this] { this->Describe(); }) != FTEN_OK)
  {
    this->failure = &this->Failure;
  }
}

void Dataset::Describe()
{
  Blocks& leaves = this->Leaves.emplace(this->Input, this->Output);
  for (size_t i = 0; i < leaves.Pieces.size(); ++i)
  {
    leaves.Pieces[i].mesh = DescribeMesh(leaves.Inputs[i]);
    for (const int association : { FTEN_POINT_DATA, FTEN_CELL_DATA, FTEN_FIELD_DATA })
    {
      leaves.Pieces[i].data[association] =
        this->Descriptions.Describe(leaves.Inputs[i]->GetAttributesAsFieldData(association));
    }
  }
  this->pieces = leaves.Pieces.data();
  this->piece_count = static_cast<int>(leaves.Pieces.size());
  this->other_block_type = leaves.OtherType;
  if (!this->Input->IsA("vtkDataSet"))
  {
    this->kind = this->Input->IsA("vtkUniformGridAMR") ? FTEN_DATASET_AMR : FTEN_DATASET_COMPOSITE;
    this->field_data = this->Descriptions.Describe(this->Input->GetFieldData());
  }
  // The sequential back end always says 1, which is nobody's wish.
  if (std::strcmp(vtkSMPTools::GetBackend(), "Sequential") != 0)
  {
    this->thread_limit = vtkSMPTools::GetEstimatedNumberOfThreads();
  }
}

ften_status Dataset::Finish(ften_status status, ften_error* error)
{
  const auto packBits = [this]
  {
    for (const auto& [arrays, bytes] : this->UnpackedBits)
    {
      arrays->AddArray(PackBits(bytes));
    }
  };
  status = status == FTEN_OK ? Guarded(error, packBits) : status;
  const vtkMTimeType outputTime = this->Output->GetMTime();
  for (size_t i = 0; status == FTEN_OK && i < this->Results.size(); ++i)
  {
    const ften_loan loan = IdentityOf(this->Results[i].first, outputTime);
    ften_device_cache_keep(this->DeviceCache, this->Results[i].second, loan.identity, loan.version);
  }
  if (status != FTEN_OK)
  {
    Guarded(&this->Failure, [this] { this->Leaves.emplace(this->Input, this->Output); });
  }
  return status;
}

// Among several pieces, ghost samples get their results on the host afterwards.
void Dataset::KeepResultsIn(ften_device_cache* cache)
{
  this->DeviceCache =
    this->kind == FTEN_DATASET_SINGLE && this->communicator.size < 2 ? cache : nullptr;
}

vtkFieldData* Dataset::OutputArrays(int piece, ften_association association) const
{
  vtkDataObject* holder = piece == FTEN_WHOLE_DATASET ? this->Output : this->Leaves->Outputs[piece];
  return holder->GetAttributesAsFieldData(association);
}

void Dataset::LendArray(int piece, ften_association association, int array, ften_loan* loan)
{
  vtkDataObject* holder = piece == FTEN_WHOLE_DATASET ? this->Input : this->Leaves->Inputs[piece];
  this->Loans.Lend(holder->GetAttributesAsFieldData(association)->GetArray(array),
    holder == this->Input && this->Original ? this->Original : holder, *loan);
}

void Dataset::LendPositions(int piece, ften_loan* loan)
{
  fieldtensor::LendPositions(this->Leaves->Inputs[piece], this->Loans, *loan);
}

void Dataset::LendCells(int piece, ften_cells* cells)
{
  fieldtensor::LendCells(this->Leaves->Inputs[piece], this->Loans, *cells);
}

void Dataset::Crop(int piece, const ften_extent* points)
{
  fieldtensor::Crop(this->Leaves->Outputs[piece], *points);
}

void Dataset::ReplaceImage(int piece, const ften_mesh* image)
{
  fieldtensor::ReplaceImage(this->Leaves->Outputs[piece], *image);
}

bool Dataset::IsKnownToBeNew(vtkFieldData* arrays, const char* name)
{
  if (arrays->GetNumberOfArrays() < 32)
  {
    return false;
  }
  const auto [names, isFirst] = this->NamesInLongLists.try_emplace(arrays);
  for (int i = 0; isFirst && i < arrays->GetNumberOfArrays(); ++i)
  {
    names->second.emplace(arrays->GetArrayName(i) ? arrays->GetArrayName(i) : "");
  }
  return names->second.emplace(name).second;
}

void Dataset::AddArray(
  int piece, ften_association association, const ften_array* array, ften_device, void** data)
{
  const vtkSmartPointer<vtkDataArray> made = NewArray(*array, *data);
  this->Loans.Keep(made); // a later array may take its name before the library has filled it
  vtkFieldData* arrays = this->OutputArrays(piece, association);
  // VTK compares a new array's name with every other, unless it has none yet.
  made->SetName(this->IsKnownToBeNew(arrays, array->name) ? nullptr : array->name);
  Attach(arrays, made, array->roles);
  made->SetName(array->name);
  if (this->DeviceCache && association != FTEN_FIELD_DATA)
  {
    this->Results.emplace_back(made, *data);
    ften_device_cache_expect(this->DeviceCache, *data);
  }
  if (array->vtk_type == VTK_BIT)
  {
    this->UnpackedBits.emplace_back(arrays, made);
  }
}

void Dataset::SetText(int piece, const char* name, const char* text)
{
  vtkFieldData* arrays = this->OutputArrays(piece, FTEN_FIELD_DATA);
  if (!text)
  {
    arrays->RemoveArray(name);
    return;
  }
  const vtkNew<vtkStringArray> array;
  array->SetName(name);
  array->InsertNextValue(text);
  if (const auto names = this->NamesInLongLists.find(arrays); names != this->NamesInLongLists.end())
  {
    names->second.emplace(name);
  }
  arrays->AddArray(array);
}

}
