// VTK's jsoncpp as the library's parser and printer.
#ifndef fieldtensor_Adapter_JSON_h
#define fieldtensor_Adapter_JSON_h

#include <fieldtensor/json.h>

namespace fieldtensor
{

extern const ften_json_codec JSONCodec;

}

#endif
