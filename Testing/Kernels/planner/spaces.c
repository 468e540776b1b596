/* Programs on the points, cells and patch faces of one box, as an image and as hexahedra. The
 * references are closed forms. */
#include "cmocka_all.h"
#include "failing_allocator.h"
#include "program/program.h"
#include "program/site.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NX = 30, /* cells; there are enough for several runs of rows */
    NY = 24,
    NZ = 20,
    POINTS = (NX + 1) * (NY + 1) * (NZ + 1),
    CELLS = NX * NY * NZ,
    FACES = NX * NY, /* those at z = 0 */
    FIELDS = 4,
    HEXAHEDRON = 12
};

static const double step[3] = {0.5, 0.25, 1};
static const int counts[FTEN_SPACE_COUNT] = {POINTS, CELLS, FACES};

/* The fields are X, the position, and n, the first index. Cells and patches have C and m. */
typedef struct box {
    double positions[FTEN_SPACE_COUNT][POINTS][3];
    int16_t indices[FTEN_SPACE_COUNT][POINTS];
    ften_view views[FTEN_SPACE_COUNT][4];
    ften_field fields[FTEN_SPACE_COUNT][FIELDS];
    ften_grid grids[2];
    int32_t offsets[CELLS + 1];
    int32_t corners[CELLS][8];
    uint8_t types[CELLS];
    int32_t bounded[FACES];
    ften_boundary_samples patches;
    ften_open_mesh *mesh;
    double result[POINTS * 9];
} box;

static box *the;

static ften_view list(void *data, ften_dtype dtype, int64_t count, int64_t stride)
{
    return (ften_view){.data = data, .dtype = dtype, .shape = {1, {count}, {stride}}};
}

static void place_samples(ften_space space)
{
    int more = space == FTEN_SPACE_POINTS;
    for (int i = 0; i < counts[space]; i++) {
        int index[3] = {i % (NX + more), i / (NX + more) % (NY + more),
                        i / (NX + more) / (NY + more)};
        for (int axis = 0; axis < 3; axis++)
            the->positions[space][i][axis] = (index[axis] + (more ? 0 : 0.5)) * step[axis];
        if (space == FTEN_SPACE_PATCHES)
            the->positions[space][i][2] = 0;
        the->indices[space][i] = (int16_t)index[0];
    }
    for (int axis = 0; axis < 3; axis++)
        the->views[space][axis] =
            list(&the->positions[space][0][axis], FTEN_FLOAT64, counts[space], 3);
    the->views[space][3] = list(the->indices[space], FTEN_INT16, counts[space], 1);
    the->fields[space][more ? 0 : 2].components = the->views[space];
    the->fields[space][more ? 1 : 3].components = &the->views[space][3];
}

static void join_cells(void)
{
    for (int i = 0; i < CELLS; i++) {
        int first = i % NX + (NX + 1) * (i / NX % NY + (NY + 1) * (i / FACES));
        const int around[4] = {0, 1, NX + 2, NX + 1};
        for (int corner = 0; corner < 8; corner++)
            the->corners[i][corner] = first + around[corner % 4] + corner / 4 * (NX + 1) * (NY + 1);
        the->offsets[i + 1] = 8 * (i + 1);
        the->types[i] = HEXAHEDRON;
        the->bounded[i % FACES] = i % FACES;
    }
    the->patches =
        (ften_boundary_samples){FACES, the->bounded, *the->positions[FTEN_SPACE_PATCHES]};
    ften_mesh_data data = {
        .mesh = {.kind = FTEN_MESH_UNSTRUCTURED, .point_count = POINTS, .cell_count = CELLS},
        .cells.lists = {{.count = CELLS,
                         .types = the->types,
                         .points = {list(the->offsets, FTEN_INT32, CELLS + 1, 1),
                                    list(the->corners, FTEN_INT32, (int64_t)8 * CELLS, 1)}}}};
    memcpy(data.positions, the->views[FTEN_SPACE_POINTS], sizeof data.positions);
    assert_int_equal(ften_mesh_open(&data, NULL, 2, &the->mesh, NULL), FTEN_OK);
}

static ften_site site_of(ften_mesh_kind kind)
{
    ften_site site = {.kind = kind};
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        site.samples[space].piece = (ften_piece){.extent = {{0, counts[space] - 1}},
                                                 .fields = the->fields[space],
                                                 .positions = &the->fields[space][space ? 2 : 0]};
    if (kind == FTEN_MESH_UNSTRUCTURED) {
        site.mesh = the->mesh;
        return site;
    }
    for (int is_cell = 0; is_cell < 2; is_cell++) {
        ften_grid *grid = &the->grids[is_cell];
        *grid = (ften_grid){.whole = {{0, NX - is_cell, 0, NY - is_cell, 0, NZ - is_cell}}};
        for (int axis = 0; axis < 3; axis++) {
            grid->spacing[axis] = step[axis];
            grid->origin[axis] = is_cell * step[axis] / 2;
            grid->cell_centred[axis] = is_cell;
        }
        site.samples[is_cell].piece.grid = grid;
        site.samples[is_cell].piece.extent = grid->whole;
    }
    return site;
}

static ften_status compile(const char *text, ften_space space, ften_program **program,
                           ften_error *error)
{
    ften_field_type types[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        types[i] = (ften_field_type){.name = (const char *[]){"X", "n", "C", "m"}[i],
                                     .dtype = i % 2 ? FTEN_INT16 : FTEN_FLOAT64,
                                     .components = i % 2 ? 1 : 3,
                                     .role = i / 2 == (int)space ? FTEN_FIELD_SAMPLED
                                                                 : FTEN_FIELD_CONVERTIBLE,
                                     .why_unusable = i < 2 ? "is point data" : "is cell data"};
    ften_compile_options options = {.precision = FTEN_FLOAT64, .is_on_cells = space};
    return ften_program_compile(text, types, FIELDS, &options, program, error);
}

typedef struct outcome {
    ften_status status;
    ften_error error;
    ften_report report;
} outcome;

/* The one output goes to the box's `result`. */
static outcome attempt(const char *text, ften_space space, ften_site site, int threads)
{
    const ften_run_options options = {
        .device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = threads};
    outcome got = {0};
    ften_program *program;
    ften_site_run *run = NULL;
    ften_partial totals[16] = {0};
    site.samples[space].piece.outputs = (void *[]){the->result};
    got.status = compile(text, space, &program, &got.error);
    if (got.status == FTEN_OK)
        got.status = ften_site_run_create(program, &site, &run, &got.error);
    for (int i = 0; got.status == FTEN_OK && i < ften_program_stage_count(program); i++)
        got.status = ften_site_run_stage(run, i, totals, totals, &options, &got.report, &got.error);
    if (got.status == FTEN_OK)
        got.status = ften_program_finish(program, &site.samples[space].piece, totals, &got.error);
    ften_site_run_free(run);
    ften_program_free(program);
    return got;
}

static ften_report run(const char *text, ften_space space, ften_site site)
{
    outcome got = attempt(text, space, site, 2);
    if (got.status != FTEN_OK)
        fail_msg("%s: %s", text, got.error.message);
    return got.report;
}

typedef struct answer {
    ften_space space;
    const char *text;
    double value;
} answer;

static void check(answer expected, ften_site site)
{
    run(expected.text, expected.space, site);
    if (!(fabs(the->result[0] - expected.value) <= 1e-9 * fmax(1, fabs(expected.value))))
        fail_msg("%s is %.17g on mesh kind %d", expected.text, the->result[0], (int)site.kind);
}

#define ON_POINTS FTEN_SPACE_POINTS
#define ON_CELLS FTEN_SPACE_CELLS
#define INSIDE "min(coords) > 2.9 & coordsX < 12 & coordsY < 4 & coordsZ < 17"

TEST(images_and_hexahedra_give_closed_forms)
{
    static const answer answers[] = {
        {ON_POINTS, "field_max(mag(curl({-X[1], X[0], 0}) - {0, 0, 2}))", 0},
        {ON_CELLS, "field_min(q_criterion({-C[1], C[0], 0}))", 1},
        {ON_POINTS, "field_min(ddx(n)) + field_max(ddx(n))", 4},
        {ON_POINTS, "field_max(abs(ddx(3)))", 0},
        {ON_POINTS, "field_mean(laplacian(dot(X, X)), " INSIDE ")", 6},
        {ON_CELLS, "field_mean(hessian(C[0] * C[1])[0, 1], " INSIDE ")", 1},
        {ON_CELLS, "field_max(abs(ddy(C[1]) / field_max(ddx(m)) - 0.5))", 0},
        {ON_POINTS, "integrate(1)", 15 * 6 * 20},
        {ON_CELLS, "integrate(coordsZ, coordsZ < 2)", 15 * 6 * 2},
        {ON_CELLS, "field_max(cell_size)", 0.125},
        {ON_POINTS, "field_min(cell_size)", 0.125 / 8},
        {ON_POINTS, "volume_mean(X[0])", 7.5},
        {ON_CELLS, "volume_mean(where(C[0] < 5, C[0], nan))", 2.5},
        {ON_CELLS, "field_max(mag(to_cells(X) - C))", 0},
        {ON_CELLS, "field_max(mag(to_cells(coords) - coords))", 0},
        {ON_CELLS, "field_min(to_cells(n) - m)", 0.5},
        {ON_CELLS, "field_min(to_cells(X[0]^2) - to_cells(X[0])^2)", 0.0625},
        {ON_POINTS, "field_max(mag(to_points(C) - X), " INSIDE ")", 0},
        {ON_POINTS, "field_min(to_points(C[2]))", 0.5},
        {ON_POINTS, "field_max(to_points(C[2] / field_max(C[2])))", 1},
        {ON_POINTS, "field_count(n) - to_points(field_count(1))", POINTS - CELLS},
        {ON_POINTS, "field_mean(ddx(to_points(to_cells(3 * X[0]))), " INSIDE ")", 3},
        {ON_CELLS, "field_min(to_cells(ddz(X[2] * 2)))", 2},
    };
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        check(answers[i], site_of(FTEN_MESH_IMAGE));
        check(answers[i], site_of(FTEN_MESH_UNSTRUCTURED));
    }
}

TEST(a_group_of_solids_leaves_out_a_surface)
{
    ften_site site = site_of(FTEN_MESH_IMAGE);
    the->grids[ON_POINTS].whole.bounds[5] = site.samples[ON_POINTS].piece.extent.bounds[5] = 0;
    site.dimension = 2;
    check((answer){ON_POINTS, "integrate(1)", 15 * 6}, site);
    site.dimension = 3;
    check((answer){ON_POINTS, "integrate(1)", 0}, site);
}

TEST(patch_faces_join_the_fit_of_pointwise_values)
{
    /* For z^2 at z = 1/2, the fit is the mean of the slopes to the face and to the next cell. */
    ften_site site = site_of(FTEN_MESH_UNSTRUCTURED);
    check((answer){ON_CELLS, "field_min(ddz(C[2]^2))", 2}, site);
    site.patches = &the->patches;
    check((answer){ON_CELLS, "field_min(ddz(C[2]^2))", 1.25}, site);
    check((answer){ON_CELLS, "field_min(ddz(coordsZ^2 * field_min(m + 2)))", 2.5}, site);
    check((answer){ON_CELLS, "field_min(ddz(C[2]^2 * ddx(C[0])))", 2}, site);
    check((answer){ON_CELLS, "field_max(mag(curl({C[2], m, 0}) - {0, 1, 2}))", 0}, site);
}

TEST(a_gradient_feeds_its_pass_whatever_the_threads)
{
    static double alone[POINTS];
    const char *text = "q_criterion(X) + ddx(n) * X[1] + field_sum(sin(ddy(X[1] * X[0])))";
    ften_site site = site_of(FTEN_MESH_UNSTRUCTURED);
    assert_int_equal(attempt(text, ON_POINTS, site, 1).status, FTEN_OK);
    memcpy(alone, the->result, sizeof alone);
    assert_int_equal(attempt(text, ON_POINTS, site, 3).report.threads, 3);
    assert_memory_equal(alone, the->result, sizeof alone);
    assert_int_equal(run("q_criterion(X)", ON_POINTS, site).passes, 1);
    assert_int_equal(run("div(grad(n))", ON_POINTS, site).passes, 2);
}

TEST(results_go_to_the_output_extent)
{
    ften_site image = site_of(FTEN_MESH_IMAGE);
    image.samples[ON_POINTS].piece.output_extent = &(ften_extent){{3, 4, 5, 5, 6, 6}};
    assert_int_equal(run("to_points(C)", ON_POINTS, image).passes, 1);
    assert_memory_equal(the->result, ((double[]){1.5, 1.25, 6, 2, 1.25, 6}), 6 * sizeof(double));
    ften_site cells = site_of(FTEN_MESH_UNSTRUCTURED);
    cells.samples[ON_CELLS].piece.output_extent = &(ften_extent){{7, 8}};
    run("uint8(to_cells(n) * ddx(2 * m))", ON_CELLS, cells);
    assert_memory_equal(the->result, ((uint8_t[]){30, 34}), 2);
}

TEST(conversions_leave_out_invalid_samples)
{
    static const uint8_t invalid[CELLS] = {2, 1};
    ften_site site = site_of(FTEN_MESH_IMAGE);
    site.samples[ON_CELLS].structure =
        (ften_structure){.has_invalid = true, .invalid = invalid, .invalid_bits = 2};
    run("to_points(m + 7)", ON_POINTS, site);
    assert_true(isnan(the->result[0]));
    assert_memory_equal(the->result + 1, ((double[]){8, 8.5}), 2 * sizeof(double));
}

TEST(halos_and_layers_add_up)
{
    static const struct {
        ften_space space;
        const char *text;
        int halo, layers;
    } cases[] = {{ON_CELLS, "to_cells(n) * cell_size + integrate(m)", 0, 0},
                 {ON_POINTS, "to_points(m) + to_points(C)[0]", 1, 1},
                 {ON_POINTS, "ddx(to_points(to_cells(to_points(m))))", 3, 3},
                 {ON_POINTS, "laplacian(n)", 1, 2},
                 {ON_POINTS, "integrate(n)", 0, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ften_program *program;
        int64_t halo[3];
        assert_int_equal(compile(cases[i].text, cases[i].space, &program, NULL), FTEN_OK);
        ften_program_halo(program, halo);
        assert_int_equal(halo[0], cases[i].halo);
        assert_int_equal(ften_program_ghost_layers(program), cases[i].layers);
        ften_program_free(program);
    }
}

static void assert_refused(const char *text, ften_site site, const char *cause)
{
    outcome got = attempt(text, ON_POINTS, site, 1);
    assert_int_not_equal(got.status, FTEN_OK);
    if (!strstr(got.error.message, cause))
        fail_msg("%s", got.error.message);
}

TEST(what_does_not_suit_hexahedra_is_refused)
{
    ften_site site = site_of(FTEN_MESH_UNSTRUCTURED);
    assert_refused("at(n, 1)", site, "structured");
    assert_refused("div({X[0], X[1]})", site, "XY plane");
    site.samples[ON_POINTS].piece.extent.bounds[1]--;
    assert_refused("cell_size", site, "different points");
    site.mesh = NULL;
    assert_refused("ddx(n)", site, "needs the piece's cells");
}

TEST(each_allocation_may_fail)
{
    const char *text =
        "field_max(laplacian(C[2] * 2) / field_max(to_cells(ddx(n)))) + integrate(1)";
    ften_site site = site_of(FTEN_MESH_UNSTRUCTURED);
    site.patches = &the->patches;
    run(text, ON_CELLS, site);
    double expected = the->result[0];
    for (int failures = 0;; failures++) {
        allocations_until_failure = failures;
        outcome got = attempt(text, ON_CELLS, site, 1);
        bool was_reached = allocations_until_failure < 0;
        allocations_until_failure = -1;
        assert_int_equal(got.status, was_reached ? FTEN_NO_MEMORY : FTEN_OK);
        if (!was_reached)
            break;
    }
    assert_true(the->result[0] == expected);
}

int main(void)
{
    the = calloc(1, sizeof *the);
    assert_non_null(the);
    for (ften_space space = 0; space < FTEN_SPACE_COUNT; space++)
        place_samples(space);
    join_cells();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_and_hexahedra_give_closed_forms),
        cmocka_unit_test(a_group_of_solids_leaves_out_a_surface),
        cmocka_unit_test(patch_faces_join_the_fit_of_pointwise_values),
        cmocka_unit_test(a_gradient_feeds_its_pass_whatever_the_threads),
        cmocka_unit_test(results_go_to_the_output_extent),
        cmocka_unit_test(conversions_leave_out_invalid_samples),
        cmocka_unit_test(halos_and_layers_add_up),
        cmocka_unit_test(what_does_not_suit_hexahedra_is_refused),
        cmocka_unit_test(each_allocation_may_fail)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ften_mesh_close(the->mesh);
    free(the);
    return failures;
}
