#include "Blocks.h"

#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkSmartPointer.h>
#include <vtkUniformGrid.h>
#include <vtkUniformGridAMR.h>
#include <vtkVersionMacros.h>

namespace fieldtensor
{
namespace
{

// A hash of the path from the root. Flat indices would not do: ranks may hold different numbers of
// partitions.
uint64_t ChildGroup(uint64_t group, unsigned child)
{
  group = (group + child + 1) * 0x9E3779B97F4A7C15U;
  return group ^ (group >> 29U);
}

auto BlocksOfLevel(vtkUniformGridAMR* amr, unsigned level)
{
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0) // a block need not be a vtkUniformGrid
  std::vector<vtkCartesianGrid*> blocks;
  for (unsigned i = 0; i < amr->GetNumberOfBlocks(level); ++i)
  {
    blocks.push_back(amr->GetDataSetAsCartesianGrid(level, i));
  }
#else
  std::vector<vtkUniformGrid*> blocks;
  for (unsigned i = 0; i < amr->GetNumberOfDataSets(level); ++i)
  {
    blocks.push_back(amr->GetDataSet(level, i));
  }
#endif
  return blocks;
}

template <typename Tree>
vtkInformation* MetaDataOf(Tree* tree, unsigned child)
{
  return tree->HasMetaData(child) ? tree->GetMetaData(child) : nullptr;
}

struct Copier
{
  Blocks& Found;
  ften_dataset_piece Place = {};

  template <typename T>
  vtkSmartPointer<T> Clone(T* input)
  {
    if (!input)
    {
      return nullptr;
    }
    auto output = vtk::TakeSmartPointer(input->NewInstance());
    this->Copy(input, output);
    return output;
  }

  // The child is a block of its own, even if this rank has none of it, or a tree of blocks.
  template <typename T>
  vtkSmartPointer<T> CloneChild(T* input, unsigned child, vtkInformation* metaData = nullptr)
  {
    const uint64_t group = this->Place.group;
    this->Place.group = ChildGroup(group, child);
    this->Place.block_name = metaData ? metaData->Get(vtkCompositeDataSet::NAME()) : nullptr;
    vtkSmartPointer<T> output = this->Clone(input);
    this->Place.group = group;
    this->Place.block +=
      !input || !input->IsA("vtkDataObjectTree") || input->IsA("vtkPartitionedDataSet");
    return output;
  }

  void CopyAMR(vtkUniformGridAMR* input, vtkUniformGridAMR* output)
  {
    output->Initialize();
    output->CopyStructure(input);
    output->GetFieldData()->ShallowCopy(input->GetFieldData());
    for (unsigned level = 0, child = 0; level < input->GetNumberOfLevels(); ++level)
    {
      this->Place.level = static_cast<int>(level);
      const auto blocks = BlocksOfLevel(input, level);
      for (unsigned i = 0; i < blocks.size(); ++i)
      {
        if (auto block = this->CloneChild(blocks[i], child++))
        {
          output->SetDataSet(level, i, block);
        }
      }
    }
  }

  void Copy(vtkDataObject* input, vtkDataObject* output)
  {
    if (auto* amr = vtkUniformGridAMR::SafeDownCast(input))
    {
      this->CopyAMR(amr, vtkUniformGridAMR::SafeDownCast(output));
      return;
    }
    output->ShallowCopy(input);
    if (auto* dataset = vtkDataSet::SafeDownCast(input))
    {
      this->Found.Pieces.push_back(this->Place);
      this->Found.Inputs.push_back(dataset);
      this->Found.Outputs.push_back(vtkDataSet::SafeDownCast(output));
    }
    else if (auto* partitioned = vtkPartitionedDataSet::SafeDownCast(input))
    {
      for (unsigned i = 0; i < partitioned->GetNumberOfPartitions(); ++i)
      {
        vtkPartitionedDataSet::SafeDownCast(output)->SetPartition(
          i, this->Clone(partitioned->GetPartitionAsDataObject(i)));
      }
    }
    else if (auto* collection = vtkPartitionedDataSetCollection::SafeDownCast(input))
    {
      for (unsigned i = 0; i < collection->GetNumberOfPartitionedDataSets(); ++i)
      {
        vtkPartitionedDataSetCollection::SafeDownCast(output)->SetPartitionedDataSet(
          i, this->CloneChild(collection->GetPartitionedDataSet(i), i, MetaDataOf(collection, i)));
      }
    }
    else if (auto* multiblock = vtkMultiBlockDataSet::SafeDownCast(input))
    {
      for (unsigned i = 0; i < multiblock->GetNumberOfBlocks(); ++i)
      {
        vtkMultiBlockDataSet::SafeDownCast(output)->SetBlock(
          i, this->CloneChild(multiblock->GetBlock(i), i, MetaDataOf(multiblock, i)));
      }
    }
    else
    {
      this->Found.OtherType = input->GetClassName();
    }
  }
};

}

Blocks::Blocks(vtkDataObject* input, vtkDataObject* output)
{
  Copier{ *this }.Copy(input, output);
}

}
