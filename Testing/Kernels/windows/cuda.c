/* The driver and NVRTC are found by the names that they have on Windows. */
#include "cuda/check.h"

#include "engines/cuda/compiler.h"
#include "engines/cuda/driver.h"

#include <string.h>

enum {
    SKIPPED = 77
};

int failures;

int main(void)
{
    int count;
    ften_error error;
    REQUIRE(ften_gpu_count(&count, &error) == FTEN_NO_DEVICE);
    REQUIRE(strstr(error.message, "the test's driver has no GPU"));

    ften_cubin cubin;
    ften_status status = ften_cubin_compile("__global__ void f(float *x) { x[0] = sinf(x[1]); }",
                                            90, 13000, &(ften_progress){0}, &cubin, &error);
    if (status != FTEN_OK) {
        puts(error.message);
        return status == FTEN_NO_DEVICE ? SKIPPED : 1;
    }
    CHECK(memcmp(cubin.code, "\177ELF", 4) == 0);
    ften_cubin_release(&cubin);
    return failures != 0;
}
