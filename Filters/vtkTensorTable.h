/**
 * @class   vtkTensorTable
 * @brief   Computes a table of statistics with a program of tensor math
 *
 * It has the calculator's properties, and gives a vtkTable with one row for each group of the
 * program's statistics. Under MPI rank 0 has the rows. After an error the table is empty.
 * docs/statistics.md describes the groups and the columns.
 */
#ifndef vtkTensorTable_h
#define vtkTensorTable_h

#include "vtkTensorCalculator.h"

class VTKFIELDTENSORFILTERS_EXPORT vtkTensorTable : public vtkTensorCalculator
{
public:
  static vtkTensorTable* New();
  vtkTypeMacro(vtkTensorTable, vtkTensorCalculator);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /**
   * The ParaView view that suits the last table: "XYChartView", "XYBarChartView" or
   * "SpreadSheetView".
   */
  vtkGetCharFromStdStringMacro(PreferredView);

  /**
   * The name of the last table's first column, if that says which group a row is; else empty.
   */
  vtkGetCharFromStdStringMacro(KeyColumn);

protected:
  vtkTensorTable() = default;
  ~vtkTensorTable() override = default;

  int Calculate(ften_session* session, const ften_calculation& calculation,
    fieldtensor::Execution& execution) override;
  int Execute(fieldtensor::Execution& execution) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  vtkTensorTable(const vtkTensorTable&) = delete;
  void operator=(const vtkTensorTable&) = delete;

  std::string PreferredView = "SpreadSheetView";
  std::string KeyColumn;
};

#endif
