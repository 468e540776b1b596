/* The Axes parser. The first bytes give a shape, and the rest is the text. */
#include "fieldtensor/npy.h"

#include <stdlib.h>
#include <string.h>

/* Every axis longer than 1 must have exactly one meaning. */
static bool covers(const ften_axes *axes, ften_shape shape)
{
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++) {
        int position = axes->positions[axis];
        if (position >= shape.rank || (position >= 0 && shape.extents[position] < 0))
            return false;
        if (position >= 0)
            shape.extents[position] = -1;
    }
    return llabs(ften_shape_size(&shape)) == 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= FTEN_MAX_RANK)
        return 0;
    ften_shape shape = {.rank = data[0] % (FTEN_MAX_RANK + 1)};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = data[1 + axis] % 16;
    char *text = strndup((const char *)data + 1 + FTEN_MAX_RANK, size - 1 - FTEN_MAX_RANK);
    ften_axes axes;
    ften_error error = {0};
    if (ften_axes_resolve(text, &shape, &axes, &error) == FTEN_OK ? !covers(&axes, shape)
                                                                  : !error.message[0])
        abort();
    free(text);
    return 0;
}
