/* What the CUDA tests share. Unless they say otherwise they run alike on a GPU and on the stand-in,
 * whichever the loader finds, and take the interpreter as the reference. */
#ifndef FTEN_TESTING_CUDA_HARNESS_H
#define FTEN_TESTING_CUDA_HARNESS_H

#include "check.h"
#include "language/corpus.h"
#include "standin/standin.h"

/* Exits if there is none. The text is static. */
const char *device_name(void);
bool is_on_standin(void);

/* Only on the stand-in. */
int64_t counted(standin_counter counter);

/* Device allocations, once the spare ones are freed; 0 off the stand-in. */
int64_t held_allocations(void);

/* From now on the device has this much free memory; 0 lifts the limit. */
void limit_device_memory(int64_t bytes);

/* Exits on an error. `borders` may be null. */
ften_program *compile(const char *text, const corpus_data *data, const ften_border *borders);

typedef struct outcome {
    ften_status status;
    ften_error error;
    ften_report report;
    void **outputs; /* on the host, wherever they were computed */
    int64_t samples;
} outcome;

/* Gives the piece its outputs, on its output device. */
outcome run_piece(const ften_program *program, ften_piece piece, ften_run_options options);
outcome interpret(const ften_program *program, ften_piece piece);
void release_outcome(outcome *result);

/* A tolerance of 0 asks for the same bits, with all NaNs equal. Any other is relative to the
 * expected value or to 1, whichever is larger. Prints the first difference. */
bool agree(const ften_program *program, const outcome *expected, const outcome *got,
           double tolerance);

/* Checks that CUDA runs the piece, and agrees with the interpreter on `host_piece`. */
ften_report check_against(const char *label, const ften_program *program, ften_piece host_piece,
                          ften_piece piece, ften_run_options options, double tolerance);

/* The same, for host data and with default options. */
ften_report check_on_gpu(const char *label, const ften_program *program, ften_piece piece,
                         double tolerance);

/* What a reduction may differ by. */
double rounding_of(ften_dtype real);

#endif
