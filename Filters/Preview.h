// What the Tensor Calculator would make of a program, for an editor to show before it runs.
#ifndef fieldtensor_Preview_h
#define fieldtensor_Preview_h

#include "vtkFieldTensorFiltersModule.h" // for the export macro

#include <fieldtensor/calculation.h>

#include <string>
#include <vector>

class vtkDataSet;

namespace fieldtensor
{

struct VTKFIELDTENSORFILTERS_EXPORT Preview
{
  // `standIn` has the input's arrays, and needs no samples.
  Preview(vtkDataSet* standIn, ften_mesh_kind kind, const ften_calculation& calculation);

  struct Output
  {
    std::string Name;
    int Components;
    int Association;
  };

  ften_error Error = {};
  std::vector<Output> Outputs;
  std::vector<std::string> Warnings;
  std::vector<std::string> Notes;
};

}

#endif
