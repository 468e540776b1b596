#include "fieldtensor/view.h"

#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_INDEX_DIGITS = 9
};

ften_status ften_device_parse(const char *name, ften_device *device, ften_error *error)
{
    name = name ? name : "";
    const char *index = strncmp(name, "cuda:", 5) == 0 ? name + 5 : "";
    size_t digits = strspn(index, "0123456789");
    if (strcmp(name, "cpu") == 0)
        *device = (ften_device){FTEN_CPU, 0};
    else if (strcmp(name, "cuda") == 0)
        *device = (ften_device){FTEN_CUDA, 0};
    else if (digits > 0 && digits <= MAX_INDEX_DIGITS && !index[digits])
        *device = (ften_device){FTEN_CUDA, (int)strtol(index, NULL, 10)};
    else
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "unknown device \"%s\": write \"cpu\", \"cuda\" or \"cuda:N\"", name);
    return FTEN_OK;
}

const char *ften_device_name(ften_device device, char name[FTEN_DEVICE_NAME_SIZE])
{
    if (device.kind == FTEN_CPU)
        (void)snprintf(name, FTEN_DEVICE_NAME_SIZE, "cpu");
    else
        (void)snprintf(name, FTEN_DEVICE_NAME_SIZE, "cuda:%d", device.index);
    return name;
}

bool ften_device_equal(ften_device a, ften_device b)
{
    return a.kind == b.kind && (a.kind == FTEN_CPU || a.index == b.index);
}
