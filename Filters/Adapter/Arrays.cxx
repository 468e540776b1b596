#include "Arrays.h"

#include <fieldtensor/memory.h>

#include <vtkAOSDataArrayTemplate.h>
#include <vtkBitArray.h>
#include <vtkCallbackCommand.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkSMPTools.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStringArray.h>

#if __has_include(<vtkAffineArray.h>)
#include <vtkAffineArray.h>
#include <vtkConstantArray.h>
#define FIELDTENSOR_HAS_IMPLICIT_ARRAYS
#endif

#include <stdexcept>
#include <type_traits>

namespace fieldtensor
{
namespace
{

static_assert(FTEN_ROLE_GLOBAL_IDS == 1 << vtkDataSetAttributes::GLOBALIDS);
static_assert(FTEN_ROLE_CELL_DEGREES == 1 << vtkDataSetAttributes::HIGHERORDERDEGREES);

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

int VTKType(const ften_array& array)
{
  const ften_dtype dtype = array.dtype == FTEN_BOOL ? FTEN_UINT8 : array.dtype;
  for (const int type :
    { array.vtk_type, VTK_FLOAT, VTK_DOUBLE, VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT,
      VTK_UNSIGNED_SHORT, VTK_INT, VTK_UNSIGNED_INT, VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG })
  {
    if (TypeOf(type) == dtype && dtype != FTEN_NO_DTYPE)
    {
      return type;
    }
  }
  throw std::invalid_argument(std::string("VTK has no arrays of ") + ften_dtype_name(dtype));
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
bool ViewInPlace(vtkDataArray* array, ften_view* views)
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

bool ViewInPlace(vtkDataArray* array, ften_view* views)
{
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return ViewInPlace<VTK_TT>(array, views));
    default:
      return false;
  }
}

// With the array's exact class known, no value needs a virtual call.
template <typename Array, typename T>
bool CopyIfA(vtkDataArray* from, vtkIdType first, vtkIdType end, T* to)
{
  const auto* typed = Array::SafeDownCast(from);
  const int components = from->GetNumberOfComponents();
  for (vtkIdType i = first * components; typed && i < end * components; ++i)
  {
    to[i] = typed->GetValue(i);
  }
  return typed;
}

template <typename T>
void CopyTuples(vtkDataArray* from, vtkIdType first, vtkIdType end, T* to)
{
#ifdef FIELDTENSOR_HAS_IMPLICIT_ARRAYS
  if (CopyIfA<vtkConstantArray<T>>(from, first, end, to) ||
    CopyIfA<vtkAffineArray<T>>(from, first, end, to))
  {
    return;
  }
#endif
  const int components = from->GetNumberOfComponents();
  std::vector<double> tuple(components);
  for (vtkIdType i = first; i < end; ++i)
  {
    from->GetTuple(i, tuple.data());
    for (vtkIdType c = 0, at = i * components; c < components; ++c, ++at)
    {
      if (std::is_floating_point_v<T> || std::abs(tuple[c]) < 0x1p53)
      {
        to[at] = static_cast<T>(tuple[c]);
        continue;
      }
      const vtkVariant exact = from->GetVariantValue(at);
      to[at] = static_cast<T>(std::is_signed_v<T> ? exact.ToTypeInt64() : exact.ToTypeUInt64());
    }
  }
}

void CopyValues(vtkDataArray* from, vtkIdType first, vtkIdType end, void* to)
{
  switch (from->GetDataType())
  {
    vtkTemplateMacro(CopyTuples(from, first, end, static_cast<VTK_TT*>(to)));
    default:
      const unsigned char* packed = vtkBitArray::SafeDownCast(from)->GetPointer(0);
      const int components = from->GetNumberOfComponents();
      for (vtkIdType i = first * components; i < end * components; ++i)
      {
        static_cast<unsigned char*>(to)[i] = (packed[i / 8] >> (7 - i % 8)) & 1;
      }
  }
}

bool IsConstant([[maybe_unused]] vtkDataArray* array)
{
#ifdef FIELDTENSOR_HAS_IMPLICIT_ARRAYS
  switch (array->GetDataType())
  {
    vtkTemplateMacro(return vtkConstantArray<VTK_TT>::SafeDownCast(array));
  }
#endif
  return false;
}

template <typename T>
void HandOver(vtkDataArray* array, T* data, int64_t count)
{
  auto* typed = vtkAOSDataArrayTemplate<T>::FastDownCast(array);
  typed->SetArray(data, count, 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  typed->SetArrayFreeFunction(ften_host_free);
}

}

ften_array_list ArrayDescriptions::Describe(vtkFieldData* arrays)
{
  const int count = arrays ? arrays->GetNumberOfArrays() : 0;
  if (count == 0)
  {
    return {};
  }
  std::vector<ften_array>& list = this->Lists.emplace_back(count);
  for (int i = 0; i < count; ++i)
  {
    vtkAbstractArray* array = arrays->GetAbstractArray(i);
    if (!array)
    {
      continue;
    }
    ften_array& description = list[i];
    description.name = array->GetName();
    description.vtk_type = array->GetDataType();
    description.dtype = TypeOf(vtkDataArray::SafeDownCast(array) ? array->GetDataType() : VTK_VOID);
    description.components = array->GetNumberOfComponents();
    description.tuples = array->GetNumberOfTuples();
    if (array->HasAComponentName())
    {
      std::vector<const char*>& names = this->ComponentNames.emplace_back();
      for (int c = 0; c < description.components; ++c)
      {
        names.push_back(array->GetComponentName(c));
      }
      description.component_names = names.data();
    }
    if (array->HasInformation())
    {
      description.units = array->GetInformation()->Get(vtkDataArray::UNITS_LABEL());
    }
    if (auto* texts = vtkStringArray::SafeDownCast(array); texts && texts->GetNumberOfValues() == 1)
    {
      description.text = texts->GetValue(0).c_str();
    }
  }
  if (auto* attributes = vtkDataSetAttributes::SafeDownCast(arrays))
  {
    int holders[vtkDataSetAttributes::NUM_ATTRIBUTES];
    attributes->GetAttributeIndices(holders);
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (holders[role] >= 0 && holders[role] < count)
      {
        list[holders[role]].roles |= 1U << role;
      }
    }
  }
  return { list.data(), count };
}

// Modification times are unique in a process, so a new array at an old address differs too.
ften_loan IdentityOf(vtkDataArray* array, vtkMTimeType ownerTime)
{
  return { nullptr, reinterpret_cast<uintptr_t>(array), { array->GetMTime(), ownerTime }, 0 };
}

vtkSmartPointer<vtkDataArray> InterleavedCopy(vtkDataArray* array, vtkIdType tuples)
{
  ften_array description = {};
  description.dtype = TypeOf(array->GetDataType());
  description.vtk_type = array->GetDataType();
  description.components = array->GetNumberOfComponents();
  description.tuples = tuples;
  void* data = nullptr;
  vtkSmartPointer<vtkDataArray> copy = NewArray(description, data);
  vtkSMPTools::For(
    0, tuples, [&](vtkIdType first, vtkIdType end) { CopyValues(array, first, end, data); });
  return copy;
}

int64_t Lender::FillViews(vtkDataArray* array, vtkIdType tuples, ften_view* views)
{
  std::fill_n(views, array->GetNumberOfComponents(),
    ften_view{ nullptr, TypeOf(array->GetDataType()), {}, { 1, { tuples }, { 1 } } });
  if (tuples == 0 || ViewInPlace(array, views))
  {
    return 0;
  }
  const vtkSmartPointer<vtkDataArray> copy = InterleavedCopy(array, tuples);
  ViewInPlace(copy, views);
  this->Keep(copy);
  return copy->GetNumberOfValues() * copy->GetDataTypeSize();
}

void Lender::Lend(vtkDataArray* array, vtkObject* owner, ften_loan& loan)
{
  const vtkIdType tuples = array->GetNumberOfTuples();
  const bool repeats = tuples > 1 && IsConstant(array);
  loan.bytes_copied += this->FillViews(array, repeats ? 1 : tuples, loan.components);
  for (int c = 0; repeats && c < array->GetNumberOfComponents(); ++c)
  {
    loan.components[c].shape = { 1, { tuples }, { 0 } };
  }
  if (owner != this->LastOwner)
  {
    this->LastOwner = owner;
    this->LastOwnerTime = owner->GetMTime();
  }
  const ften_loan known = IdentityOf(array, this->LastOwnerTime);
  loan.identity = known.identity;
  std::copy_n(known.version, 2, loan.version);
}

ften_view Lender::View(vtkDataArray* array)
{
  std::vector<ften_view> views(array ? array->GetNumberOfComponents() : 1);
  if (array)
  {
    this->FillViews(array, array->GetNumberOfTuples(), views.data());
  }
  return views[0];
}

vtkSmartPointer<vtkDataArray> NewArray(const ften_array& description, void*& data)
{
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(VTKType(description)));
  array->SetName(description.name);
  array->SetNumberOfComponents(description.components);
  for (int c = 0; description.component_names && c < description.components; ++c)
  {
    array->SetComponentName(c, description.component_names[c]);
  }
  if (description.units)
  {
    array->GetInformation()->Set(vtkDataArray::UNITS_LABEL(), description.units);
  }
  const size_t tupleBytes = ften_dtype_size(description.dtype) * description.components;
  if (ften_error error; ften_host_allocate(description.tuples, tupleBytes, &data, &error))
  {
    throw std::runtime_error(error.message);
  }
  switch (array->GetDataType())
  {
    vtkTemplateMacro(
      HandOver(array, static_cast<VTK_TT*>(data), description.tuples * description.components));
  }
  return array;
}

vtkSmartPointer<vtkDataArray> PackBits(vtkDataArray* bytes)
{
  auto bits = vtkSmartPointer<vtkBitArray>::New();
  bits->SetName(bytes->GetName());
  bits->SetNumberOfComponents(bytes->GetNumberOfComponents());
  bits->CopyComponentNames(bytes);
  const vtkIdType count = bytes->GetNumberOfValues();
  if (count > 0 && !bits->SetNumberOfValues(count))
  {
    throw std::bad_alloc();
  }
  const auto* values = static_cast<const unsigned char*>(bytes->GetVoidPointer(0));
  unsigned char* packed = bits->GetPointer(0);
  std::fill_n(packed, (count + 7) / 8, 0);
  for (vtkIdType i = 0; i < count; ++i)
  {
    packed[i / 8] |= values[i] << (7 - i % 8);
  }
  return bits;
}

void Attach(vtkFieldData* arrays, vtkAbstractArray* array, unsigned roles)
{
  const int index = arrays->AddArray(array);
  auto* attributes = vtkDataSetAttributes::SafeDownCast(arrays);
  for (int role = 0; attributes && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    const bool hasRole = roles >> role & 1U;
    if (hasRole != (attributes->GetAbstractAttribute(role) == array))
    {
      attributes->SetActiveAttribute(hasRole ? index : -1, role);
    }
  }
}

}
