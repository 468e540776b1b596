/* Sizes, thin axes, pieces of a larger grid, and reductions over them. */
#include "harness.h"

#include <math.h>
#include <string.h>

static void check_short_rows(ften_dtype real)
{
    static const int64_t lengths[] = {1, 2, 3, 4, 5, 7, 1023, 1024, 1025};
    int64_t compilations = 0;
    for (int i = 0; i < LENGTH(lengths); i++) {
        corpus_data *data = corpus_data_create(real, lengths[i], 1, 1);
        data->piece.grid = NULL;
        data->piece.extent = (ften_extent){{0, lengths[i] - 1}};
        ften_program *program =
            compile("v = U * x + n; m = mag(V); ends = {field_min(a), field_count(x)}", data, NULL);
        check_on_gpu("a row", program, data->piece, 0);
        if (is_on_standin()) {
            /* One planar sample passes for an interleaved one. */
            CHECK(lengths[i] <= 2 || counted(STANDIN_COMPILATIONS) == compilations);
            compilations = counted(STANDIN_COMPILATIONS);
        }
        ften_program_free(program);
        corpus_data_free(data);
    }
}

static void check_thin_grids(ften_border border)
{
    static const int64_t sizes[][3] = {{1, 1, 1},  {2, 2, 2}, {3, 3, 3}, {2, 70, 3},
                                       {3, 2, 70}, {9, 6, 1}, {1, 5, 6}, {300, 2, 2}};
    for (int i = 0; i < LENGTH(sizes); i++) {
        corpus_data *data = corpus_data_create(FTEN_FLOAT32, sizes[i][0], sizes[i][1], sizes[i][2]);
        ften_program *program = compile("{laplacian(a), ddz(a), at(x, 7, -8, 9)}", data,
                                        (ften_border[]){border, border, border});
        check_on_gpu("a thin grid", program, data->piece, 0);
        ften_program_free(program);
        corpus_data_free(data);
    }
}

static void check_more_rows_than_blocks(void)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, 2, 2, 70000);
    ften_program *program = compile("at(a, 0, 0, 1)", data, NULL);
    check_on_gpu("a tall grid", program, data->piece, 0);
    ften_program_free(program);
    corpus_data_free(data);
}

/* In the far case, positions are beyond 32 bits. */
static void check_piece_of_a_grid(int64_t distance)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT64, 21, 12, 11);
    data->grid.whole = (ften_extent){{-2 - distance, 18, 1, 40, -5, 30}};
    ften_extent output = {{0, 18, 1, 10, 2, 8}}, owned = {{1, 18, 1, 9, 2, 7}};
    uint8_t skip[21 * 12 * 11];
    for (int i = 0; i < LENGTH(skip); i++)
        skip[i] = (uint8_t)(i * 7 % 11);
    ften_piece piece = data->piece;
    piece.output_extent = &output;
    piece.owned_extent = &owned;
    piece.skip = skip;
    piece.skip_bits = 5;
    ften_program *program = compile(
        "d = {div(grad(a)), indexX, coordsZ}; c = {field_count(x), field_max(ddy(b))}", data, NULL);
    check_on_gpu("a piece", program, piece, 0);
    ften_program_free(program);

    piece = data->piece;
    piece.skip = skip;
    piece.skip_bits = 2;
    program = compile("{field_count(x), field_sum(n)}", data, NULL);
    check_on_gpu("skipped samples", program, piece, 0);
    ften_program_free(program);
    corpus_data_free(data);
}

static void check_hard_reductions(void)
{
    enum {
        COUNT = 100000
    };
    corpus_data *data = corpus_data_create(FTEN_FLOAT64, COUNT, 1, 1);
    double *a = data->views[0][0].data, *b = data->views[1][0].data;
    for (int i = 0; i < COUNT; i++) {
        a[i] = 1e8 + (i % 3 == 0 ? 1 : i % 3 == 1 ? -1 : NAN);
        b[i] = i == 5 ? 1e17 : i == COUNT - 9 ? -1e17 : 1;
    }
    a[COUNT - 1] = NAN;
    ften_program *program = compile(
        "{field_std(a), field_mean(a), field_sum(b), field_sum(abs(x)), field_mean(a, 0 * n)}",
        data, NULL);
    outcome got = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    outcome again = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    CHECK(agree(program, &got, &again, 0));
    const double *results = got.outputs[0];
    CHECK(fabs(results[0] - 1) < 1e-12);
    CHECK(results[1] == 1e8);
    CHECK(results[2] == COUNT - 2);
    CHECK(results[3] == INFINITY);
    CHECK(isnan(results[4]));
    release_outcome(&got);
    release_outcome(&again);
    ften_program_free(program);
    corpus_data_free(data);
}

/* The squares of these deviations would underflow, or overflow. */
static void check_extreme_scales(void)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT64, 5000, 1, 1);
    ften_program *program = compile(
        "{field_std(a), field_std(a * 1e-170) * 1e170, field_std(a * 1e160) * 1e-160}", data, NULL);
    outcome got = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    const double *results = got.outputs[0];
    CHECK(got.status == FTEN_OK && results[0] > 1);
    CHECK(fabs(results[1] - results[0]) < 1e-12 && fabs(results[2] - results[0]) < 1e-12);
    release_outcome(&got);
    ften_program_free(program);
    corpus_data_free(data);
}

int main(void)
{
    printf("on %s\n", device_name());
    check_short_rows(FTEN_FLOAT32);
    check_short_rows(FTEN_FLOAT64);
    for (ften_border border = FTEN_BORDER_EDGE; border <= FTEN_BORDER_REFLECT; border++)
        check_thin_grids(border);
    check_more_rows_than_blocks();
    check_piece_of_a_grid(5);
    check_piece_of_a_grid((int64_t)5 << 30);
    check_hard_reductions();
    check_extreme_scales();
    return failures != 0;
}
