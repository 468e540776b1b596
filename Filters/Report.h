// What one execution of a filter did.
#ifndef fieldtensor_Report_h
#define fieldtensor_Report_h

#include <fieldtensor/run.h>

#include <optional>
#include <string>
#include <vector>

namespace fieldtensor
{

class Team;

struct Report
{
  struct Output
  {
    std::string Name;
    int Association; // vtkDataObject::POINT, CELL or FIELD
    int Components;
  };

  std::optional<std::string> Error;
  std::vector<std::string> Warnings;
  std::vector<Output> Outputs;
  ften_report Run = {}; // hand this to the library's runs
  ften_dtype Precision = FTEN_NO_DTYPE;
  int Stages = 0;
  int64_t BytesCopied = 0;
  double Seconds = 0;

  // Adds a warning unless it is there already.
  void Warn(const std::string& text);

  // Collective: sums the bytes, joins the warnings, and takes from other ranks what ran there.
  void Merge(const Team& team);

  std::string ToJSON() const;
};

}

#endif
