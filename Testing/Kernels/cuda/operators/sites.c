/* Plans of passes and operators give the host's bits, and name what ran on the host. */
#include "harness.h"
#include "meshes/sample_mesh.h"
#include "program/site.h"

enum {
    NX = 7, /* cells */
    NY = 5,
    NZ = 4,
    CELLS = NX * NY * NZ,
    POINTS = (NX + 1) * (NY + 1) * (NZ + 1)
};

static float values[POINTS][3];

/* The cell array c and the point array U. The patch faces borrow c's values. */
static const ften_field_type types[] = {
    {.name = "c", .dtype = FTEN_FLOAT32, .components = 1},
    {"U", FTEN_FLOAT32, 3, .role = FTEN_FIELD_CONVERTIBLE, .why_unusable = "is point data"}};

/* The last stage runs on `last_device`, under a plan of failures that may be null. */
static ften_report run(const ften_program *program, ften_site site, const char *device,
                       const char *last_device, const char *failure, float *result)
{
    ften_site_run *state;
    ften_partial totals[4] = {0};
    ften_report report = {0};
    site.samples[FTEN_SPACE_CELLS].piece.outputs = (void *[]){result};
    REQUIRE(ften_site_run_create(program, &site, &state, NULL) == FTEN_OK);
    for (int stage = 0, last = ften_program_stage_count(program) - 1; stage <= last; stage++) {
        ften_run_options options = {.device = stage == last ? last_device : device};
        if (stage == last && failure)
            setenv("FTEN_STANDIN_FAIL", failure, 1);
        REQUIRE(ften_site_run_stage(state, stage, totals, totals, &options, &report, NULL) ==
                FTEN_OK);
    }
    unsetenv("FTEN_STANDIN_FAIL");
    ften_site_run_free(state);
    return report;
}

static void compare(const char *text, ften_site site, const char *failure, const char *fallback)
{
    float expected[CELLS], got[CELLS];
    ften_program *program;
    REQUIRE(ften_program_compile(text, types, LENGTH(types),
                                 &(ften_compile_options){.is_on_cells = true}, &program,
                                 NULL) == FTEN_OK);
    run(program, site, "cpu", "cpu", NULL, expected);
    ften_report report = run(program, site, "cuda", "auto", failure, got);
    printf("%s: %s\n", text, report.fallback);
    for (int i = 0; i < CELLS; i++)
        REQUIRE(got[i] == expected[i]);
    CHECK((report.engine == FTEN_ENGINE_CUDA) == !failure);
    CHECK(*fallback ? strstr(report.fallback, fallback) != NULL : !*report.fallback);
    ften_program_free(program);
}

int main(void)
{
    static sample_mesh sample;
    printf("On %s\n", device_name());
    for (int i = 0; i < 3 * POINTS; i++)
        values[i / 3][i % 3] = sinf((float)i);
    ften_view on_points[3];
    for (int i = 0; i < 3; i++)
        on_points[i] = list_view(*values + i, FTEN_FLOAT32, POINTS, 3);
    ften_view on_cells = list_view(values, FTEN_FLOAT32, CELLS, 1);
    ften_view on_patches = list_view(values[9], FTEN_FLOAT32, 2, 1);
    ften_site site = {
        .kind = FTEN_MESH_UNSTRUCTURED,
        .samples = {{.piece = {.extent = {{0, POINTS - 1}},
                               .fields = (ften_field[]){{0}, {.components = on_points}}}},
                    {.piece = {.extent = {{0, CELLS - 1}},
                               .fields = (ften_field[2]){{.components = &on_cells}}}},
                    {.piece = {.extent = {{0, 1}},
                               .fields = (ften_field[2]){{.components = &on_patches}}}}},
        .patches =
            &(ften_boundary_samples){2, (int32_t[]){0, 1}, (double[]){0.5, 0.5, 0, 1.5, 0.5, 0}}};
    make_block(&sample, FTEN_HEXAHEDRON, NX, NY, NZ, 0.2);
    ften_mesh_data data = mesh_data(&sample);
    REQUIRE(ften_mesh_open(&data, NULL, 1, &site.mesh, NULL) == FTEN_OK);
    const char *mixed = "let q = to_cells(q_criterion(U) * 2) + laplacian(c * c); q / field_max(q)";
    compare(mixed, site, NULL, "");
    ften_mesh_close(site.mesh);

    const ften_grid grids[] = {
        {.whole = {{0, NX, 0, NY, 0, NZ}}, .spacing = {1, 1, 1}},
        {{{0, NX - 1, 0, NY - 1, 0, NZ - 1}}, .spacing = {1, 1, 1}, .cell_centred = {1, 1, 1}}};
    site.kind = FTEN_MESH_IMAGE;
    site.mesh = NULL;
    for (int space = 0; space < 2; space++) {
        site.samples[space].piece.grid = &grids[space];
        site.samples[space].piece.extent = grids[space].whole;
    }
    compare(mixed, site, NULL, "");
    if (is_on_standin())
        compare(mixed, site, "cuLaunchKernel:1", "the CPU ran instead of a GPU");
    CHECK(held_allocations() == 0);
    return failures != 0;
}
