#include "fieldtensor/view.h"

#include "support/error.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} dtypes[] = {
    [FTEN_NO_DTYPE] = {"none", 0},
    [FTEN_BOOL] = {"bool", 1},
    [FTEN_INT8] = {"int8", 1},
    [FTEN_UINT8] = {"uint8", 1},
    [FTEN_INT16] = {"int16", 2},
    [FTEN_UINT16] = {"uint16", 2},
    [FTEN_INT32] = {"int32", 4},
    [FTEN_UINT32] = {"uint32", 4},
    [FTEN_INT64] = {"int64", 8},
    [FTEN_UINT64] = {"uint64", 8},
    [FTEN_FLOAT16] = {"float16", 2},
    [FTEN_FLOAT32] = {"float32", 4},
    [FTEN_FLOAT64] = {"float64", 8},
    [FTEN_COMPLEX64] = {"complex64", 8},
    [FTEN_COMPLEX128] = {"complex128", 16},
};

static ften_dtype known_or_none(ften_dtype dtype)
{
    return (size_t)dtype < sizeof dtypes / sizeof *dtypes ? dtype : FTEN_NO_DTYPE;
}

size_t ften_dtype_size(ften_dtype dtype)
{
    return dtypes[known_or_none(dtype)].size;
}

const char *ften_dtype_name(ften_dtype dtype)
{
    return dtypes[known_or_none(dtype)].name;
}

ften_status ften_dtype_parse(const char *name, ften_dtype *dtype, ften_error *error)
{
    name = name ? name : "";
    for (int known = FTEN_BOOL; known <= FTEN_COMPLEX128; known++)
        if (strcmp(name, dtypes[known].name) == 0) {
            *dtype = (ften_dtype)known;
            return FTEN_OK;
        }
    return ften_fail(error, FTEN_BAD_TYPE,
                     "unknown element type \"%s\": there are bool, int8 to int64, uint8 to uint64, "
                     "float16, float32, float64, complex64 and complex128",
                     name);
}

ften_dtype ften_dtype_real(ften_dtype dtype)
{
    return dtype == FTEN_COMPLEX64 ? FTEN_FLOAT32 : dtype == FTEN_COMPLEX128 ? FTEN_FLOAT64 : dtype;
}
