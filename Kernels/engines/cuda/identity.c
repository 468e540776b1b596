#include "fieldtensor/gpu.h"

#include <stdatomic.h>

uint64_t ften_device_identity(void)
{
    static _Atomic uint64_t next = UINT64_C(1) << 63;
    return next++;
}
