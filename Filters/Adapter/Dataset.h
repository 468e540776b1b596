// A VTK data object as the library's dataset, with this class as its host.
#ifndef fieldtensor_Adapter_Dataset_h
#define fieldtensor_Adapter_Dataset_h

#include "Arrays.h"
#include "Blocks.h"

#include <cstdio>
#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_set>

namespace fieldtensor
{

// Nothing may be thrown through C.
template <typename Work>
ften_status Guarded(ften_error* error, Work work)
{
  const auto fail = [&](ften_status status, const char* message)
  {
    *error = {};
    std::snprintf(error->message, sizeof error->message, "%s", message);
    return error->status = status;
  };
  try
  {
    work();
    return FTEN_OK;
  }
  catch (const std::bad_alloc&)
  {
    return fail(FTEN_NO_MEMORY, "out of memory");
  }
  catch (const std::exception& exception)
  {
    return fail(FTEN_SYSTEM_FAILED, exception.what());
  }
}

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

  // Lets the next filter find the new arrays on the GPU that computes them.
  void KeepResultsIn(ften_device_cache* cache);

  // Null, or the object whose changes count as those of the input, which is a shallow copy of it.
  vtkObject* Original = nullptr;

private:
  template <auto Method, typename... Arguments>
  static ften_status Callback(void* self, Arguments... arguments, ften_error* error);

  void Describe();
  vtkFieldData* OutputArrays(int piece, ften_association association) const;
  bool IsKnownToBeNew(vtkFieldData* arrays, const char* name);
  void LendArray(int piece, ften_association association, int array, ften_loan* loan);
  void LendPositions(int piece, ften_loan* loan);
  void LendCells(int piece, ften_cells* cells);
  void Crop(int piece, const ften_extent* points);
  void ReplaceImage(int piece, const ften_mesh* image);
  void AddArray(
    int piece, ften_association association, const ften_array* array, ften_device, void** data);
  void SetText(int piece, const char* name, const char* text);

  vtkDataObject* Input;
  vtkDataObject* Output;
  std::optional<Blocks> Leaves;
  ArrayDescriptions Descriptions;
  Lender Loans;
  std::vector<std::pair<vtkFieldData*, vtkDataArray*>> UnpackedBits;
  std::vector<std::pair<vtkDataArray*, void*>> Results; // that the GPU may keep
  ften_device_cache* DeviceCache = nullptr;
  std::map<vtkFieldData*, std::unordered_set<std::string>> NamesInLongLists;
  ften_error Failure = {};
};

}

#endif
