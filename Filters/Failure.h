// How the filters' helpers fail. vtkFieldTensorFilter catches it; nothing is thrown past a filter.
#ifndef fieldtensor_Failure_h
#define fieldtensor_Failure_h

#include <fieldtensor/status.h>

#include <stdexcept>
#include <string>

namespace fieldtensor
{

class Failure : public std::runtime_error
{
public:
  explicit Failure(const std::string& message, ften_status status = FTEN_BAD_ARGUMENT)
    : std::runtime_error(message)
    , Status(status)
  {
  }

  explicit Failure(const ften_error& error)
    : Failure(error.message, error.status)
  {
  }

  ften_status Status;
};

// Calls a function of the C library, adding its last argument, the error, and throws if it fails.
template <typename Function, typename... Arguments>
void Call(Function function, Arguments... arguments)
{
  ften_error error;
  if (function(arguments..., &error) != FTEN_OK)
  {
    throw Failure(error);
  }
}

}

#endif
