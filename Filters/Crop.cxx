#include "Crop.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include <cstring>

namespace fieldtensor
{
namespace
{

// For bits, strings and variants, which keep their kind.
vtkSmartPointer<vtkAbstractArray> CopyTuples(
  vtkAbstractArray* array, const Box& all, const Box& part)
{
  auto copy = vtk::TakeSmartPointer(array->NewInstance());
  copy->SetName(array->GetName());
  copy->SetNumberOfComponents(array->GetNumberOfComponents());
  copy->CopyComponentNames(array);
  copy->SetNumberOfTuples(part.Count());
  part.ForEachRow(
    [&](int64_t j, int64_t k)
    {
      for (int64_t i = part.First[0]; i <= part.Last[0]; ++i)
      {
        copy->SetTuple(part.Offset(i, j, k), all.Offset(i, j, k), array);
      }
    });
  return copy;
}

void CropArrays(
  vtkDataSetAttributes* attributes, const Box& all, const Box& part, int64_t& bytesCopied)
{
  int roles[vtkDataSetAttributes::NUM_ATTRIBUTES];
  attributes->GetAttributeIndices(roles);
  std::vector<vtkSmartPointer<vtkAbstractArray>> arrays;
  for (int i = 0; i < attributes->GetNumberOfArrays(); ++i)
  {
    vtkAbstractArray* array = attributes->GetAbstractArray(i);
    const ften_dtype dtype = ElementType(array);
    if (array->GetNumberOfTuples() != all.Count())
    {
      arrays.emplace_back(array);
    }
    else if (dtype == FTEN_NO_DTYPE || dtype == FTEN_BOOL)
    {
      arrays.push_back(CopyTuples(array, all, part));
    }
    else
    {
      auto* numbers = vtkDataArray::SafeDownCast(array);
      const BorrowedArray borrowed(numbers, bytesCopied);
      const NewArray copy = NewArrayLike(numbers, part.Count());
      CopyRows(borrowed, all, part, copy.Data, part);
      bytesCopied += part.Count() * borrowed.GetTupleBytes();
      arrays.emplace_back(copy.Array);
    }
  }
  attributes->Initialize();
  for (vtkAbstractArray* array : arrays)
  {
    attributes->AddArray(array);
  }
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    attributes->SetActiveAttribute(roles[role], role);
  }
}

}

NewArray NewArrayLike(vtkDataArray* array, int64_t tuples)
{
  NewArray like(array->GetName(),
    ElementType(array) == FTEN_BOOL ? VTK_UNSIGNED_CHAR : array->GetDataType(),
    array->GetNumberOfComponents(), tuples);
  like.Array->CopyComponentNames(array);
  return like;
}

void CopyRows(
  const BorrowedArray& array, const Box& all, const Box& part, void* data, const Box& target)
{
  const std::vector<ften_view>& views = array.GetComponents();
  const auto components = static_cast<int64_t>(views.size());
  const int64_t tuple = array.GetTupleBytes();
  const int64_t size = tuple / components;
  part.ForEachRow(
    [&](int64_t j, int64_t k)
    {
      const int64_t from = all.Offset(part.First[0], j, k);
      char* to = static_cast<char*>(data) + target.Offset(part.First[0], j, k) * tuple;
      if (views[0].shape.strides[0] == components)
      {
        std::memcpy(to, static_cast<char*>(views[0].data) + from * tuple, part.Length(0) * tuple);
        return;
      }
      for (int64_t i = from; i < from + part.Length(0); ++i)
      {
        for (const ften_view& plane : views)
        {
          std::memcpy(to, static_cast<char*>(plane.data) + i * size, size);
          to += size;
        }
      }
    });
}

void Crop(vtkImageData* image, const Box& points, int64_t& bytesCopied)
{
  const Box all = Box::From(image->GetExtent());
  CropArrays(image->GetPointData(), all, points, bytesCopied);
  CropArrays(image->GetCellData(), all.Cells(all), points.Cells(all), bytesCopied);
  int extent[6];
  points.To(extent);
  image->SetExtent(extent);
}

}
