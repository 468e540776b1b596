/* A stage that is cut into slabs gives what thin pieces give, which are too small to be cut. */
#include "program/slabs.h"
#include "cmocka_all.h"

#include <math.h>

enum {
    SAMPLES = 60 * 50 * 200,
    PIECES = 5
};

/* Its temporaries take over 40 MB. */
static const char text[] = "let G = grad(grad(u * u)); let H = G * sin(u)\n"
                           "r = sum(div(H)); n = field_count(r, r > 0); top = field_max(r)";

/* The results end with the two single values. */
static double input[SAMPLES], expected[SAMPLES + 2], got[SAMPLES + 2];

/* Computes one of `count` parts along `axis`, of which the first plane is not owned. Returns how
 * many slabs that took. */
static int64_t run_part(const ften_program *program, const ften_grid *grid, int axis, int part,
                        int count, double *result, ften_partial *totals)
{
    int64_t length = ften_length(&grid->whole, axis) / count;
    ften_extent output = grid->whole;
    ften_set_range(&output, axis, part * length, (part + 1) * length - 1);
    ften_extent owned = output;
    ften_set_range(&owned, axis, ften_max(part * length, 1), (part + 1) * length - 1);
    ften_view view = {.data = input, .dtype = FTEN_FLOAT64, .shape = {1, {SAMPLES}, {1}}};
    ften_site site = {.kind = FTEN_MESH_IMAGE};
    site.samples->piece =
        (ften_piece){.grid = grid,
                     .extent = grid->whole,
                     .output_extent = &output,
                     .owned_extent = &owned,
                     .fields = &(ften_field){.components = &view},
                     .outputs = (void *[]){result + part * SAMPLES / count, &result[SAMPLES],
                                           &result[SAMPLES + 1]}};
    ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER};
    ften_site_run *run;
    assert_int_equal(ften_site_run_create(program, &site, &run, NULL), FTEN_OK);
    assert_int_equal(ften_site_run_stage(run, 0, totals, totals, &options, NULL, NULL), FTEN_OK);
    assert_int_equal(ften_program_finish(program, &site.samples->piece, totals, NULL), FTEN_OK);
    int64_t slabs = ften_choose_slabs(run, 0).count;
    ften_site_run_free(run);
    return slabs;
}

static void compare(ften_extent whole, int axis, ften_border border, bool is_cut)
{
    const ften_grid grid = {.whole = whole, .spacing = {1, 2, 3}};
    const ften_field_type type = {.name = "u", .dtype = FTEN_FLOAT64, .components = 1};
    const ften_compile_options options = {.borders = {border, border, border}};
    ften_program *program;
    assert_int_equal(ften_program_compile(text, &type, 1, &options, &program, NULL), FTEN_OK);
    ften_partial by_pieces[2] = {0};
    ften_partial by_slabs[2] = {0};
    for (int i = 0; i < PIECES; i++)
        assert_int_equal(run_part(program, &grid, axis, i, PIECES, expected, by_pieces), 1);
    assert_int_equal(run_part(program, &grid, axis, 0, 1, got, by_slabs) > 1, is_cut);
    assert_memory_equal(got, expected, sizeof got);
    assert_true(got[SAMPLES] > 0 && got[SAMPLES + 1] > 0);
    ften_program_free(program);
}

TEST(slabs_of_a_solid)
{
    compare((ften_extent){{0, 59, 0, 49, 0, 199}}, 2, FTEN_BORDER_EDGE, true);
}

TEST(slabs_of_a_plane)
{
    compare((ften_extent){{0, 599, 0, 999, 0, 0}}, 1, FTEN_BORDER_MIRROR, true);
}

TEST(a_periodic_axis_is_not_cut)
{
    compare((ften_extent){{0, 59, 0, 49, 0, 199}}, 2, FTEN_BORDER_PERIODIC, false);
}

int main(void)
{
    for (int i = 0; i < SAMPLES; i++)
        input[i] = sin((double)i * i);
    const struct CMUnitTest tests[] = {cmocka_unit_test(slabs_of_a_solid),
                                       cmocka_unit_test(slabs_of_a_plane),
                                       cmocka_unit_test(a_periodic_axis_is_not_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
