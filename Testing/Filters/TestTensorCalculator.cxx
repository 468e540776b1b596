// What needs no ParaView, or cannot be set up from Python.
#include "vtkTensorCalculator.h"

#include <vtkAngularPeriodicDataArray.h>
#include <vtkCompositeDataIterator.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkNonOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkUniformGrid.h>
#include <vtkVersionMacros.h>

#include <cstring>
#include <iostream>

namespace
{

int Failures = 0;

void Check(bool holds, const char* claim)
{
  if (!holds)
  {
    std::cerr << "not true: " << claim << "\n";
    ++Failures;
  }
}

double Result(vtkDataObject* data, vtkIdType point)
{
  vtkDataArray* array = vtkDataSet::SafeDownCast(data)->GetPointData()->GetArray("Result");
  return array ? array->GetComponent(point, 0) : -1;
}

// An array that computes its values when asked, and has no memory to borrow.
void TestComputedArray()
{
  vtkNew<vtkDoubleArray> stored;
  stored->SetNumberOfComponents(3);
  stored->InsertNextTuple3(1, 0, 0);
  stored->InsertNextTuple3(5, 0, 0);
  vtkNew<vtkAngularPeriodicDataArray<double>> turned;
  turned->InitializeArray(stored);
  turned->SetAxis(VTK_PERIODIC_ARRAY_AXIS_Z);
  turned->SetAngle(90);
  turned->SetName("U");
  vtkNew<vtkImageData> image;
  image->SetDimensions(2, 1, 1);
  image->GetPointData()->AddArray(turned);

  vtkNew<vtkTensorCalculator> calculator;
  calculator->SetInputData(image);
  calculator->SetProgram("U_Y");
  calculator->Update();
  Check(Result(calculator->GetOutputDataObject(0), 1) == 5, "a computed array is read");
  Check(std::strstr(calculator->GetReport(), "\"bytes_copied\":48"), "its copy is counted");
}

void TestPartitions()
{
  vtkNew<vtkPartitionedDataSet> halves;
  for (int half = 0; half < 2; ++half)
  {
    vtkNew<vtkDoubleArray> squares;
    squares->SetName("f");
    for (int x = 2 * half; x <= 2 * half + 2; ++x)
    {
      squares->InsertNextValue(x * x);
    }
    vtkNew<vtkImageData> image;
    image->SetExtent(2 * half, 2 * half + 2, 0, 0, 0, 0);
    image->GetPointData()->AddArray(squares);
    halves->SetPartition(half, image);
  }
  vtkNew<vtkTensorCalculator> calculator;
  calculator->SetInputData(halves);
  calculator->SetProgram("100 * field_sum(f) + ddx(f)");
  calculator->Update();
  auto* output = vtkPartitionedDataSet::SafeDownCast(calculator->GetOutputDataObject(0));
  Check(Result(output->GetPartition(0), 2) == 3004 && Result(output->GetPartition(1), 0) == 3004,
    "partitions have no seam, and their shared point counts once");
}

void TestAMR()
{
  vtkNew<vtkNonOverlappingAMR> amr;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  vtkNew<vtkImageData> block;
  amr->Initialize(std::vector<unsigned>{ 1 });
#else
  vtkNew<vtkUniformGrid> block;
  const int blocksPerLevel[] = { 1 };
  amr->Initialize(1, blocksPerLevel);
#endif
  block->SetDimensions(3, 2, 2);
  amr->SetDataSet(0, 0, block);
  vtkNew<vtkTensorCalculator> calculator;
  calculator->SetInputData(amr);
  calculator->SetProgram("10 * indexX");
  calculator->Update();
  auto* output = vtkCompositeDataSet::SafeDownCast(calculator->GetOutputDataObject(0));
  const auto first = vtk::TakeSmartPointer(output->NewIterator());
  first->InitTraversal();
  Check(!first->IsDoneWithTraversal() && Result(first->GetCurrentDataObject(), 2) == 20,
    "an AMR block is computed");
}

}

int main()
{
  TestComputedArray();
  TestPartitions();
  TestAMR();
  return Failures != 0;
}
