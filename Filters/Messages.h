// Wording and logging what went wrong with a file or a record.
#ifndef fieldtensor_Messages_h
#define fieldtensor_Messages_h

#include "Failure.h"
#include "Report.h"

#include <vtkObject.h>

namespace fieldtensor
{

// Does `work`, and puts `context` before the message of its Failure.
template <typename Work>
void Explain(const std::string& context, Work work)
{
  try
  {
    work();
  }
  catch (const Failure& failure)
  {
    throw Failure(context + ": " + failure.what(), failure.Status);
  }
}

inline void WarnOfRounding(Report& report)
{
  if (report.Run.rounded_integers)
  {
    report.Warn("64-bit integers beyond 2^53 were rounded to the nearest real number");
  }
}

inline void Log(const Report& report, vtkObject* speaker)
{
  for (const std::string& warning : report.Warnings)
  {
    vtkWarningWithObjectMacro(speaker, << warning);
  }
  if (report.Error)
  {
    vtkErrorWithObjectMacro(speaker, << *report.Error);
  }
}

}

#endif
