// One program text, compiled for each set of arrays that it meets, and kept between executions.
#ifndef fieldtensor_Programs_h
#define fieldtensor_Programs_h

#include <fieldtensor/program.h>

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

class vtkAbstractArray;
class vtkDataSet;
class vtkFieldData;

namespace fieldtensor
{

// An array that a program can name.
struct Field
{
  vtkAbstractArray* Array;
  ften_field_role Role;
  std::string WhyUnusable;
};

// The dataset's point or cell arrays, its field data, `outer` field data, and then the arrays that
// are listed only for the sake of messages. Names are distinct.
std::vector<Field> ListFields(vtkDataSet* dataset, int association, vtkFieldData* outer);

struct Compiled
{
  std::unique_ptr<ften_program, decltype(&ften_program_free)> Program{ nullptr, ften_program_free };
  ften_error Error = {}; // why there is no program
};

class Programs
{
public:
  // Call it before each execution; it may drop what Compile has returned.
  void Select(const std::string& text, const ften_compile_options& options);

  const Compiled& Compile(const std::vector<Field>& fields);

private:
  std::string Text;
  std::string ResultName;
  ften_compile_options Options = {};
  std::string Selected;
  std::unordered_map<std::string, Compiled> ByFieldTypes;
};

}

#endif
