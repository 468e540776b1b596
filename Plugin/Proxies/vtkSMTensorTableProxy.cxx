#include "vtkSMTensorTableProxy.h"

#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVXMLElement.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMTensorTableProxy);

vtkSMTensorTableProxy::vtkSMTensorTableProxy()
{
  this->AddObserver(vtkCommand::UpdateDataEvent, this, &vtkSMTensorTableProxy::UpdateViewHint);
}

void vtkSMTensorTableProxy::UpdateViewHint()
{
  this->UpdatePropertyInformation();
  vtkNew<vtkPVXMLElement> hints; // the present ones may be those of all tables
  this->GetHints()->CopyTo(hints);
  hints->FindNestedElementByName("View")->SetAttribute(
    "type", vtkSMPropertyHelper(this, "PreferredView").GetAsString());
  this->SetHints(hints);
}

// ParaView's defaults for a new representation leave alone what is set here.
void vtkSMTensorTableProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer)
{
  this->Superclass::AddConsumer(property, consumer);
  const char* key = vtkSMPropertyHelper(this, "KeyColumn").GetAsString();
  if (!key || !*key || !consumer->GetProperty("XArrayName") ||
    !consumer->GetProperty("SeriesVisibility") ||
    vtkSMPropertyHelper(consumer, "SeriesVisibility").GetNumberOfElements() > 0)
  {
    return;
  }
  vtkSMPropertyHelper(consumer, "UseIndexForXAxis").Set(0);
  vtkSMPropertyHelper(consumer, "XArrayName").Set(key);
  vtkSMPropertyHelper(consumer, "SeriesVisibility").SetStatus(key, 0);
}
