#include "Task.h"

#include "Crop.h"
#include "Execution.h"
#include "Failure.h"
#include "Layout.h"

#include <vtkCellCenters.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkPointSet.h>

namespace fieldtensor
{

Task::Task(const Execution& execution, const Binding& binding, const Layout& layout,
  const Binding::Job& job, const Reach& reach, double time)
  : Program(job.Program)
  , HasSamples(job.Samples > 0)
  , Input(execution.Blocks[job.Block].Input)
  , Output(execution.Blocks[job.Block].Output)
  , Association(binding.Association)
{
  int64_t& bytesCopied = execution.Result.BytesCopied;
  const Layout::Piece& place = layout.GetPiece(job.Block);
  Box covered = { { 0, 0, 0 }, { job.Samples - 1, 0, 0 } };
  Box results = covered;
  if (this->HasSamples)
  {
    this->Grid = layout.GetGrid(place, this->Association);
    this->Piece.grid = this->Grid ? &*this->Grid : nullptr;
    Call(ften_program_check_grid, this->Program, this->Piece.grid);
  }
  if (this->Grid)
  {
    covered = Layout::GetSamples(place, reach.Covered, this->Association);
    results = Layout::GetSamples(place, reach.Results, this->Association);
    if (reach.Results != place.Extent)
    {
      Crop(vtkImageData::SafeDownCast(this->Output), reach.Results, bytesCopied);
    }
  }
  this->OutputExtent = results.ToExtent();
  this->Piece.extent = covered.ToExtent();
  this->Piece.output_extent = &this->OutputExtent;
  this->Piece.time = time;
  if (this->HasSamples && binding.ReductionCount > 0)
  {
    this->Owned.emplace(
      execution, layout, job.Block, this->Association, this->Grid ? &covered : nullptr);
    this->Owned->Apply(this->Piece);
  }

  this->BorrowFields(job, reach, bytesCopied);
  if (this->HasSamples && !this->Grid && ften_program_reads_positions(this->Program))
  {
    this->BorrowPositions(bytesCopied);
  }
  for (int i = 0; i < ften_program_output_count(this->Program); ++i)
  {
    const ften_output& output = *ften_program_output(this->Program, i);
    this->Outputs.emplace_back(output.name, output.dtype, output.components,
      output.is_uniform ? 1 : results.Count(), output.component_names);
    this->Buffers.push_back(this->Outputs.back().Data);
  }
  this->Piece.outputs = this->Buffers.data();
}

void Task::BorrowFields(const Binding::Job& job, const Reach& reach, int64_t& bytesCopied)
{
  this->Fields.resize(job.Fields.size());
  this->Piece.fields = this->Fields.data();
  for (size_t i = 0; i < job.Fields.size(); ++i)
  {
    if (!ften_program_reads_field(this->Program, static_cast<int>(i)))
    {
      continue;
    }
    auto* array = vtkDataArray::SafeDownCast(job.Fields[i].Array);
    const auto widened = reach.Widened.find(array->GetName());
    const bool isOwn = widened == reach.Widened.end();
    BorrowedArray& borrowed =
      this->Borrowed.emplace_back(isOwn ? array : widened->second.Get(), bytesCopied);
    borrowed.ReadAs(ElementType(array)); // widened bits are bytes
    this->Fields[i] = borrowed.GetField(isOwn ? this->Input : nullptr);
  }
}

void Task::BorrowPositions(int64_t& bytesCopied)
{
  auto* pointSet = vtkPointSet::SafeDownCast(this->Input);
  const bool cells = this->Association == vtkDataObject::CELL;
  if (pointSet && !cells && ElementType(pointSet->GetPoints()->GetData()) >= FTEN_FLOAT32)
  {
    this->Positions =
      this->Borrowed.emplace_back(pointSet->GetPoints()->GetData(), bytesCopied).GetField(pointSet);
  }
  else
  {
    const vtkIdType count = this->Input->GetNumberOfElements(this->Association);
    const NewArray positions(nullptr, FTEN_FLOAT64, 3, count);
    if (cells)
    {
      vtkCellCenters::ComputeCellCenters(
        this->Input, vtkDoubleArray::SafeDownCast(positions.Array));
    }
    for (vtkIdType i = 0; !cells && i < count; ++i)
    {
      this->Input->GetPoint(i, static_cast<double*>(positions.Data) + 3 * i);
    }
    bytesCopied += count * 3 * positions.Array->GetDataTypeSize();
    this->Positions = this->Borrowed.emplace_back(positions.Array, bytesCopied).GetField(nullptr);
  }
  this->Piece.positions = &this->Positions;
}

void Task::AttachOutputs(bool withUniform) const
{
  const auto isUniform = [&](int i) { return ften_program_output(this->Program, i)->is_uniform; };
  int last = static_cast<int>(this->Outputs.size()) - 1;
  while (last >= 0 && isUniform(last))
  {
    --last;
  }
  for (int i = 0; i < static_cast<int>(this->Outputs.size()); ++i)
  {
    if (!isUniform(i))
    {
      Attach(this->Output->GetAttributes(this->Association), this->Outputs[i].Array, i == last);
    }
    else if (withUniform)
    {
      this->Output->GetFieldData()->AddArray(this->Outputs[i].Array);
    }
  }
}

}
