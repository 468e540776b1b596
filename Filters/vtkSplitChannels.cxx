#include "vtkSplitChannels.h"

#include "Adapter/JSON.h"
#include "Choice.h"
#include "Execution.h"

#include <fieldtensor/stacking.h>

#include <vtkObjectFactory.h>

using namespace fieldtensor;

vtkStandardNewMacro(vtkSplitChannels);

int vtkSplitChannels::Execute(Execution& execution)
{
  const ften_split_options options = { this->Array.c_str(), AssociationChoice(this->AttributeType),
    this->Channels.c_str(), this->Suffix.c_str(), !this->Denormalize, &JSONCodec };
  return ften_dataset_split(
    &execution.Data, &options, &execution.Options, &execution.Report, &execution.Error);
}

void vtkSplitChannels::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Array: " << this->Array << "\n"
     << indent << "Channels: " << this->Channels << "\n"
     << indent << "Suffix: " << this->Suffix << "\n"
     << indent << "Denormalize: " << this->Denormalize << "\n";
}
