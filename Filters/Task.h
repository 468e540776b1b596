// One block's part in a calculation: its borrowed inputs, its new arrays, and the piece that hands
// both to the library.
#ifndef fieldtensor_Task_h
#define fieldtensor_Task_h

#include "Arrays.h"
#include "Binding.h"
#include "Halo.h"
#include "Ownership.h"

#include <optional>
#include <vector>

namespace fieldtensor
{

struct Execution;
class Layout;

class Task
{
public:
  // Checks that the program suits the block, and crops the block's output to `reach.Output`.
  Task(const Execution& execution, const Binding& binding, const Layout& layout,
    const Binding::Job& job, const Reach& reach, double time);
  Task(const Task&) = delete; // the piece points into it
  void operator=(const Task&) = delete;

  // The library writes its results without gaps. This moves them, once, to their places among the
  // output's ghosts, and gives the sampled outputs.
  ArraysByName SpreadOutputs() const;

  // Adds the new arrays to the block's output; the uniform ones only if they have been computed.
  void AttachOutputs(bool withUniform) const;

  const ften_program* Program;
  const bool HasSamples;
  ften_piece Piece = {};
  std::vector<NewArray> Outputs;
  int Passes = 0;

private:
  void BorrowFields(const Binding::Job& job, const Reach& reach, int64_t& bytesCopied);
  void BorrowPositions(int64_t& bytesCopied);

  vtkDataSet* Input;
  vtkDataSet* Output;
  int Association;
  std::optional<ften_grid> Grid;
  Box Computed; // samples
  Box Stored;
  ften_extent OutputExtent = {};
  std::optional<Ownership> Owned;
  std::vector<BorrowedArray> Borrowed;
  std::vector<ften_field> Fields;
  ften_field Positions = {};
  std::vector<void*> Buffers;
};

}

#endif
