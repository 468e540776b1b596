// Fetching the samples that pieces of an image lack from the pieces that hold them, on any rank.
//
// vtkGhostCellsGenerator is not used: asked for more layers than a piece is thick, it leaves
// samples unset or out of place, and its output gives no sign of that.
#ifndef fieldtensor_Exchange_h
#define fieldtensor_Exchange_h

#include "Box.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <map>
#include <string>
#include <vector>

namespace fieldtensor
{

struct Binding;
struct Execution;
class Layout;

struct Shortage
{
  size_t Piece; // in the layout
  Box Needed;   // points, in the piece's own indices
};

using ArraysByName = std::map<std::string, vtkSmartPointer<vtkDataArray>>;

// Collective. For each of this rank's shortages, the arrays that the program reads, over `Needed`.
std::vector<ArraysByName> Exchange(const Execution& execution, const Binding& binding,
  const Layout& layout, const std::vector<Shortage>& shortages);

}

#endif
