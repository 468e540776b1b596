// The walk over composite data.
#ifndef fieldtensor_Adapter_Blocks_h
#define fieldtensor_Adapter_Blocks_h

#include <fieldtensor/dataset.h>

#include <vector>

class vtkDataObject;
class vtkDataSet;

namespace fieldtensor
{

struct Blocks
{
  // Makes `output` a shallow copy of `input` that shares no dataset object with it.
  Blocks(vtkDataObject* input, vtkDataObject* output);

  // One entry for each dataset of this rank. Of a piece, only its place in the tree is filled.
  std::vector<ften_dataset_piece> Pieces;
  std::vector<vtkDataSet*> Inputs;
  std::vector<vtkDataSet*> Outputs;
  const char* OtherType = nullptr; // of a leaf that is no dataset
};

}

#endif
