/* The CUDA text of a pass: a thin loop around what engines/emit.h writes. It depends on types,
 * layouts and borders, and on no size or value. Its kernels are ft_pass and ft_fold. */
#ifndef FTEN_ENGINES_CUDA_SOURCE_H
#define FTEN_ENGINES_CUDA_SOURCE_H

#include "engines/cuda/layout.h"

enum {
    FTEN_PARAMETER_BYTES = 4096 /* larger arguments go by their address in device memory */
};

/* The kernel's view of an array. */
typedef struct ften_array_argument {
    uint64_t data;
    uint64_t anchor;       /* a tapped array's sample at the interior's start; else at the slab's */
    int64_t first[3];      /* from the first sample of the whole grid */
    int64_t last_place[3]; /* one less than the length */
    int64_t strides[3];    /* in bytes */
} ften_array_argument;

/* The uniforms follow the arrays, in the pass's real type. */
typedef struct ften_pass_arguments {
    uint64_t tables;  /* a row per load that is not a column, from the slab's first position */
    uint64_t tallies; /* thread by thread, one per reduction */
    uint64_t rounded; /* an int that is set on reading an integer beyond 2^53 */
    int64_t table_pitch;
    int64_t skip_bits;
    int64_t origin[3]; /* the whole grid's first index */
    int64_t size[3];
    int64_t first[3]; /* the slab, from there */
    int64_t lengths[3];
    /* These count from the slab's first sample. */
    int64_t interior_first[3]; /* where a thread's first sample may lie */
    int64_t interior_lengths[3];
    int64_t owned_first[3];
    int64_t owned_last[3];
    ften_array_argument arrays[];
} ften_pass_arguments;

typedef struct ften_fold_arguments {
    uint64_t tallies;
    int64_t kept;
    int64_t count;
} ften_fold_arguments;

int64_t ften_pass_arguments_bytes(const ften_cuda_layout *layout);

/* The caller frees `*source`. */
ften_status ften_cuda_source(const ften_cuda_layout *layout, char **source, ften_error *error);

/* The texts in cuda/device. */
extern const char ften_cuda_common_text[];
extern const char ften_cuda_pass_text[];
extern const char ften_cuda_tally_text[];
extern const char ften_cuda_copy_text[];
extern const char ften_cuda_kernel_text[];

#endif
