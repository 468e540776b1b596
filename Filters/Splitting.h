// Making arrays out of the channels of a stacked array.
#ifndef fieldtensor_Splitting_h
#define fieldtensor_Splitting_h

#include "ChannelRecord.h"

namespace fieldtensor
{

struct Report;

class Splitting
{
public:
  struct Cut
  {
    RecordedArray Array;
    std::vector<int> Columns; // one per component
  };

  // Each recorded array. Those that stay normalised take the type of the stacked array, as do all
  // unless `restoreTypes`.
  static Splitting Recorded(
    const RecordedArray& stacked, const ChannelRecord& record, bool denormalize, bool restoreTypes);

  // What a list such as `p=0; U=1:4` names; nothing if it is blank. `record` is null, or has the
  // affines to undo.
  static Splitting Picked(
    const RecordedArray& stacked, const std::string& list, const ChannelRecord* record);

  // One scalar for each channel.
  static Splitting Scalars(const RecordedArray& stacked);

  // Makes the arrays out of the stacked array's components, and attaches them, with their own
  // records, to the points or cells of `output`.
  void Run(const std::vector<ften_view>& channels, vtkDataObject* output, int association,
    const ften_run_options* options, Report& report) const;

  std::vector<Cut> Cuts;
  std::vector<ften_affine> Affines = {}; // to undo: none, or one per channel of the stacked array
};

// The rank-2 view of an array that has just been allocated.
ften_view TuplesOf(const NewArray& array, ften_dtype dtype);

// Adds an array that a filter made to the report, with its bytes.
void CountOutput(vtkDataArray* array, int association, Report& report);

}

#endif
