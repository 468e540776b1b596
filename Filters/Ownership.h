// Which samples of a block a reduction counts, so that each counts once over all blocks and ranks.
// It leaves out ghosts, blanked samples, refined AMR cells, and what an earlier piece holds too.
#ifndef fieldtensor_Ownership_h
#define fieldtensor_Ownership_h

#include "Box.h"

#include <fieldtensor/run.h>

#include <vector>

namespace fieldtensor
{

struct Execution;
class Layout;

class Ownership
{
public:
  // For the points or cells of execution.Blocks[block]. `covered`, if given, is the box of an
  // image's samples that the fields cover, where that is not the block's own. Throws if
  // the dataset's other pieces cannot be had.
  Ownership(const Execution& execution, const Layout& layout, size_t block, int association,
    const Box* covered = nullptr);

  // Sets extent, owned_extent, skip and skip_bits. The piece borrows from this and from the block.
  // If the block is an image, the piece must be given its grid, Layout::GetGrid.
  void Apply(ften_piece& piece) const;

private:
  void MakeMask();
  void Mask(const Box& box);
  void Exclude(const std::vector<Box>& rivals);
  void MaskBlankedCells(const uint8_t* pointFlags, const Box& points);
  void Cover(const Box& covered);

  Box Samples;
  Box Owned;
  ften_extent OwnedExtent = {};
  const uint8_t* Flags = nullptr; // the block's ghost array
  uint8_t Bits = 0;
  std::vector<uint8_t> Skipped; // in place of the flags, where those do not suffice
};

}

#endif
