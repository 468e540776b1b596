// Warnings about inputs on which a result may not be what the user takes it for.
#ifndef fieldtensor_Cautions_h
#define fieldtensor_Cautions_h

#include "Binding.h"

namespace fieldtensor
{

struct Execution;
class Layout;

// Collective. For a filter that is about to take whole-field statistics.
void WarnOfSharedPoints(const Execution& execution, const Layout& layout, int association);

// For a job that reads neighbouring samples of an image.
void WarnOfBlankedNeighbours(const Execution& execution, const Binding::Job& job, int association);

// For the leaves of composite data that are not among execution.Blocks.
void WarnOfOtherLeaves(const Execution& execution);

}

#endif
