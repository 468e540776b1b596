/* Running a hand-written kernel on a session's GPU, for operators that are not passes. */
#ifndef FTEN_ENGINES_CUDA_KERNEL_H
#define FTEN_ENGINES_CUDA_KERNEL_H

#include "engines/cuda/engine.h"
#include "fieldtensor/gpu.h"

/* `body` is the statements of one thread, in what C and CUDA C++ share: no headers, shared memory,
 * atomics or barriers. It is built once for each text, element types and counts, so sizes and
 * values belong in `integers` and `reals`. It sees
 *
 *   x, y, z              the thread's position within `range`, as ft_int64
 *   FT_IN(n, x, y, z)    input n at that position of its own extent, in its own type; float16
 *                        comes as float, and bool as 0 or 1. `n` is a literal. Nothing is clamped.
 *   FT_OUT(n, x, y, z)   the same for output n, to assign to
 *   FT_INTEGER(n), FT_REAL(n)   an ft_int64 and a double; `n` may be computed
 *   ft_int32, ft_float32 and so on, and C's mathematical functions
 *
 * Columns lie on the host or on the session's GPU, and must fit there whole. A host input whose
 * `field` has an identity stays in the device cache, as a pass's does. Every sample of a host
 * output's extent must be written. */
typedef struct ften_cuda_kernel {
    const char *definitions; /* null, or types and FT_INLINE functions for the body */
    const char *body;
    ften_extent range;
    const ften_column *inputs;
    const ften_column *outputs;
    const int64_t *integers;
    const double *reals;
    int input_count;
    int output_count;
    int integer_count;
    int real_count;
} ften_cuda_kernel;

/* Complete on return. `options` and `report` are not null, and serve as a job's do. */
ften_status ften_cuda_launch(ften_cuda_session *session, const ften_cuda_kernel *kernel,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error);

/* A host list as a column, read as FT_IN(n, i, 0, 0). `identified` may be null; of it only the
 * identity and version count. */
static inline ften_column ften_list_column(const void *data, ften_dtype dtype, int64_t count,
                                           const ften_field *identified)
{
    return (ften_column){.data = (void *)data,
                         .strides = {1, count, count},
                         .extent = ften_list_extent(count),
                         .dtype = dtype,
                         .field = identified,
                         .field_components = 1};
}

#endif
