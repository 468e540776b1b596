// The Tensor Calculator gives closed-form answers, however VTK stores the input.
#include <vtkTensorCalculator.h>

#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkVersionMacros.h>

#if __has_include(<vtkAffineArray.h>) // VTK 9.3 and later
#include <vtkAffineArray.h>
#include <vtkConstantArray.h>
#define HAS_IMPLICIT_ARRAYS
#endif

#include <cmath>
#include <iostream>
#include <string>

namespace
{

constexpr int Size[3] = { 5, 4, 3 };
constexpr vtkIdType Points = Size[0] * Size[1] * Size[2];

// Whether the program gives `expected` at every point, reading `array` as U.
bool Gives(const char* layout, vtkDataArray* array, const char* program, double expected,
  size_t bytesCopied = 0)
{
  vtkNew<vtkImageData> image;
  image->SetDimensions(Size);
  array->SetName("U");
  image->GetPointData()->AddArray(array);
  vtkNew<vtkTensorCalculator> calculator;
  calculator->SetInputData(image);
  calculator->SetProgram(program);
  calculator->Update();

  vtkDataArray* result =
    vtkImageData::SafeDownCast(calculator->GetOutput())->GetPointData()->GetArray("Result");
  const std::string report = calculator->GetReport();
  bool isRight = result && result->GetNumberOfValues() == Points &&
    report.find("\"bytes_copied\":" + std::to_string(bytesCopied) + ",") != std::string::npos;
  for (vtkIdType i = 0; isRight && i < Points; ++i)
  {
    isRight = std::abs(result->GetComponent(i, 0) - expected) < 1e-10;
  }
  std::cout << (isRight ? "ok " : "WRONG ") << layout << ", " << program << ": " << report << "\n";
  return isRight;
}

// U = A x
template <typename Array>
vtkSmartPointer<Array> LinearFlow()
{
  constexpr double a[3][3] = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 10 } };
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(3);
  array->SetNumberOfTuples(Points);
  for (vtkIdType i = 0; i < Points; ++i)
  {
    const vtkIdType x[3] = { i % Size[0], i / Size[0] % Size[1], i / Size[0] / Size[1] };
    for (int c = 0; c < 3; ++c)
    {
      array->SetComponent(i, c, a[c][0] * x[0] + a[c][1] * x[1] + a[c][2] * x[2]);
    }
  }
  return array;
}

}

int main()
{
  std::cout << "VTK " VTK_VERSION "\n";
  bool ok = Gives("interleaved", LinearFlow<vtkDoubleArray>(), "q_criterion(U)", -140);
  ok &= Gives("planar", LinearFlow<vtkSOADataArrayTemplate<float>>(), "q_criterion(U)", -140);
  ok &=
    Gives("planar", LinearFlow<vtkSOADataArrayTemplate<int>>(), "field_mean(div(U)) + 0 * U_X", 16);

#ifdef HAS_IMPLICIT_ARRAYS
  vtkNew<vtkAffineArray<double>> ramp; // 2 i + 1 at point number i
  ramp->ConstructBackend(2, 1);
  ramp->SetNumberOfTuples(Points);
  ok &= Gives("affine", ramp, "ddx(U) + ddy(U) + ddz(U)", 2 + 10 + 40, Points * sizeof(double));
  ok &= Gives(
    "affine", ramp, "U - 2 * (indexX + 5 * indexY + 20 * indexZ)", 1, Points * sizeof(double));

  vtkNew<vtkConstantArray<int>> sevens;
  sevens->ConstructBackend(7);
  sevens->SetNumberOfComponents(3);
  sevens->SetNumberOfTuples(Points);
  ok &= Gives("constant", sevens, "dot(U, U)", 147, 3 * sizeof(int));
  ok &= Gives("constant", sevens, "field_sum(U_X) + div(U)", 7 * Points, 3 * sizeof(int));
#else
  std::cout << "This VTK has no implicit arrays.\n";
#endif
  return ok ? 0 : 1;
}
