// The adapter between VTK's arrays and the C library's views.
#ifndef fieldtensor_Arrays_h
#define fieldtensor_Arrays_h

#include <fieldtensor/run.h>

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <vector>

class vtkDataSetAttributes;

namespace fieldtensor
{

// FTEN_BOOL for bits; FTEN_NO_DTYPE for what is not numeric.
ften_dtype ElementType(vtkAbstractArray* array);

// One rank-1 view per component. Interleaved and planar arrays are read in place, any other through
// a copy. Keep it only during an execution: others may rearrange a planar array.
class BorrowedArray
{
public:
  // Adds the size of a copy to `bytesCopied`.
  BorrowedArray(vtkDataArray* array, int64_t& bytesCopied);

  const std::vector<ften_view>& GetComponents() const { return this->Components; }

  int64_t GetTupleBytes() const
  {
    return static_cast<int64_t>(
      this->Components.size() * ften_dtype_size(this->Components[0].dtype));
  }

  // Takes the elements for another type of the same size.
  void ReadAs(ften_dtype dtype);

  // A device cache may keep the field until the array or `owner`, its dataset, is modified. With a
  // null owner it never does.
  ften_field GetField(vtkObject* owner) const;

private:
  vtkSmartPointer<vtkDataArray> Array;
  vtkSmartPointer<vtkDataArray> Copy;
  std::vector<ften_view> Components;
};

// An interleaved array on untouched memory from ften_host_allocate, to be written through `Data`.
struct NewArray
{
  // `componentNames` is null, or has `components` entries of which any may be null.
  NewArray(const char* name, ften_dtype dtype, int components, int64_t tuples,
    const char* const* componentNames = nullptr);

  // The same for one of VTK's types, such as VTK_ID_TYPE, that has whole bytes.
  NewArray(const char* name, int vtkType, int components, int64_t tuples,
    const char* const* componentNames = nullptr);

  vtkSmartPointer<vtkDataArray> Array;
  void* Data = nullptr;
};

// Adds the array, in place of any of its name. If `activate`, it becomes the active scalars (one
// component) or vectors (three).
void Attach(vtkDataSetAttributes* attributes, vtkDataArray* array, bool activate);

}

#endif
