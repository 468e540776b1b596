#include "vtkTensorTable.h"

#include "Adapter/Arrays.h"
#include "Execution.h"

#include <fieldtensor/table.h>

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

#include <cstdio>
#include <cstring>
#include <memory>

namespace
{

vtkSmartPointer<vtkAbstractArray> ArrayOf(const ften_table_column& column, int64_t rows)
{
  if (column.dtype == FTEN_NO_DTYPE)
  {
    auto texts = vtkSmartPointer<vtkStringArray>::New();
    texts->SetName(column.name);
    for (int64_t row = 0; row < rows; ++row)
    {
      texts->InsertNextValue(static_cast<const char* const*>(column.values)[row]);
    }
    return texts;
  }
  ften_array description = {};
  description.name = column.name;
  description.dtype = column.dtype;
  description.components = column.components;
  description.component_names = column.component_names;
  description.tuples = rows;
  void* data;
  const vtkSmartPointer<vtkDataArray> numbers = fieldtensor::NewArray(description, data);
  std::memcpy(data, column.values, ften_dtype_size(column.dtype) * rows * column.components);
  return numbers.Get();
}

const char* ViewFor(const ften_table& table)
{
  // Blocks have a number and a name, and lines of a grid two coordinates.
  if (table.key_count != 1)
  {
    return "SpreadSheetView";
  }
  return table.kind == FTEN_TABLE_HISTOGRAM ? "XYBarChartView" : "XYChartView";
}

}

vtkStandardNewMacro(vtkTensorTable);

int vtkTensorTable::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkTable");
  return 1;
}

// The executive makes the table; the superclass would make an object like the input.
int vtkTensorTable::RequestDataObject(
  vtkInformation*, vtkInformationVector**, vtkInformationVector*)
{
  return 1;
}

int vtkTensorTable::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  outputVector->GetInformationObject(0)->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  return this->Superclass::RequestInformation(request, inputVector, outputVector);
}

int vtkTensorTable::Execute(fieldtensor::Execution& execution)
{
  this->PreferredView = ViewFor({});
  this->KeyColumn.clear();
  return this->Superclass::Execute(execution);
}

int vtkTensorTable::Calculate(
  ften_session* session, const ften_calculation& calculation, fieldtensor::Execution& execution)
{
  ften_table table;
  const ften_status status = ften_dataset_tabulate(session, &execution.Data, &calculation,
    &execution.Options, &table, &execution.Report, &execution.Error);
  const std::unique_ptr<ften_table, decltype(&ften_table_release)> owner(
    &table, ften_table_release);
  vtkTable* output = vtkTable::GetData(execution.OutputInformation);
  try
  {
    this->PreferredView = ViewFor(table);
    this->KeyColumn = table.key_count ? table.columns->name : "";
    const int64_t rows = execution.Data.communicator.rank == 0 ? table.row_count : 0;
    for (int i = 0; i < table.column_count; ++i)
    {
      output->AddColumn(ArrayOf(table.columns[i], rows));
    }
  }
  catch (const std::exception& exception)
  {
    output->Initialize();
    std::snprintf(execution.Error.message, sizeof execution.Error.message, "%s", exception.what());
    return execution.Error.status = FTEN_NO_MEMORY;
  }
  return status;
}

void vtkTensorTable::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "PreferredView: " << this->PreferredView << "\n"
     << indent << "KeyColumn: " << this->KeyColumn << "\n";
}
