#include "fieldtensor/status.h"

const char *ften_version(void)
{
    return FTEN_VERSION;
}
