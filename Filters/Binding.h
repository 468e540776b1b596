// Which association a program works on, and its compiled form for each block.
#ifndef fieldtensor_Binding_h
#define fieldtensor_Binding_h

#include "Programs.h"

#include <vector>

namespace fieldtensor
{

struct Execution;

struct Binding
{
  struct Job
  {
    size_t Block; // in execution.Blocks
    const ften_program* Program;
    std::vector<Field> Fields;
    int64_t Samples;
  };

  // Collective. `attributeType` is vtkDataObject::POINT, CELL, or -1 to choose. It fails for a
  // fault in the program, and if no block has the program's arrays; it warns if only some lack
  // them.
  Binding(const Execution& execution, Programs& programs, int attributeType);

  // The same on every rank.
  int Association;
  int StageCount = 0;
  int ReductionCount = 0;
  bool HasSamples = false; // in any job of any rank

  std::vector<Job> Jobs; // this rank's blocks that have the program's arrays
};

}

#endif
