// Fetching the samples that pieces of an image lack from the pieces that hold them, on any rank.
//
// vtkGhostCellsGenerator is not used: asked for more layers than a piece is thick, it leaves
// samples unset or out of place, and its output gives no sign of that.
#ifndef fieldtensor_Exchange_h
#define fieldtensor_Exchange_h

#include "Box.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <functional>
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
  size_t Piece;   // in the layout
  Box Needed;     // points, in the piece's own indices
  bool IsInPlace; // its interleaved arrays cover `Needed`, and only their ghosts are written
};

using ArraysByName = std::map<std::string, vtkSmartPointer<vtkDataArray>>;

// The arrays that a job's piece has to exchange.
struct Holding
{
  Box Points;
  ArraysByName Arrays;
};

// Whether other pieces own all the ghost samples of this one.
bool CanFillGhosts(const Layout& layout, size_t piece, int association);

// Collective. For each of this rank's shortages, its arrays over `Needed`. `holdingOf` is called
// once for each job that takes part, with its index.
std::vector<ArraysByName> Exchange(const Execution& execution, const Binding& binding,
  const Layout& layout, const std::vector<Shortage>& shortages,
  const std::function<Holding(size_t)>& holdingOf);

}

#endif
