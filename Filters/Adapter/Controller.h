// ParaView's parallel engine as the library's communicator.
#ifndef fieldtensor_Adapter_Controller_h
#define fieldtensor_Adapter_Controller_h

#include <fieldtensor/dataset.h>

class vtkMultiProcessController;

namespace fieldtensor
{

// The controller may be null, and is borrowed.
ften_communicator CommunicatorOf(vtkMultiProcessController* controller);

}

#endif
