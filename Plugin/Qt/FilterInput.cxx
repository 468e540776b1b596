#include "FilterInput.h"

#include <vtkAbstractArray.h>
#include <vtkEventQtSlotConnect.h>
#include <vtkFieldData.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPolyData.h>
#include <vtkSMProperty.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>

#include <algorithm>
#include <tuple>

namespace fieldtensor
{
namespace
{

template <typename Visit>
void ForEachArray(vtkPVDataInformation* data, Visit visit)
{
  for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::FIELD })
  {
    auto* arrays = data ? data->GetAttributeInformation(association) : nullptr;
    for (int i = 0; arrays && i < arrays->GetNumberOfArrays(); ++i)
    {
      if (arrays->GetArrayInformation(i)->GetName())
      {
        visit(arrays->GetArrayInformation(i), association);
      }
    }
  }
}

const char* Kind(int association)
{
  return association == vtkDataObject::POINT ? "Point"
    : association == vtkDataObject::CELL     ? "Cell"
                                             : "Global";
}

}

QIcon FilterInput::Array::icon() const
{
  return QIcon(QString(":/pqWidgets/Icons/pq%1Data.svg").arg(Kind(this->Association)));
}

QString FilterInput::Array::description() const
{
  return QString(this->Association == vtkDataObject::FIELD ? "Field" : Kind(this->Association)) +
    (this->Components == 1 ? tr(" data, scalar")
                           : tr(" data, %1 components").arg(this->Components));
}

FilterInput::FilterInput(vtkSMProxy* filter, QObject* parent)
  : QObject(parent)
  , Filter(filter)
{
  this->Connections->Connect(
    filter->GetProperty("Input"), vtkCommand::ModifiedEvent, this, SLOT(watch()));
  this->Connections->Connect(filter->GetProperty("AttributeType"),
    vtkCommand::UncheckedPropertyModifiedEvent, this, SIGNAL(changed()));
  this->watch();
}

FilterInput::~FilterInput() = default;

void FilterInput::watch()
{
  this->SourceConnection->Disconnect();
  if (vtkSMProxy* source = vtkSMPropertyHelper(this->Filter, "Input").GetAsProxy())
  {
    this->SourceConnection->Connect(source, vtkCommand::UpdateDataEvent, this, SIGNAL(changed()));
  }
  Q_EMIT this->changed();
}

vtkPVDataInformation* FilterInput::information() const
{
  vtkSMPropertyHelper input(this->Filter, "Input");
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  vtkPVDataInformation* data = source ? source->GetDataInformation(input.GetOutputPort()) : nullptr;
  return data && !data->IsNull() ? data : nullptr;
}

int FilterInput::attributeType() const
{
  return vtkSMUncheckedPropertyHelper(this->Filter, "AttributeType").GetAsInt();
}

ften_mesh_kind FilterInput::meshKind() const
{
  vtkPVDataInformation* data = this->information();
  const auto has = [&](int type)
  { return data && (data->DataSetTypeIsA(type) || data->HasDataSetType(type)); };
  return has(VTK_IMAGE_DATA)    ? FTEN_MESH_IMAGE
    : has(VTK_RECTILINEAR_GRID) ? FTEN_MESH_RECTILINEAR
    : has(VTK_STRUCTURED_GRID)  ? FTEN_MESH_CURVILINEAR
                                : FTEN_MESH_UNSTRUCTURED;
}

std::vector<FilterInput::Array> FilterInput::arrays() const
{
  const int wanted = this->attributeType();
  std::vector<Array> found;
  ForEachArray(this->information(),
    [&](vtkPVArrayInformation* array, int association)
    {
      const bool isReadable = association == vtkDataObject::FIELD
        ? array->GetNumberOfTuples() >= 1
        : wanted < 0 || wanted == association;
      if (isReadable && array->GetDataType() != VTK_STRING && array->GetDataType() != VTK_VARIANT)
      {
        found.push_back(
          { QString::fromUtf8(array->GetName()), association, array->GetNumberOfComponents() });
      }
    });
  // ParaView 5 lists them by name, and 6 as they come.
  std::sort(found.begin(), found.end(),
    [](const Array& a, const Array& b)
    { return std::tie(a.Association, a.Name) < std::tie(b.Association, b.Name); });
  return found;
}

vtkSmartPointer<vtkDataSet> FilterInput::standIn() const
{
  if (!this->information())
  {
    return nullptr;
  }
  vtkSmartPointer<vtkDataSet> dataset = vtkSmartPointer<vtkPolyData>::New();
  ForEachArray(this->information(),
    [&](vtkPVArrayInformation* array, int association)
    {
      auto empty = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array->GetDataType()));
      const int components = array->GetNumberOfComponents();
      empty->SetName(array->GetName());
      empty->SetNumberOfComponents(components);
      for (int c = 0; components > 1 && c < components; ++c)
      {
        empty->SetComponentName(c, array->GetComponentName(c));
      }
      if (association == vtkDataObject::FIELD)
      {
        // A message gives the count. Memory that is never touched costs nothing.
        empty->SetNumberOfTuples(array->GetNumberOfTuples());
      }
      dataset->GetAttributesAsFieldData(association)->AddArray(empty);
    });
  return dataset;
}

}
