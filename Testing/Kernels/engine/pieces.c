/* Wherever a grid is cut, its pieces give the bits of the whole, from only the samples that the
 * program says it needs. */
#include "mesh/box.h"
#include "scene.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_REDUCTIONS = 512
};

/* A copy of part of the data, in buffers of its own, so that a stray read shows. */
typedef struct part {
    ften_piece piece;
    ften_extent output;
    ften_field fields[CORPUS_FIELD_COUNT];
    ften_view views[CORPUS_FIELD_COUNT][CORPUS_MOST_COMPONENTS];
} part;

/* The index within `whole` of sample `i` of `box`. */
static int64_t index_in(const ften_extent *whole, const ften_extent *box, int64_t i)
{
    int64_t index = 0;
    int64_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_last(box, axis) - ften_first(box, axis) + 1;
        index += (ften_first(box, axis) - ften_first(whole, axis) + i % length) * stride;
        i /= length;
        stride *= ften_length(whole, axis);
    }
    return index;
}

static void copy_field(const corpus_data *data, int field, part *into)
{
    const ften_field_type *type = &data->types[field];
    int64_t size = (int64_t)ften_dtype_size(type->dtype);
    int64_t count = type->role == FTEN_FIELD_UNIFORM ? 1 : ften_sample_count(&into->piece.extent);
    char *values = malloc((size_t)(count * type->components * size));
    into->views[field][0].data = values;
    for (int64_t c = 0; c < type->components; c++) {
        const ften_view *from = &data->views[field][c];
        for (int64_t i = 0; i < count; i++) {
            int64_t at = type->role == FTEN_FIELD_UNIFORM
                             ? 0
                             : index_in(&data->grid.whole, &into->piece.extent, i);
            memcpy(values + (i * type->components + c) * size,
                   (char *)from->data + at * from->shape.strides[0] * size, (size_t)size);
        }
        into->views[field][c] = (ften_view){.data = values + c * size,
                                            .dtype = type->dtype,
                                            .shape = {1, {count}, {type->components}}};
    }
    into->fields[field].components = into->views[field];
}

static void make_part(const ften_program *program, const corpus_data *data, ften_extent output,
                      part *made)
{
    *made = (part){.piece = data->piece, .output = output};
    made->piece.extent = ften_program_needed_extent(program, &data->grid, output);
    made->piece.output_extent = &made->output;
    made->piece.fields = made->fields;
    made->piece.outputs = corpus_outputs_create(program, ften_sample_count(&output));
    for (int field = 0; field < CORPUS_FIELD_COUNT; field++)
        copy_field(data, field, made);
}

static void free_part(part *held)
{
    for (int field = 0; field < CORPUS_FIELD_COUNT; field++)
        free(held->views[field][0].data);
    corpus_outputs_free((void **)held->piece.outputs);
}

static bool part_agrees(const corpus_program *entry, const trial *whole, const part *checked)
{
    double tolerance = whole->data->real == FTEN_FLOAT32 ? 1e-6 : 1e-12;
    for (int i = 0; i < ften_program_output_count(whole->program); i++) {
        const ften_output *output = ften_program_output(whole->program, i);
        for (int64_t j = 0; j < corpus_output_length(output, ften_sample_count(&checked->output));
             j++) {
            int64_t sample =
                output->is_uniform
                    ? 0
                    : index_in(&whole->data->grid.whole, &checked->output, j / output->components);
            double expected = corpus_output_value(
                output, whole->outputs[i], sample * output->components + j % output->components);
            double got = corpus_output_value(output, checked->piece.outputs[i], j);
            bool is_close =
                entry->reduces && fabs(got - expected) <= tolerance * fmax(1, fabs(expected));
            if (!is_close && !same_bits(got, expected))
                return false;
        }
    }
    return true;
}

static bool run_parts(const ften_program *program, part *parts, int count)
{
    const ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER};
    int reductions = ften_program_reduction_count(program);
    ften_partial totals[MOST_REDUCTIONS] = {0};
    bool ran = reductions <= MOST_REDUCTIONS;
    for (int stage = 0; ran && stage < ften_program_stage_count(program); stage++) {
        ften_partial partials[MOST_REDUCTIONS] = {0};
        for (int i = 0; i < count; i++)
            ran &= ften_program_run_stage(program, stage, &parts[i].piece, totals, partials,
                                          &options, NULL, NULL) == FTEN_OK;
        ften_partials_merge(totals, partials, reductions);
    }
    for (int i = 0; ran && i < count; i++)
        ran &= ften_program_finish(program, &parts[i].piece, totals, NULL) == FTEN_OK;
    return ran;
}

/* Into eight, after `cuts[axis]` samples along each axis. */
static void check_cut(const corpus_program *entry, const trial *whole, const int64_t cuts[3])
{
    part parts[8];
    for (int i = 0; i < 8; i++) {
        ften_extent box = whole->data->grid.whole;
        for (int axis = 0; axis < 3; axis++) {
            int64_t middle = ften_first(&box, axis) + cuts[axis];
            if (i >> axis & 1)
                ften_set_range(&box, axis, middle, ften_last(&box, axis));
            else
                ften_set_range(&box, axis, ften_first(&box, axis), middle - 1);
        }
        make_part(whole->program, whole->data, box, &parts[i]);
    }
    bool agrees = run_parts(whole->program, parts, 8);
    for (int i = 0; i < 8; i++) {
        agrees = agrees && part_agrees(entry, whole, &parts[i]);
        free_part(&parts[i]);
    }
    scene_check(entry->name, agrees);
}

static void check_corpus(const corpus_data *data)
{
    for (const corpus_program *entry = corpus_programs;
         entry < corpus_programs + corpus_program_count; entry++) {
        trial whole = {.data = data};
        bool ran = corpus_compile(entry, data, &whole.program, NULL) == FTEN_OK &&
                   trial_run(&whole, NULL) == FTEN_OK;
        scene_check(entry->name, ran);
        if (ran) {
            check_cut(entry, &whole, (int64_t[]){20, 5, 4});
            check_cut(entry, &whole, (int64_t[]){1, 10, 1});
        }
        trial_end(&whole);
    }
}

static void check_missing_neighbours(const corpus_data *data)
{
    trial pointwise;
    trial stencil;
    trial_compile(&pointwise, data, "a");
    trial_compile(&stencil, data, "ddx(a)");
    ften_extent half = data->grid.whole;
    half.bounds[1] = 10;
    part lacking;
    make_part(pointwise.program, data, half, &lacking);
    ften_status status =
        ften_program_run(stencil.program, &lacking.piece, NULL, NULL, &stencil.error);
    scene_check("a piece without its halo is refused",
                status == FTEN_BAD_SHAPE && strstr(stencil.error.message, "neighbours included"));
    free_part(&lacking);
    trial_end(&pointwise);
    trial_end(&stencil);
}

static void check_ownership(corpus_data *data)
{
    const ften_extent owned = {{0, 30, 2, 9, 1, 1}};
    uint8_t *skip = calloc((size_t)data->samples, 1);
    for (int64_t i = 0; i < data->samples; i++)
        skip[i] = (uint8_t)(i % 5);
    double count = 0;
    double sum = 0;
    for (int64_t i = 0; i < ften_sample_count(&owned); i++) {
        int64_t at = index_in(&data->grid.whole, &owned, i);
        count += !(skip[at] & 6);
        sum += skip[at] & 6 ? 0 : ((const double *)data->views[3][0].data)[at];
    }
    data->piece.owned_extent = &owned;
    data->piece.skip = skip;
    data->piece.skip_bits = 6;
    trial counted;
    bool ran =
        trial_compile(&counted, data, "r = {field_count(p), field_sum(p)}; q = 2 * p") == FTEN_OK &&
        trial_run(&counted, NULL) == FTEN_OK;
    const double *got = ran ? counted.outputs[0] : (double[]){0, 0};
    scene_check("only owned, unskipped samples count",
                got[0] == count && fabs(got[1] - sum) < 1e-12 * sum);
    trial_end(&counted);
    data->piece.owned_extent = NULL;
    data->piece.skip = NULL;
    free(skip);
}

int main(void)
{
    for (ften_dtype real = FTEN_FLOAT32; real <= FTEN_FLOAT64; real++) {
        corpus_data *data = corpus_data_create(real, 37, 11, 9);
        check_corpus(data);
        check_missing_neighbours(data);
        if (real == FTEN_FLOAT64)
            check_ownership(data);
        corpus_data_free(data);
    }
    return scene_finish();
}
