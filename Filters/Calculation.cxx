#include "Calculation.h"

#include "Cautions.h"
#include "Execution.h"
#include "Failure.h"
#include "Layout.h"
#include "Task.h"

#include <vtkDataObject.h>
#include <vtkFieldData.h>

#include <deque>

namespace fieldtensor
{
namespace
{

using Tasks = std::deque<Task>;

void RunStages(Execution& execution, const Binding& binding, Tasks& tasks)
{
  const Team& team = execution.Ranks;
  std::vector<ften_partial> totals(binding.ReductionCount);
  for (int stage = 0; stage < binding.StageCount; ++stage)
  {
    std::vector<ften_partial> partials(totals.size());
    team.Together(
      [&]
      {
        size_t step = stage * tasks.size();
        for (Task& task : tasks)
        {
          execution.BeginStep(step++, binding.StageCount * tasks.size());
          if (task.HasSamples)
          {
            Report& report = execution.Result;
            const int before = report.Run.passes;
            Call(ften_program_run_stage, task.Program, stage, &task.Piece, totals.data(),
              partials.data(), &execution.Options, &report.Run);
            task.Passes += report.Run.passes - before;
            report.Stages = std::max(report.Stages, task.Passes);
          }
        }
      });
    team.MergePartials(partials, totals);
  }
  team.Together(
    [&]
    {
      for (const Task& task : tasks)
      {
        if (task.HasSamples || !binding.HasSamples)
        {
          Call(ften_program_finish, task.Program, &task.Piece, totals.data());
        }
      }
    });
}

// Gives ghost samples the results that their owners computed.
void FillGhosts(const Execution& execution, const Binding& binding, const Layout& layout,
  const std::vector<Reach>& reaches, const Tasks& tasks)
{
  std::vector<Shortage> shortages;
  for (size_t i = 0; i < reaches.size(); ++i)
  {
    if (reaches[i].Output != reaches[i].Results)
    {
      shortages.push_back({ layout.GetPieceIndex(binding.Jobs[i].Block), reaches[i].Output, true });
    }
  }
  Exchange(execution, binding, layout, shortages,
    [&](size_t i) {
      return Holding{ reaches[i].Output, tasks[i].SpreadOutputs() };
    });
}

// Puts the uniform outputs in the field data of the output itself: of composite data, and on a rank
// that had nothing to compute. `source` is a task that has them, if this rank has one.
void ShareUniformOutputs(const Execution& execution, const Task* source)
{
  const Team& team = execution.Ranks;
  const int sender = team.FirstRank(source != nullptr);
  std::vector<int> sizes;
  std::vector<std::string> names; // of each output, then of its components
  std::vector<double> values;
  for (int i = 0;
       source && team.GetRank() == sender && i < ften_program_output_count(source->Program); ++i)
  {
    const ften_output& output = *ften_program_output(source->Program, i);
    if (output.is_uniform)
    {
      sizes.push_back(output.components);
      names.emplace_back(output.name);
      for (int c = 0; c < output.components; ++c)
      {
        const char* name = output.component_names ? output.component_names[c] : nullptr;
        names.emplace_back(name ? name : "");
        values.push_back(static_cast<const double*>(source->Outputs[i].Data)[c]);
      }
    }
  }
  sizes = team.Gather(sizes);
  names = team.GatherTexts(names);
  values = team.Gather(values);
  if (source && execution.Input->IsA("vtkDataSet"))
  {
    return;
  }
  auto name = names.begin();
  auto value = values.begin();
  for (const int size : sizes)
  {
    const NewArray output((name++)->c_str(), FTEN_FLOAT64, size, 1);
    for (int c = 0; c < size; ++c, ++name, ++value)
    {
      output.Array->SetComponentName(c, name->empty() ? nullptr : name->c_str());
      static_cast<double*>(output.Data)[c] = *value;
    }
    execution.Output->GetFieldData()->AddArray(output.Array);
  }
}

void Describe(const Task& task, int association, Report& report)
{
  report.Precision = std::max(report.Precision, ften_program_precision(task.Program));
  for (int i = 0; i < ften_program_warning_count(task.Program); ++i)
  {
    report.Warn(ften_program_warning(task.Program, i));
  }
  const bool isFirst = report.Outputs.empty();
  for (int i = 0; isFirst && i < ften_program_output_count(task.Program); ++i)
  {
    const ften_output& output = *ften_program_output(task.Program, i);
    report.Outputs.push_back(
      { output.name, output.is_uniform ? vtkDataObject::FIELD : association, output.components });
  }
}

}

void Calculate(Execution& execution, const Binding& binding, double time)
{
  const Team& team = execution.Ranks;
  Report& report = execution.Result;
  std::vector<bool> active(execution.Blocks.size());
  for (const Binding::Job& job : binding.Jobs)
  {
    active[job.Block] = job.Samples > 0;
  }
  const Layout layout(execution, active);
  WarnOfOtherLeaves(execution);
  if (binding.ReductionCount > 0)
  {
    WarnOfSharedPoints(execution, layout, binding.Association);
  }
  const std::vector<Reach> reaches = SupplyHalo(execution, binding, layout);
  Tasks tasks;
  team.Together(
    [&]
    {
      for (const Binding::Job& job : binding.Jobs)
      {
        tasks.emplace_back(execution, binding, layout, job, reaches[tasks.size()], time);
      }
    });

  RunStages(execution, binding, tasks);
  FillGhosts(execution, binding, layout, reaches, tasks);

  const Task* finished = nullptr;
  team.Together(
    [&]
    {
      for (const Task& task : tasks)
      {
        const bool isFinished = task.HasSamples || !binding.HasSamples;
        task.AttachOutputs(isFinished);
        if (isFinished)
        {
          finished = finished ? finished : &task;
          Describe(task, binding.Association, report);
        }
      }
    });
  ShareUniformOutputs(execution, finished);
  if (report.Run.rounded_integers)
  {
    report.Warn("64-bit integers beyond 2^53 were rounded to the nearest real number");
  }
}

}
