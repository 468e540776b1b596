/* Valid programs that together use every function, stencil, border and reduction, and data to run
 * them on. Every engine is tested on this corpus. It needs only the public API. */
#ifndef FTEN_TESTING_CORPUS_H
#define FTEN_TESTING_CORPUS_H

#include "fieldtensor/run.h"

typedef struct corpus_program {
    const char *name;
    const char *text;
    ften_border borders[3];
    bool uses_library; /* calls sin, pow or the like, so a GPU may differ in the last bits */
    bool reduces;      /* sums over the field, so a GPU may differ by rounding */
} corpus_program;

extern const corpus_program corpus_programs[];
extern const int corpus_program_count;

enum {
    CORPUS_FIELD_COUNT = 12,
    CORPUS_MOST_COMPONENTS = 9
};

/* Seeded fields on a grid with uneven spacing and a non-zero start:
 *   a, b        scalars in (-2, 2)           x     a scalar with NaN, infinities, -0, subnormals
 *   p           a scalar in (0.1, 0.9)       n     uint8, from 0 to 4
 *   U, V        vectors of 3; V is planar    W     a vector of 2
 *   S           symmetric                    G     3x3
 *   T           a vector of 5, int16         gain  uniform, float64
 * It points into itself, so it cannot be copied. */
typedef struct corpus_data {
    ften_field_type types[CORPUS_FIELD_COUNT];
    ften_field fields[CORPUS_FIELD_COUNT];
    ften_view views[CORPUS_FIELD_COUNT][CORPUS_MOST_COMPONENTS];
    ften_grid grid;
    ften_piece piece; /* complete but for its outputs */
    ften_dtype real;
    int64_t samples;
} corpus_data;

/* `real` is FTEN_FLOAT32 or FTEN_FLOAT64. Like the calls below, it exits if memory runs out. */
corpus_data *corpus_data_create(ften_dtype real, int64_t nx, int64_t ny, int64_t nz);
void corpus_data_free(corpus_data *data);

/* Compiles in the precision of the data. */
ften_status corpus_compile(const corpus_program *entry, const corpus_data *data,
                           ften_program **program, ften_error *error);

/* One host buffer for each output, filled with a pattern, and then a null. */
void **corpus_outputs_create(const ften_program *program, int64_t samples);
void corpus_outputs_free(void **outputs);

/* How many numbers an output holds, and one of them. */
int64_t corpus_output_length(const ften_output *output, int64_t samples);
double corpus_output_value(const ften_output *output, const void *buffer, int64_t index);

#endif
