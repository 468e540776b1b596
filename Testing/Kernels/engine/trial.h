/* One program on the corpus's data, from text to outputs. */
#ifndef FTEN_TESTING_TRIAL_H
#define FTEN_TESTING_TRIAL_H

#include "corpus.h"

typedef struct trial {
    const corpus_data *data;
    ften_program *program;
    void **outputs;
    ften_report report;
    ften_error error;
} trial;

/* End the trial whatever these return. */
ften_status trial_compile(trial *self, const corpus_data *data, const char *text);
ften_status trial_run(trial *self, const ften_run_options *options);
void trial_end(trial *self);

/* Whether the first output is a + b * factor, in the float64 data's own arithmetic. */
bool trial_gave_sum(const trial *self, double factor);

/* All NaNs count as equal. */
bool same_bits(double a, double b);

#endif
