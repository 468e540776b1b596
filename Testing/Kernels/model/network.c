#include "network.h"

#include "mesh/box.h"
#include "support/error.h"

int64_t network_length(const network *self, int axis, int64_t given)
{
    return given * ften_max(self->finer[axis], 1) / ften_max(self->coarser[axis], 1);
}

static double answer_at(const network *self, const double *values, ften_extent all,
                        const int64_t at[3])
{
    ften_extent window;
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        int64_t finer = ften_max(self->finer[a], 1), coarser = ften_max(self->coarser[a], 1);
        int64_t first = at[a] / finer * coarser;
        ften_set_range(&window, a, first - self->reach[a], first + coarser - 1 + self->reach[a]);
        sum = 10 * sum + (double)(at[a] % finer);
    }
    const ften_extent inside = ften_extent_meet(window, all);
    FTEN_FOR_EACH_ROW (inside, j, k)
        for (int64_t i = ften_first(&inside, 0); i <= ften_last(&inside, 0); i++)
            sum += (double)(1 + ften_sample_offset(&window, i, j, k)) *
                   (1 + values[ften_sample_offset(&all, i, j, k)]);
    return sum;
}

ften_status run_network(void *context, const ften_view *input, const ften_run_options *options,
                        ften_view *answer, ften_error *error)
{
    (void)options;
    network *self = context;
    if (++self->calls == self->failing_call)
        return ften_fail(error, FTEN_DEVICE_FAILED, "the card fell out");
    ften_shape shape = input->shape;
    ften_extent given = {{0}}, made = {{0}};
    for (int a = 0; a < shape.rank - 2; a++) {
        int64_t *length = &shape.extents[shape.rank - 1 - a];
        ften_set_range(&given, a, 0, *length - 1);
        *length = network_length(self, a, *length);
        ften_set_range(&made, a, 0, *length - 1);
    }
    double *value = self->answer;
    FTEN_FOR_EACH_ROW (made, j, k)
        for (int64_t i = 0; i <= ften_last(&made, 0); i++)
            *value++ = answer_at(self, input->data, given, (int64_t[]){i, j, k});
    *answer = (ften_view){self->answer, FTEN_FLOAT64, .shape = ften_shape_contiguous(&shape)};
    return FTEN_OK;
}
