/* Program texts, compiled for each set of arrays that they meet, and kept between calls. */
#ifndef FTEN_DATASET_PROGRAMS_H
#define FTEN_DATASET_PROGRAMS_H

#include "dataset/execution.h"
#include "fieldtensor/calculation.h"

/* One of the two is null. */
typedef struct ften_compiled {
    const ften_program *program;
    const ften_error *fault;
} ften_compiled;

/* All zero is empty. */
typedef struct ften_program_cache {
    struct ften_cached_text *latest;
} ften_program_cache;

/* Makes this the text to compile. It may drop what was compiled before. */
ften_status ften_program_cache_select(ften_execution *execution, ften_program_cache *cache,
                                      const ften_calculation *calculation);

/* A fault of the program is no failure of this call. */
ften_status ften_program_cache_compile(ften_execution *execution, ften_program_cache *cache,
                                       ften_association association, const ften_field_type *fields,
                                       int field_count, ften_compiled *compiled);

void ften_program_cache_release(ften_program_cache *cache);

#endif
