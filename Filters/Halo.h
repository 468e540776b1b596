// Getting each piece of an image the neighbouring samples that a program's stencils read.
#ifndef fieldtensor_Halo_h
#define fieldtensor_Halo_h

#include "Binding.h"
#include "Exchange.h"

#include <string>
#include <vector>

class vtkInformation;

namespace fieldtensor
{

struct Execution;
class Layout;

// Adds the layers that the text may need to the ghost layers asked of the input.
void RequestHalo(const std::string& text, const ften_border borders[3], int rankCount,
  vtkInformation* inputInformation, vtkInformation* outputInformation);

// Where a job on an image reads and writes, in points of the block's own indices.
struct Reach
{
  Box Results;          // are computed here
  Box Output;           // the output is cropped to it; its other results come from their owners
  Box Covered;          // by the arrays to read
  ArraysByName Widened; // read these instead, if any
};

// Collective. One for each job, after an exchange of ghost layers where too few have come.
std::vector<Reach> SupplyHalo(
  const Execution& execution, const Binding& binding, const Layout& layout);

}

#endif
