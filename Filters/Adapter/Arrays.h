// VTK's arrays as the library's descriptions and views, and the way back.
#ifndef fieldtensor_Adapter_Arrays_h
#define fieldtensor_Adapter_Arrays_h

#include <fieldtensor/dataset.h>

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <deque>
#include <vector>

class vtkFieldData;

namespace fieldtensor
{

// Owns the lists that descriptions point into. Texts stay those of the arrays.
class ArrayDescriptions
{
public:
  ften_array_list Describe(vtkFieldData* arrays);

private:
  std::deque<std::vector<ften_array>> Lists;
  std::deque<std::vector<const char*>> ComponentNames;
};

// A device may keep an array until that or its owner is modified.
ften_loan IdentityOf(vtkDataArray* array, vtkMTimeType ownerTime);

// Keeps lent memory alive. Keep it only during an execution: others may rearrange a planar array.
class Lender
{
public:
  void Lend(vtkDataArray* array, vtkObject* owner, ften_loan& loan);

  // The first component; a null view for a null array.
  ften_view View(vtkDataArray* array);

  void Keep(vtkObject* object) { this->Kept.emplace_back(object); }

private:
  // Of the first tuples. It gives the bytes that it copied.
  int64_t FillViews(vtkDataArray* array, vtkIdType tuples, ften_view* views);

  std::vector<vtkSmartPointer<vtkObject>> Kept;
  // A dataset finds its time by asking every array.
  vtkObject* LastOwner = nullptr;
  vtkMTimeType LastOwnerTime = 0;
};

// The exact values of the first tuples, however they are stored. Bits become bytes.
vtkSmartPointer<vtkDataArray> InterleavedCopy(vtkDataArray* array, vtkIdType tuples);

// An interleaved array on untouched memory, which `data` then points to. Bits become bytes.
vtkSmartPointer<vtkDataArray> NewArray(const ften_array& description, void*& data);

vtkSmartPointer<vtkDataArray> PackBits(vtkDataArray* bytes);

// Adds the array in place of any of its name, with exactly these roles.
void Attach(vtkFieldData* arrays, vtkAbstractArray* array, unsigned roles);

}

#endif
