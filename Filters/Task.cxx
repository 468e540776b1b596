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

#include <cstring>

namespace fieldtensor
{

namespace
{

int64_t TupleBytes(const ften_output& output)
{
  return output.components * static_cast<int64_t>(ften_dtype_size(output.dtype));
}

}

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
  this->Computed = this->Stored = covered;
  if (this->HasSamples)
  {
    this->Grid = layout.GetGrid(place, this->Association);
    this->Piece.grid = this->Grid ? &*this->Grid : nullptr;
    Call(ften_program_check_grid, this->Program, this->Piece.grid);
  }
  if (this->Grid)
  {
    covered = Layout::GetSamples(place, reach.Covered, this->Association);
    this->Computed = Layout::GetSamples(place, reach.Results, this->Association);
    this->Stored = Layout::GetSamples(place, reach.Output, this->Association);
    if (reach.Output != place.Extent)
    {
      Crop(vtkImageData::SafeDownCast(this->Output), reach.Output, bytesCopied);
    }
  }
  this->OutputExtent = this->Computed.ToExtent();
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
      output.is_uniform ? 1 : this->Stored.Count(), output.component_names);
    const Box::Index& first = this->Computed.First;
    const int64_t skipped = output.is_uniform || this->Computed.IsEmpty()
      ? 0
      : this->Stored.Offset(first[0], first[1], first[2]);
    this->Buffers.push_back(
      static_cast<char*>(this->Outputs.back().Data) + skipped * TupleBytes(output));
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

ArraysByName Task::SpreadOutputs() const
{
  ArraysByName arrays;
  const Box& box = this->Computed;
  for (int i = 0; i < static_cast<int>(this->Outputs.size()); ++i)
  {
    const ften_output& output = *ften_program_output(this->Program, i);
    if (output.is_uniform)
    {
      continue;
    }
    arrays[output.name] = this->Outputs[i].Array;
    // Rows only move up, so the last goes first.
    for (int64_t k = box.Last[2]; k >= box.First[2]; --k)
    {
      for (int64_t j = box.Last[1]; j >= box.First[1]; --j)
      {
        const int64_t tuple = TupleBytes(output);
        char* from = static_cast<char*>(this->Buffers[i]) + box.Offset(box.First[0], j, k) * tuple;
        char* to = static_cast<char*>(this->Outputs[i].Data) +
          this->Stored.Offset(box.First[0], j, k) * tuple;
        if (to != from)
        {
          std::memmove(to, from, box.Length(0) * tuple);
        }
      }
    }
  }
  return arrays;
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
