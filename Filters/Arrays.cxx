#include "Arrays.h"

#include "Failure.h"

#include <fieldtensor/memory.h>

#include <vtkAOSDataArrayTemplate.h>
#include <vtkBitArray.h>
#include <vtkCallbackCommand.h>
#include <vtkDataSetAttributes.h>
#include <vtkNew.h>
#include <vtkSOADataArrayTemplate.h>

#include <cstring>
#include <type_traits>

namespace fieldtensor
{
namespace
{

template <typename T>
constexpr ften_dtype TypeOf()
{
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? FTEN_FLOAT32 : FTEN_FLOAT64;
  }
  switch (sizeof(T))
  {
    case 1:
      return std::is_signed_v<T> ? FTEN_INT8 : FTEN_UINT8;
    case 2:
      return std::is_signed_v<T> ? FTEN_INT16 : FTEN_UINT16;
    case 4:
      return std::is_signed_v<T> ? FTEN_INT32 : FTEN_UINT32;
    default:
      return std::is_signed_v<T> ? FTEN_INT64 : FTEN_UINT64;
  }
}

ften_dtype TypeOf(int vtkType)
{
  switch (vtkType)
  {
    vtkTemplateMacro(return TypeOf<VTK_TT>());
    case VTK_BIT:
      return FTEN_BOOL;
    default:
      return FTEN_NO_DTYPE;
  }
}

int VTKType(ften_dtype dtype)
{
  for (int type : { VTK_FLOAT, VTK_DOUBLE, VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT,
         VTK_UNSIGNED_SHORT, VTK_INT, VTK_UNSIGNED_INT, VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG })
  {
    if (TypeOf(type) == (dtype == FTEN_BOOL ? FTEN_UINT8 : dtype))
    {
      return type;
    }
  }
  throw Failure(std::string("VTK has no arrays of ") + ften_dtype_name(dtype), FTEN_BAD_TYPE);
}

// A planar array may hold interleaved data for a while, and tells so only by an error.
template <typename T>
bool HoldsPlanes(vtkSOADataArrayTemplate<T>* array)
{
  vtkNew<vtkCallbackCommand> ignore;
  const unsigned long tag = array->AddObserver(vtkCommand::ErrorEvent, ignore);
  const bool planes = array->GetComponentArrayPointer(0) != nullptr;
  array->RemoveObserver(tag);
  return planes;
}

// Points the views at the array's own memory; false if it has none that views can describe.
template <typename T>
bool ViewInPlace(vtkDataArray* array, std::vector<ften_view>& views)
{
  auto* interleaved = vtkAOSDataArrayTemplate<T>::FastDownCast(array);
  auto* planar = vtkSOADataArrayTemplate<T>::FastDownCast(array);
  if (!interleaved && !planar)
  {
    return false;
  }
  const int count = array->GetNumberOfComponents();
  const bool planes = planar && HoldsPlanes(planar);
  T* first = planes ? nullptr : static_cast<T*>(array->GetVoidPointer(0)); // interleaved: no copy
  for (int c = 0; c < count; ++c)
  {
    views[c].data = planes ? planar->GetComponentArrayPointer(c) : first + c;
    views[c].shape.strides[0] = planes ? 1 : count;
  }
  return true;
}

bool ViewInPlace(vtkDataArray* array, std::vector<ften_view>& views)
{
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return ViewInPlace<VTK_TT>(array, views));
    default:
      return false;
  }
}

// Goes through variants for 64-bit integers, which a double would round.
template <typename T>
void CopyValues(vtkDataArray* from, T* to)
{
  const int components = from->GetNumberOfComponents();
  const vtkIdType tuples = from->GetNumberOfTuples();
  std::vector<double> tuple(components);
  for (vtkIdType i = 0; i < tuples; ++i)
  {
    from->GetTuple(i, tuple.data());
    for (int c = 0; c < components; ++c, ++to)
    {
      if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
      {
        const vtkVariant value = from->GetVariantValue(i * components + c);
        *to = static_cast<T>(std::is_signed_v<T> ? value.ToTypeInt64() : value.ToTypeUInt64());
      }
      else
      {
        *to = static_cast<T>(tuple[c]);
      }
    }
  }
}

vtkSmartPointer<vtkDataArray> InterleavedCopy(vtkDataArray* array)
{
  const NewArray copy(
    nullptr, ElementType(array), array->GetNumberOfComponents(), array->GetNumberOfTuples());
  if (auto* bits = vtkBitArray::SafeDownCast(array))
  {
    const unsigned char* packed = bits->GetPointer(0);
    const vtkIdType count = copy.Array->GetNumberOfValues();
    for (vtkIdType i = 0; i < count; ++i)
    {
      static_cast<unsigned char*>(copy.Data)[i] = (packed[i / 8] >> (7 - i % 8)) & 1;
    }
    return copy.Array;
  }
  switch (copy.Array->GetDataType())
  {
    vtkTemplateMacro(CopyValues(array, static_cast<VTK_TT*>(copy.Data)));
  }
  return copy.Array;
}

template <typename T>
void HandOver(vtkDataArray* array, T* data, int64_t count)
{
  auto* typed = vtkAOSDataArrayTemplate<T>::FastDownCast(array);
  typed->SetArray(data, count, 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  typed->SetArrayFreeFunction(ften_host_free);
}

}

ften_dtype ElementType(vtkAbstractArray* array)
{
  return vtkDataArray::SafeDownCast(array) ? TypeOf(array->GetDataType()) : FTEN_NO_DTYPE;
}

BorrowedArray::BorrowedArray(vtkDataArray* array, int64_t& bytesCopied)
  : Array(array)
{
  ften_view view = {};
  view.dtype = ElementType(array);
  view.shape.rank = 1;
  view.shape.extents[0] = array->GetNumberOfTuples();
  view.shape.strides[0] = 1;
  this->Components.assign(array->GetNumberOfComponents(), view);
  if (array->GetNumberOfTuples() > 0 && !ViewInPlace(array, this->Components))
  {
    this->Copy = InterleavedCopy(array);
    ViewInPlace(this->Copy, this->Components);
    bytesCopied += this->Copy->GetNumberOfValues() * this->Copy->GetDataTypeSize();
  }
}

void BorrowedArray::ReadAs(ften_dtype dtype)
{
  for (ften_view& view : this->Components)
  {
    view.dtype = dtype;
  }
}

ften_field BorrowedArray::GetField(vtkObject* owner) const
{
  if (!owner)
  {
    return { this->Components.data(), 0, {} };
  }
  // Modification times are unique in a process, so a new array at an old address differs too.
  return { this->Components.data(), reinterpret_cast<uintptr_t>(this->Array.Get()),
    { this->Array->GetMTime(), owner->GetMTime() } };
}

NewArray::NewArray(const char* name, ften_dtype dtype, int components, int64_t tuples,
  const char* const* componentNames)
  : NewArray(name, VTKType(dtype), components, tuples, componentNames)
{
}

NewArray::NewArray(
  const char* name, int vtkType, int components, int64_t tuples, const char* const* componentNames)
{
  if (TypeOf(vtkType) == FTEN_NO_DTYPE || vtkType == VTK_BIT)
  {
    throw Failure("cannot write arrays of VTK type " + std::to_string(vtkType), FTEN_BAD_TYPE);
  }
  this->Array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkType));
  this->Array->SetName(name);
  this->Array->SetNumberOfComponents(components);
  for (int c = 0; componentNames && c < components; ++c)
  {
    this->Array->SetComponentName(c, componentNames[c]);
  }
  Call(ften_host_allocate, tuples, ften_dtype_size(TypeOf(vtkType)) * components, &this->Data);
  switch (vtkType)
  {
    vtkTemplateMacro(HandOver(this->Array, static_cast<VTK_TT*>(this->Data), tuples * components));
  }
}

void Attach(vtkDataSetAttributes* attributes, vtkDataArray* array, bool activate)
{
  const char* name = array->GetName();
  if (std::strcmp(name, vtkDataSetAttributes::GhostArrayName()) == 0)
  {
    throw Failure(std::string("VTK keeps the name \"") + name + "\" for its ghost flags");
  }
  // VTK would leave the new array in the old one's roles even where it does not fit them.
  vtkAbstractArray* old = attributes->GetAbstractArray(name);
  for (int role = 0; old && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    const bool fits = old->GetNumberOfComponents() == array->GetNumberOfComponents() &&
      (role < vtkDataSetAttributes::GLOBALIDS || old->GetDataType() == array->GetDataType());
    if (!fits && attributes->GetAbstractAttribute(role) == old)
    {
      attributes->SetActiveAttribute(-1, role);
    }
  }
  const int index = attributes->AddArray(array);
  // Slice keeps only the first component of an image's active scalars.
  const int components = array->GetNumberOfComponents();
  if (activate && (components == 1 || components == 3))
  {
    attributes->SetActiveAttribute(
      index, components == 3 ? vtkDataSetAttributes::VECTORS : vtkDataSetAttributes::SCALARS);
  }
}

}
