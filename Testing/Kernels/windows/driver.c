/* An nvcuda.dll on a machine without a GPU. It exports what the library asks for. */
#include "engines/cuda/driver.h"

static CUresult answer(CUresult result, const char **text, const char *function)
{
    if (__builtin_strcmp(function, "cuGetErrorString") != 0)
        return CUDA_ERROR_NO_DEVICE;
    *text = result == CUDA_ERROR_NO_DEVICE ? "the test's driver has no GPU" : "?";
    return CUDA_SUCCESS;
}

#define EXPORT(name)                                                                               \
    CUresult export_##name(CUresult result, const char **text) __asm__(FTEN_QUOTE(name));          \
    CUresult export_##name(CUresult result, const char **text)                                     \
    {                                                                                              \
        return answer(result, text, #name);                                                        \
    }

FTEN_DRIVER_FUNCTIONS(EXPORT)
