#include "Controller.h"

#include <vtkMultiProcessController.h>

#include <vector>

namespace fieldtensor
{
namespace
{

constexpr int MessageTag = 0x4654; // apart from ParaView's own

vtkMultiProcessController* Controller(void* context)
{
  return static_cast<vtkMultiProcessController*>(context);
}

bool Maximum(void* context, int64_t* value)
{
  const long long mine = *value;
  long long greatest = mine;
  const bool done = Controller(context)->AllReduce(&mine, &greatest, 1, vtkCommunicator::MAX_OP);
  *value = greatest;
  return done;
}

bool AllGather(
  void* context, const void* mine, void* all, const int64_t* sizes, const int64_t* offsets)
try
{
  const int count = Controller(context)->GetNumberOfProcesses();
  std::vector<vtkIdType> lengths(sizes, sizes + count);
  std::vector<vtkIdType> starts(offsets, offsets + count);
  return Controller(context)->AllGatherV(static_cast<const char*>(mine), static_cast<char*>(all),
    lengths[Controller(context)->GetLocalProcessId()], lengths.data(), starts.data());
}
catch (const std::bad_alloc&)
{
  return false;
}

bool Send(void* context, const void* data, int64_t size, int receiver)
{
  return Controller(context)->Send(static_cast<const char*>(data), size, receiver, MessageTag);
}

bool Receive(void* context, void* data, int64_t size, int sender)
{
  return Controller(context)->Receive(static_cast<char*>(data), size, sender, MessageTag);
}

}

ften_communicator CommunicatorOf(vtkMultiProcessController* controller)
{
  if (!controller)
  {
    return {};
  }
  return { controller, controller->GetLocalProcessId(), controller->GetNumberOfProcesses(), Maximum,
    AllGather, Send, Receive };
}

}
