/* What the files that write a pass's CUDA text share. */
#ifndef FTEN_ENGINES_CUDA_WRITER_H
#define FTEN_ENGINES_CUDA_WRITER_H

#include "engines/cuda/layout.h"
#include "support/text.h"

typedef struct ften_cuda_writer {
    ften_text text;
    const ften_cuda_layout *layout;
    const ften_pass *pass;
} ften_cuda_writer;

#define WRITE(...) ften_text_append(&w->text, __VA_ARGS__)

static inline const char *ften_cuda_real(const ften_cuda_writer *w)
{
    return w->pass->real == FTEN_FLOAT32 ? "float" : "double";
}

/* Follows "ft_". */
static inline const char *ften_cuda_type(const ften_cuda_writer *w, int array)
{
    return ften_dtype_name(w->layout->arrays[array].column.dtype);
}

/* The function of device/pass.cuh that maps a position into the grid. */
static inline const char *ften_cuda_border(const ften_cuda_writer *w, int axis)
{
    static const char *const functions[] = {
        [FTEN_BORDER_EDGE] = "ft_clamped",           [FTEN_BORDER_PERIODIC] = "ft_periodic",
        [FTEN_BORDER_MIRROR] = "ft_mirrored",        [FTEN_BORDER_ZERO] = "ft_clamped",
        [FTEN_BORDER_PERIODIC_CLOSED] = "ft_closed", [FTEN_BORDER_REFLECT] = "ft_reflected"};
    return functions[w->layout->job->borders[axis]];
}

/* The first load of the same array and taps. Sharing its address keeps a wide array's kernel quick
 * to compile. */
int ften_cuda_address_of(const ften_cuda_writer *w, int load);

/* These write a thread's way through its samples, around the pass's statements: runs.c for one row
 * of dense arrays, and paths.c for all else. For each copy `c` of the statements they declare
 *   counts_c                whether reductions take the sample, unless it is skipped
 *   run_ARRAY               in runs.c: the values of all copies
 *   near_LOAD_c, own_ARRAY_c, x_c, y_c, z_c
 *                           in paths.c: addresses, and the sample's indices within the slab */
void ften_cuda_write_runs(ften_cuda_writer *w);
void ften_cuda_write_paths(ften_cuda_writer *w);

#endif
