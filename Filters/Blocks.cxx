#include "Blocks.h"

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

struct Copier
{
  std::vector<Block> Blocks;

  template <typename T>
  vtkSmartPointer<T> Clone(T* input, uint64_t group, int level = -1)
  {
    if (!input)
    {
      return nullptr;
    }
    auto output = vtk::TakeSmartPointer(input->NewInstance());
    this->Copy(input, output, group, level);
    return output;
  }

  void CopyAMR(vtkUniformGridAMR* input, vtkUniformGridAMR* output, uint64_t group)
  {
    output->Initialize();
    output->CopyStructure(input);
    output->GetFieldData()->ShallowCopy(input->GetFieldData());
    const unsigned levels = input->GetNumberOfLevels();
    for (unsigned level = 0; level < levels; ++level)
    {
      const auto blocks = BlocksOfLevel(input, level);
      for (unsigned i = 0; i < blocks.size(); ++i)
      {
        if (auto block = this->Clone(
              blocks[i], ChildGroup(ChildGroup(group, level), i), static_cast<int>(level)))
        {
          output->SetDataSet(level, i, block);
        }
      }
    }
  }

  void Copy(vtkDataObject* input, vtkDataObject* output, uint64_t group, int level)
  {
    if (auto* amr = vtkUniformGridAMR::SafeDownCast(input))
    {
      this->CopyAMR(amr, vtkUniformGridAMR::SafeDownCast(output), group);
      return;
    }
    output->ShallowCopy(input);
    if (auto* dataset = vtkDataSet::SafeDownCast(input))
    {
      this->Blocks.push_back({ dataset, vtkDataSet::SafeDownCast(output), group, level });
    }
    else if (auto* partitioned = vtkPartitionedDataSet::SafeDownCast(input))
    {
      for (unsigned i = 0; i < partitioned->GetNumberOfPartitions(); ++i)
      {
        vtkPartitionedDataSet::SafeDownCast(output)->SetPartition(
          i, this->Clone(partitioned->GetPartitionAsDataObject(i), group));
      }
    }
    else if (auto* collection = vtkPartitionedDataSetCollection::SafeDownCast(input))
    {
      for (unsigned i = 0; i < collection->GetNumberOfPartitionedDataSets(); ++i)
      {
        vtkPartitionedDataSetCollection::SafeDownCast(output)->SetPartitionedDataSet(
          i, this->Clone(collection->GetPartitionedDataSet(i), ChildGroup(group, i)));
      }
    }
    else if (auto* multiblock = vtkMultiBlockDataSet::SafeDownCast(input))
    {
      for (unsigned i = 0; i < multiblock->GetNumberOfBlocks(); ++i)
      {
        vtkMultiBlockDataSet::SafeDownCast(output)->SetBlock(
          i, this->Clone(multiblock->GetBlock(i), ChildGroup(group, i)));
      }
    }
  }
};

}

std::vector<Block> CopyBlocks(vtkDataObject* input, vtkDataObject* output)
{
  Copier copier;
  copier.Copy(input, output, 0, -1);
  return std::move(copier.Blocks);
}

const int* StructuredExtent(vtkDataSet* dataset)
{
  vtkInformation* information = dataset->GetInformation();
  // An explicit structured grid has an extent too, but its points do not follow it.
  return information->Has(vtkDataObject::DATA_EXTENT()) &&
      !dataset->IsA("vtkExplicitStructuredGrid")
    ? information->Get(vtkDataObject::DATA_EXTENT())
    : nullptr;
}

}
