#include "channels/statistics.h"

#include "channels/stack.h"
#include "support/error.h"

#include <stdio.h>

enum {
    BATCH = 9, /* channels in one pass: each reduction holds registers on a GPU */
    MEASURES = 5
};

/* One run over some channels, which have placeholder names: no user's text is compiled. */
typedef struct batch {
    char text[BATCH * 160];
    ften_field_type types[BATCH];
    ften_view views[BATCH];
    ften_field fields[BATCH];
    double results[BATCH * MEASURES];
    void *outputs[BATCH * MEASURES];
} batch;

static void describe(batch *run, int count)
{
    static const char names[BATCH][3] = {"c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8"};
    static const char *const measures[MEASURES] = {"count", "mean", "std", "min", "max"};
    size_t length = 0;
    for (int index = 0; index < count; index++) {
        const char *name = names[index];
        run->types[index] =
            (ften_field_type){.name = name, .dtype = run->views[index].dtype, .components = 1};
        run->fields[index] = (ften_field){.components = &run->views[index]};
        for (int measure = 0; measure < MEASURES; measure++) {
            run->outputs[index * MEASURES + measure] = &run->results[index * MEASURES + measure];
            length += (size_t)snprintf(run->text + length, sizeof run->text - length,
                                       "%s%s = field_%s(%s)\n", name, measures[measure],
                                       measures[measure], name);
        }
    }
}

static ften_status measure_batch(batch *run, int count, ften_piece piece,
                                 ften_statistics *statistics, const ften_run_options *options,
                                 ften_report *report, ften_error *error)
{
    describe(run, count);
    piece.fields = run->fields;
    piece.outputs = run->outputs;
    ften_program *program = NULL;
    FTEN_TRY(ften_program_compile(run->text, run->types, count,
                                  &(ften_compile_options){.precision = FTEN_FLOAT64}, &program,
                                  error));
    ften_status status = ften_program_run(program, &piece, options, report, error);
    ften_program_free(program);
    for (int index = 0; status == FTEN_OK && index < count; index++) {
        const double *found = run->results + (size_t)index * MEASURES;
        ften_statistics more = {found[0], found[1], found[2] * found[2] * found[0], found[3],
                                found[4]};
        if (more.count > 0)
            ften_statistics_merge(&statistics[index], &more, 1);
    }
    return status;
}

/* A piece's fields have rank 3, so lower ranks get leading axes of one sample. */
static ften_status make_volume(ften_view *view, ften_error *error)
{
    ften_shape volume = {3, {1, 1, 1}, {0}};
    int missing = 3 - view->shape.rank;
    if (missing < 0)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "on a GPU, statistics take channels of rank 1 to 3, not %d",
                         view->shape.rank);
    for (int axis = missing; axis < 3; axis++) {
        volume.extents[axis] = view->shape.extents[axis - missing];
        volume.strides[axis] = view->shape.strides[axis - missing];
    }
    view->shape = volume;
    return FTEN_OK;
}

ften_status ften_statistics_by_program(const ften_view *channels, int count,
                                       const ften_sample_filter *filter,
                                       ften_statistics *statistics, const ften_run_options *options,
                                       ften_report *report, ften_error *error)
{
    ften_view model = {.shape = *ften_channels_shape(channels, count, &channels->shape)};
    FTEN_TRY(make_volume(&model, error));
    const int64_t *zyx = model.shape.extents;
    ften_grid grid = {.whole = {{0, zyx[2] - 1, 0, zyx[1] - 1, 0, zyx[0] - 1}},
                      .spacing = {1, 1, 1}};
    if (filter->owned_extent)
        grid.whole = filter->extent;
    ften_piece piece = {.grid = &grid,
                        .extent = grid.whole,
                        .owned_extent = filter->owned_extent,
                        .skip = filter->skip,
                        .skip_bits = filter->skip_bits};
    for (int first = 0; first < count; first += BATCH) {
        batch run;
        int width = count - first < BATCH ? count - first : BATCH;
        for (int index = 0; index < width; index++) {
            run.views[index] = channels[first + index];
            if (run.views[index].shape.rank > 1)
                FTEN_TRY(make_volume(&run.views[index], error));
        }
        FTEN_TRY(measure_batch(&run, width, piece, statistics + first, options, report, error));
    }
    return FTEN_OK;
}
