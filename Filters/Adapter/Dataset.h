// A VTK data object as the library's dataset, with this class as its host.
#ifndef fieldtensor_Adapter_Dataset_h
#define fieldtensor_Adapter_Dataset_h

#include "Arrays.h"
#include "Blocks.h"

#include <optional>

namespace fieldtensor
{

class Dataset : public ften_dataset
{
public:
  // `output` becomes a shallow copy of `input`, and gets what the library adds. Nothing is thrown:
  // the library tells of a failure here.
  Dataset(vtkDataObject* input, vtkDataObject* output);
  Dataset(const Dataset&) = delete; // the description points into it
  void operator=(const Dataset&) = delete;

  // Call it with the outcome of the library's call. After a failure the output is the input again.
  ften_status Finish(ften_status status, ften_error* error);

private:
  template <auto Method, typename... Arguments>
  static ften_status Callback(void* self, Arguments... arguments, ften_error* error);

  void Describe();
  vtkFieldData* OutputArrays(int piece, ften_association association) const;
  void LendArray(int piece, ften_association association, int array, ften_loan* loan);
  void LendPositions(int piece, ften_loan* loan);
  void LendCells(int piece, ften_cells* cells);
  void Crop(int piece, const ften_extent* points);
  void AddArray(
    int piece, ften_association association, const ften_array* array, ften_device, void** data);
  void SetText(int piece, const char* name, const char* text);

  vtkDataObject* Input;
  vtkDataObject* Output;
  std::optional<Blocks> Leaves;
  ArrayDescriptions Descriptions;
  Lender Loans;
  std::vector<std::pair<vtkFieldData*, vtkDataArray*>> UnpackedBits;
  ften_error Failure = {};
};

}

#endif
