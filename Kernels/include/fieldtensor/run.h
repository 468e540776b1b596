/* Running a compiled program on one piece of data, or stage by stage on many.
 * Zero every struct before filling it: zero is each member's default. */
#ifndef FIELDTENSOR_RUN_H
#define FIELDTENSOR_RUN_H

#include "fieldtensor/program.h"

/* The data of one field. It is read in place and never written. */
typedef struct ften_field {
    /* One view per component, of the compiled element type. Each has rank 1 (all samples of the
     * piece, x fastest) or rank 3 (z, y, x). For a uniform field each is one element on the CPU. */
    const ften_view *components;
    /* A device cache takes equal identities and versions for equal content. Identity 0: never. */
    uint64_t identity;
    uint64_t version[2];
} ften_field;

/* Part or all of a dataset. Everything is borrowed for the call. */
typedef struct ften_piece {
    const ften_grid *grid; /* null for data that is not an image */
    ften_extent extent;    /* what the fields cover; without a grid, {0, n - 1, 0, 0, 0, 0} */
    const ften_extent *output_extent; /* where to compute, within `extent`; null for all of it */
    const ften_extent *owned_extent;  /* what reductions count, within that; null for all of it */
    /* Null, or a host byte per sample of `extent`. Reductions leave out a sample whose byte has
     * any of `skip_bits`. */
    const uint8_t *skip;
    uint8_t skip_bits;
    const ften_field *fields;    /* as listed at compile time; unread entries may stay zero */
    const ften_field *positions; /* without a grid: x, y, z of any real type, if they are read */
    double time;
    /* One buffer per output: a tuple for each sample of the output extent, x fastest, components
     * interleaved. A uniform output's buffer is one tuple, always on the host. */
    void *const *outputs;
    ften_device output_device;
} ften_piece;

typedef enum ften_engine {
    FTEN_ENGINE_AUTO = 0,
    FTEN_ENGINE_INTERPRETER,
    FTEN_ENGINE_COMPILED, /* falls back to the interpreter, with a reason, if it cannot be built */
    FTEN_ENGINE_CUDA      /* only reported; ask for it through the device */
} ften_engine;

/* "auto", "interpreter", "compiled" or "cuda". The text is static. */
FTEN_API const char *ften_engine_name(ften_engine engine);

/* Keeps inputs on the GPU between runs, within a memory budget. For one thread at a time. */
typedef struct ften_device_cache ften_device_cache;

/* Needs no GPU. A budget of 0 bytes stands for half of the device's memory. */
FTEN_API ften_status ften_device_cache_create(int64_t budget, ften_device_cache **cache,
                                              ften_error *error);

/* Null is ignored. */
FTEN_API void ften_device_cache_free(ften_device_cache *cache);

typedef struct ften_run_options {
    const char *device; /* "auto" (also null), "cpu", "cuda" or "cuda:N"; only auto falls back */
    ften_engine cpu_engine;
    int threads;         /* 0 follows OMP_NUM_THREADS, the affinity mask and `node_rank_count` */
    int node_rank;       /* this process among those that share the machine's cores and GPUs */
    int node_rank_count; /* 0 for a process on its own */
    ften_device_cache *device_cache; /* null keeps nothing on the device */
    /* Null, or called on the calling thread with the fraction done. False aborts the run. */
    bool (*progress)(void *context, double fraction);
    /* Null, or given the source of each compiled kernel that runs, borrowed for the call. */
    void (*show_source)(void *context, const char *source);
    void *context;
} ften_run_options;

/* What ran. Runs add to it, so one zeroed report can cover all stages and pieces. */
typedef struct ften_report {
    ften_device device;
    ften_engine engine;          /* of the last pass; FTEN_ENGINE_AUTO while none has run */
    const char *instruction_set; /* static text such as "AVX2"; null off the CPU */
    int threads;                 /* the most that a pass used */
    int passes;                  /* sweeps over the samples */
    int64_t bytes_to_device;
    int64_t bytes_from_device;
    bool rounded_integers;            /* a 64-bit integer beyond 2^53 was read */
    char fallback[FTEN_MESSAGE_SIZE]; /* why a faster way was not taken; empty if none */
} ften_report;

/* Runs every stage on a piece that is the whole dataset. `options` and `report` may be null.
 * After a failure the output buffers hold nothing of use. */
FTEN_API ften_status ften_program_run(const ften_program *program, const ften_piece *piece,
                                      const ften_run_options *options, ften_report *report,
                                      ften_error *error);

/* Many pieces: with `totals` zeroed at the start, and `partials` zeroed for each stage,
 *
 *     for each stage:
 *         ften_program_run_stage on every piece
 *         ften_partials_merge every process's `partials` into `totals`, in one agreed order
 *     ften_program_finish
 *
 * Both arrays have ften_program_reduction_count entries. */

/* A reduction over some samples. All zero is no samples. The numbers are private, but may be sent
 * between processes that use the same version of the library. */
typedef struct ften_partial {
    double state[8];
} ften_partial;

/* At least 1. */
FTEN_API int ften_program_stage_count(const ften_program *program);
FTEN_API int ften_program_reduction_count(const ften_program *program);

/* Programs compiled from one text can share their partials exactly when this is equal. It does not
 * depend on element types, on unread fields or on the order of the fields. */
FTEN_API uint64_t ften_program_reduction_signature(const ften_program *program);

/* Adds the piece's samples to `partials`. Only the last stage writes, and needs, the sampled
 * outputs. No state is kept between calls. */
FTEN_API ften_status ften_program_run_stage(const ften_program *program, int stage,
                                            const ften_piece *piece, const ften_partial *totals,
                                            ften_partial *partials, const ften_run_options *options,
                                            ften_report *report, ften_error *error);

FTEN_API void ften_partials_merge(ften_partial *totals, const ften_partial *partials, int count);

/* Writes the uniform outputs. Of the piece it uses `time`, the uniform fields and `outputs`. */
FTEN_API ften_status ften_program_finish(const ften_program *program, const ften_piece *piece,
                                         const ften_partial *totals, ften_error *error);

#endif
