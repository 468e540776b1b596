// What the Tensor Calculator would make of a program, for an editor to show before it runs.
#ifndef fieldtensor_Preview_h
#define fieldtensor_Preview_h

#include "vtkFieldTensorFiltersModule.h" // for the export macro

#include <fieldtensor/program.h>

#include <string>
#include <vector>

class vtkDataSet;

namespace fieldtensor
{

struct VTKFIELDTENSORFILTERS_EXPORT Preview
{
  // `standIn` has the input's arrays, and needs no samples.
  Preview(vtkDataSet* standIn, bool isImage, const std::string& text,
    const ften_compile_options& options, int attributeType);

  struct Output
  {
    std::string Name;
    int Components;
    int Association;
  };

  ften_error Error = {};
  std::vector<Output> Outputs;
  std::vector<std::string> Warnings;
};

}

#endif
