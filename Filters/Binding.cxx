#include "Binding.h"

#include "Execution.h"
#include "Failure.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <tuple>

namespace fieldtensor
{
namespace
{

// What a block says about the association. The strongest vote of all blocks and ranks decides.
enum Vote
{
  Indifferent,
  CellErrorSaysMore,
  ReadsCellArrays,
  ReadsPointArrays
};

std::vector<Field> FieldsOf(const Execution& execution, const Block& block, int association)
{
  return ListFields(block.Input, association, execution.Input->GetFieldData());
}

// Whether the program reads a sampled array that is not among `others`.
bool ReadsArray(const Compiled& compiled, const std::vector<Field>& fields, vtkFieldData* others)
{
  for (size_t i = 0; compiled.Program && i < fields.size(); ++i)
  {
    if (fields[i].Role == FTEN_FIELD_SAMPLED &&
      ften_program_reads_field(compiled.Program.get(), static_cast<int>(i)) &&
      !(others && others->GetArray(fields[i].Array->GetName())))
    {
      return true;
    }
  }
  return false;
}

// Compiling for points proves little: a cell array's name may be a built-in or field data there.
Vote VoteOf(const Execution& execution, const Block& block, Programs& programs)
{
  const std::vector<Field> pointFields = FieldsOf(execution, block, vtkDataObject::POINT);
  const Compiled& onPoints = programs.Compile(pointFields);
  if (block.Input->GetAttributes(vtkDataObject::CELL)->GetNumberOfArrays() > 0)
  {
    const std::vector<Field> cellFields = FieldsOf(execution, block, vtkDataObject::CELL);
    const Compiled& onCells = programs.Compile(cellFields);
    const ften_error& point = onPoints.Error;
    const ften_error& cell = onCells.Error;
    const bool pointsLackName = !onPoints.Program && point.status == FTEN_UNKNOWN_NAME;
    if (onCells.Program &&
      (pointsLackName ||
        ReadsArray(onCells, cellFields, block.Input->GetAttributes(vtkDataObject::POINT))))
    {
      return ReadsCellArrays;
    }
    if (pointsLackName &&
      (cell.status != FTEN_UNKNOWN_NAME ||
        std::tie(cell.line, cell.column) > std::tie(point.line, point.column)))
    {
      return CellErrorSaysMore;
    }
  }
  return ReadsArray(onPoints, pointFields, nullptr) ? ReadsPointArrays : Indifferent;
}

int ChooseAssociation(const Execution& execution, Programs& programs)
{
  Vote vote = Indifferent;
  execution.Ranks.Together(
    [&]
    {
      for (size_t i = 0; i < execution.Blocks.size() && vote != ReadsPointArrays; ++i)
      {
        vote = std::max(vote, VoteOf(execution, execution.Blocks[i], programs));
      }
    });
  const int64_t strongest = execution.Ranks.Max(vote);
  return strongest == ReadsCellArrays || strongest == CellErrorSaysMore ? vtkDataObject::CELL
                                                                        : vtkDataObject::POINT;
}

struct Plan
{
  uint64_t Signature;
  int Stages;
  int Reductions;
};

}

Binding::Binding(const Execution& execution, Programs& programs, int attributeType)
  : Association(attributeType < 0 ? ChooseAssociation(execution, programs) : attributeType)
{
  const Team& team = execution.Ranks;
  int64_t running = 0;
  int64_t lacking = 0;
  const ften_error* complaint = nullptr;
  team.Together(
    [&]
    {
      for (size_t i = 0; i < execution.Blocks.size(); ++i)
      {
        std::vector<Field> fields = FieldsOf(execution, execution.Blocks[i], this->Association);
        const Compiled& compiled = programs.Compile(fields);
        const int64_t samples = execution.Blocks[i].Input->GetNumberOfElements(this->Association);
        const bool hasArrays =
          execution.Blocks[i].Input->GetAttributes(this->Association)->GetNumberOfArrays() > 0;
        if (compiled.Program)
        {
          running += samples > 0;
          this->Jobs.push_back({ i, compiled.Program.get(), std::move(fields), samples });
        }
        else if (compiled.Error.status != FTEN_UNKNOWN_NAME)
        {
          throw Failure(compiled.Error);
        }
        // A clip that leaves nothing leaves no arrays either, which is not the program's fault.
        else if (samples > 0 ? lacking++ == 0 : !complaint && hasArrays)
        {
          complaint = &compiled.Error;
        }
      }
    });

  // An empty block that lacks an array is a fault only if the program runs nowhere.
  running = team.Sum(running);
  const int64_t allLacking = team.Sum(lacking);
  const bool nothingRuns =
    running == 0 && (allLacking > 0 || team.Sum(static_cast<int64_t>(this->Jobs.size())) == 0);
  if (nothingRuns || allLacking > 0)
  {
    std::vector<std::string> complaints;
    if (complaint && (lacking > 0 || allLacking == 0))
    {
      complaints.emplace_back(complaint->message);
    }
    complaints = team.GatherTexts(complaints);
    if (nothingRuns && !complaints.empty())
    {
      throw Failure(complaints[0], FTEN_UNKNOWN_NAME);
    }
    if (allLacking > 0)
    {
      execution.Result.Warn(std::to_string(allLacking) + " of " +
        std::to_string(allLacking + running) +
        " blocks lack an array of the program and pass through unchanged: " + complaints[0]);
    }
  }

  this->HasSamples = running > 0;
  std::vector<Plan> plans;
  for (const Job& job : this->Jobs)
  {
    if (job.Samples > 0 || !this->HasSamples)
    {
      plans.push_back({ ften_program_reduction_signature(job.Program),
        ften_program_stage_count(job.Program), ften_program_reduction_count(job.Program) });
    }
  }
  plans = team.Gather(plans);
  for (const Plan& plan : plans)
  {
    this->StageCount = plan.Stages;
    this->ReductionCount = plan.Reductions;
    if (plan.Signature != plans[0].Signature || plan.Stages != plans[0].Stages ||
      plan.Reductions != plans[0].Reductions)
    {
      throw Failure("a field reduction cannot span these blocks: its arrays differ between them in "
                    "their number of components, or are field data in only some",
        FTEN_BAD_PROGRAM);
    }
  }
}

}
