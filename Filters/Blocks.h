// The walk over composite data.
#ifndef fieldtensor_Blocks_h
#define fieldtensor_Blocks_h

#include <cstdint>
#include <vector>

class vtkDataObject;
class vtkDataSet;

namespace fieldtensor
{

struct Block
{
  vtkDataSet* Input;
  vtkDataSet* Output; // a shallow copy of Input, already in its place in the filter's output
  uint64_t Group;     // equal, on every rank, for the partitions of one dataset
  int Level;          // in AMR; -1 elsewhere
};

// Makes `output` a shallow copy of `input` that shares no dataset object with it, and lists this
// rank's datasets. Leaves that are not datasets pass through unlisted.
std::vector<Block> CopyBlocks(vtkDataObject* input, vtkDataObject* output);

// The six bounds of a dataset whose points fill a box of indices; null for any other.
const int* StructuredExtent(vtkDataSet* dataset);

}

#endif
