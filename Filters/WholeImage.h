// The selected channels of an image, put together on rank 0 from the pieces of all ranks.
#ifndef fieldtensor_WholeImage_h
#define fieldtensor_WholeImage_h

#include "Selection.h"
#include "Sidecar.h"

namespace fieldtensor
{

class Layout;

class WholeImage
{
public:
  // Collective. Refuses blocks that are not the pieces of one image, or that leave a hole in it.
  WholeImage(const Execution& execution, const Selection& selection);

  ImagePlace Place;
  ChannelRecord Record;
  ften_dtype Type;                 // holds every channel
  std::vector<ften_view> Channels; // on rank 0 only; they may borrow from the selection

private:
  void Collect(const Execution& execution, const Selection& selection, const Layout& layout,
    const std::vector<Box>& shares);

  std::optional<NewArray> Tuples;
};

}

#endif
