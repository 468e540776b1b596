#include "vtkApplyModel.h"

#include "Adapter/Controller.h"
#include "Adapter/JSON.h"
#include "Adapter/Meshes.h"
#include "Choice.h"
#include "Execution.h"

#include <fieldtensor/model.h>

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using namespace fieldtensor;
using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkApplyModel);

void vtkApplyModel::AddArray(const char* name)
{
  this->Arrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkApplyModel::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkApplyModel::AddTileSize(int size)
{
  this->TileSize.push_back(size);
  this->Modified();
}

void vtkApplyModel::ClearTileSize()
{
  this->TileSize.clear();
  this->Modified();
}

void vtkApplyModel::AddHalo(int halo)
{
  this->Halo.push_back(halo);
  this->Modified();
}

void vtkApplyModel::ClearHalo()
{
  this->Halo.clear();
  this->Modified();
}

ften_model_options vtkApplyModel::GetOptions(const Texts& arrays) const
{
  ften_model_options options = {};
  options.path = this->Model.c_str();
  options.arrays = { arrays.data(), arrays.Count(), AssociationChoice(this->AttributeType) };
  options.scaling_path = this->Scaling.c_str();
  options.axes = this->Axes.c_str();
  options.outputs = this->Outputs.c_str();
  options.suffix = this->Suffix.c_str();
  options.tile_sizes = this->TileSize.data();
  options.tile_size_count = static_cast<int>(this->TileSize.size());
  options.halos = this->Halo.data();
  options.halo_count = static_cast<int>(this->Halo.size());
  options.json = &JSONCodec;
  return options;
}

// A fault here leaves the input's grid, and the execution tells of it.
int vtkApplyModel::RequestInformation(
  vtkInformation*, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkInformation* input = inputVector[0]->GetInformationObject(0);
  const Texts arrays(this->Arrays);
  const ften_model_options options = this->GetOptions(arrays);
  ften_dataset ranks = {};
  ranks.communicator = CommunicatorOf(this->Controller);
  bool keepsGrid = true;
  if (input->Has(Pipeline::WHOLE_EXTENT()) && vtkImageData::GetData(input))
  {
    ften_model_keeps_grid(&ranks, &options, &keepsGrid, nullptr);
  }
  if (keepsGrid)
  {
    return 1;
  }

  // The new extent depends on whether the arrays are on points or cells, which only data tells.
  int port = 0;
  vtkAlgorithm* source = this->GetInputAlgorithm(0, 0, port);
  const vtkNew<vtkInformationVector> requests;
  requests->SetNumberOfInformationObjects(source->GetNumberOfOutputPorts());
  vtkInformation* request = requests->GetInformationObject(port);
  request->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks.communicator.rank);
  request->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), std::max(ranks.communicator.size, 1));
  source->Update(port, requests);

  vtkImageData* piece = vtkImageData::GetData(input);
  const auto copy = vtk::TakeSmartPointer(piece->NewInstance());
  Dataset data(piece, copy);
  data.communicator = ranks.communicator;
  ften_mesh image = DescribeMesh(piece);
  std::copy_n(input->Get(Pipeline::WHOLE_EXTENT()), 6, image.extent.bounds);
  if (ften_model_answer_image(&data, &options, &image, nullptr) == FTEN_OK)
  {
    int extent[6];
    std::copy_n(image.extent.bounds, 6, extent);
    vtkInformation* output = outputVector->GetInformationObject(0);
    output->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
    output->Set(vtkDataObject::ORIGIN(), image.origin, 3);
    output->Set(vtkDataObject::SPACING(), image.spacing, 3);
  }
  return 1;
}

int vtkApplyModel::Execute(Execution& execution)
{
  const Texts arrays(this->Arrays);
  const ften_model_options options = this->GetOptions(arrays);
  return ften_dataset_apply_model(
    &execution.Data, &options, &execution.Options, &execution.Report, &execution.Error);
}

void vtkApplyModel::PrintSelf(ostream& os, vtkIndent indent)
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
  os << indent << "Model: " << this->Model << "\n";
  printList("Arrays", this->Arrays);
  os << indent << "Scaling: " << this->Scaling << "\n"
     << indent << "Axes: " << this->Axes << "\n"
     << indent << "Outputs: " << this->Outputs << "\n"
     << indent << "Suffix: " << this->Suffix << "\n";
  printList("TileSize", this->TileSize);
  printList("Halo", this->Halo);
}
