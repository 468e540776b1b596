#include "trial.h"

#include <math.h>

ften_status trial_compile(trial *self, const corpus_data *data, const char *text)
{
    *self = (trial){.data = data};
    return corpus_compile(&(corpus_program){.text = text}, data, &self->program, &self->error);
}

ften_status trial_run(trial *self, const ften_run_options *options)
{
    if (!self->outputs)
        self->outputs = corpus_outputs_create(self->program, self->data->samples);
    ften_piece piece = self->data->piece;
    piece.outputs = self->outputs;
    self->report = (ften_report){0};
    return ften_program_run(self->program, &piece, options, &self->report, &self->error);
}

void trial_end(trial *self)
{
    if (self->outputs)
        corpus_outputs_free(self->outputs);
    ften_program_free(self->program);
    *self = (trial){0};
}

bool trial_gave_sum(const trial *self, double factor)
{
    const double *a = self->data->views[0][0].data;
    const double *b = self->data->views[1][0].data;
    const double *result = self->outputs[0];
    for (int64_t i = 0; i < self->data->samples; i++)
        if (result[i] != a[i] + b[i] * factor)
            return false;
    return true;
}

bool same_bits(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}
