// Running a program on all blocks and ranks, stage by stage.
#ifndef fieldtensor_Calculation_h
#define fieldtensor_Calculation_h

namespace fieldtensor
{

struct Binding;
struct Execution;

// Collective. Attaches the results to the output and fills the report.
void Calculate(Execution& execution, const Binding& binding, double time);

}

#endif
