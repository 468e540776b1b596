#include "Preview.h"

#include "Adapter/Dataset.h"

#include <vtkDataSet.h>

namespace fieldtensor
{

Preview::Preview(vtkDataSet* standIn, ften_mesh_kind kind, const ften_calculation& calculation)
{
  const auto unused = vtk::TakeSmartPointer(standIn->NewInstance());
  Dataset data(standIn, unused);
  ften_dataset_piece piece = data.failure ? ften_dataset_piece{} : data.pieces[0];
  piece.mesh.kind = kind;
  piece.mesh.extent = { { 0, -1, 0, -1, 0, -1 } };
  data.pieces = &piece;
  ften_dataset_report report;
  ften_dataset_preview(&data, &calculation, &report, &this->Error);
  for (int i = 0; i < report.output_count; ++i)
  {
    const ften_reported_output& output = report.outputs[i];
    this->Outputs.push_back({ output.name, output.components, output.association });
  }
  this->Warnings.assign(report.warnings, report.warnings + report.warning_count);
  this->Notes.assign(report.notes, report.notes + report.note_count);
  ften_dataset_report_release(&report);
}

}
