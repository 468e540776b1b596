#include "Preview.h"

#include "Binding.h"
#include "Execution.h"
#include "Failure.h"

#include <vtkDataSet.h>

#include <cstdio>

namespace fieldtensor
{
namespace
{

// A failure has no place in the text, so this finds the compiler's error that it came from.
ften_error ErrorBehind(const Failure& failure, vtkDataSet* dataset, Programs& programs)
{
  for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    const Compiled& compiled = programs.Compile(ListFields(dataset, association, nullptr));
    if (!compiled.Program && std::string(failure.what()) == compiled.Error.message)
    {
      return compiled.Error;
    }
  }
  ften_error error = {};
  error.status = failure.Status;
  std::snprintf(error.message, sizeof error.message, "%s", failure.what());
  return error;
}

}

Preview::Preview(vtkDataSet* standIn, bool isImage, const std::string& text,
  const ften_compile_options& options, int attributeType)
{
  const Team alone(nullptr);
  Report report;
  Execution execution = { nullptr, nullptr, nullptr, standIn, standIn, alone, report };
  execution.Blocks = { { standIn, standIn, 0, -1 } };
  Programs programs;
  programs.Select(text, options);
  try
  {
    const Binding binding(execution, programs, attributeType);
    const ften_program* program = binding.Jobs.front().Program;
    if (!isImage && ften_program_check_grid(program, nullptr, &this->Error) != FTEN_OK)
    {
      return;
    }
    for (int i = 0; i < ften_program_output_count(program); ++i)
    {
      const ften_output& output = *ften_program_output(program, i);
      this->Outputs.push_back({ output.name, output.components,
        output.is_uniform ? vtkDataObject::FIELD : binding.Association });
    }
    for (int i = 0; i < ften_program_warning_count(program); ++i)
    {
      this->Warnings.emplace_back(ften_program_warning(program, i));
    }
  }
  catch (const Failure& failure)
  {
    this->Error = ErrorBehind(failure, standIn, programs);
  }
}

}
