// Arrays chosen by name, found in the blocks of all ranks.
#ifndef fieldtensor_Selection_h
#define fieldtensor_Selection_h

#include "ChannelRecord.h"

#include <deque>

namespace fieldtensor
{

struct Execution;

struct Selection
{
  // A block of this rank that has all the arrays.
  struct Part
  {
    size_t Block;
    int64_t Samples;
    std::vector<vtkDataArray*> Arrays;
    std::vector<ften_view> Channels = {}; // the components of the arrays, in order
  };

  // Collective. `attributeType` is as in vtkFieldTensorFilter. Blocks that lack an array are
  // counted in a warning, unless all do, which is a failure.
  Selection(const Execution& execution, const std::vector<std::string>& names, int attributeType);

  // For each of execution.Blocks, whether it is a part with samples.
  std::vector<bool> GetActiveBlocks(const Execution& execution) const;

  // The text of the record of one of the part's arrays: its block's, or else the whole input's.
  std::optional<std::string> FindRecordOf(
    const Execution& execution, const Part& part, vtkDataArray* array) const;

  // The record of the part's arrays, with nothing normalised.
  ChannelRecord Describe(const Execution& execution, const Part& part) const;

  int Association;
  std::vector<Part> Parts;
  std::deque<BorrowedArray> Borrowed;
};

// What the channels of a selection have in common over all blocks and ranks.
struct CommonChannels
{
  // Collective. Refuses an array whose number of components differs between blocks.
  CommonChannels(const Execution& execution, const Selection& selection);

  ften_dtype GetAutomaticType(bool normalized) const;

  int Count = 0; // 0 only if no rank has a block
  std::vector<ften_dtype> Types;
  int SharedVTKType = VTK_VOID; // unless the types differ
};

}

#endif
