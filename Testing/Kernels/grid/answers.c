/* Closed forms on structured meshes, refusals, and failed allocations. */
#include "cmocka_all.h"
#include "failing_allocator.h"
#include "fieldtensor/memory.h"
#include "structured.h"

#include <stdio.h>
#include <string.h>

#define LINEAR "2 * coordsX - coordsY + 3 * coordsZ"

static structured_result run(structured mesh, const char *text)
{
    return structured_run(
        &mesh, text, structured_whole(&mesh),
        (ften_run_options){.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER});
}

/* Every component of `residual` must be within `tolerance` of 0 at every valid sample. */
static void expect_zero(structured mesh, const char *residual, double tolerance)
{
    char text[512];
    snprintf(text, sizeof text,
             "let x = coordsX; let y = coordsY; let z = coordsZ; let r = {%s, 0}\n"
             "field_max(max(where(isnan(r), inf, abs(r))))",
             residual);
    structured_result result = run(mesh, text);
    if (result.status != FTEN_OK)
        fail_msg("%s: %s", residual, result.error.message);
    else if (!(*(double *)result.values <= tolerance))
        fail_msg("%s is %g on a mesh of kind %d", residual, *(double *)result.values, mesh.kind);
    ften_host_free(result.values);
}

TEST(linear_fields_are_exact)
{
    for (int i = 0; i < 18; i++) {
        structured mesh = {(ften_mesh_kind)(FTEN_MESH_IMAGE + i % 3),
                           {9, 4, 2},
                           .has_cells = i / 3 % 2,
                           .order = 2 + 2 * (i / 6)};
        expect_zero(mesh, "grad(" LINEAR ") - {2, -1, 3}, hessian(" LINEAR ")", 1e-10);
    }
}

TEST(each_order_is_exact_for_its_degree)
{
    for (ften_mesh_kind kind = FTEN_MESH_IMAGE; kind <= FTEN_MESH_RECTILINEAR; kind++) {
        structured mesh = {kind, {11, 9, 7}, .order = 2};
        expect_zero(mesh, "laplacian(x^2 - 3 * y^2 + z^2) + 2", 1e-11);
        mesh.order = 4;
        expect_zero(mesh, "grad(x^4 + y^4 * z) - {4 * x^3, 4 * y^3 * z, y^4}", 1e-11);
        expect_zero(mesh, "laplacian(x^4 + y^4) - 12 * (x^2 + y^2)", 1e-10);
        mesh.order = 6;
        mesh.has_cells = true;
        expect_zero(mesh, "ddy(y^6) - 6 * y^5, laplacian(x^6 + z^6) - 30 * (x^4 + z^4)", 1e-9);
    }
}

TEST(second_differences_keep_their_order_at_the_walls)
{
    expect_zero((structured){FTEN_MESH_IMAGE, {7, 1, 1}, .order = 4}, "laplacian(x^5) - 20 * x^3",
                1e-11);
    expect_zero((structured){FTEN_MESH_IMAGE, {1, 12, 1}, .order = 6}, "laplacian(y^7) - 42 * y^5",
                1e-7);
}

TEST(invalid_samples_do_not_leak)
{
    for (int i = 0; i < structured_case_count; i++)
        expect_zero(structured_cases[i], "0 * grad(U), 0 * hessian(f), 0 * laplacian(div(U))", 0);
}

TEST(a_sample_without_neighbours_does_not_bend_a_linear_field)
{
    for (int i = 0; i < 4; i++) {
        structured mesh = {i % 2 ? FTEN_MESH_IMAGE : FTEN_MESH_RECTILINEAR,
                           {12, 11, 10},
                           .has_invalid = true,
                           .order = 2 + 2 * (i / 2)};
        expect_zero(mesh, "hessian(" LINEAR ")", 1e-11);
    }
}

TEST(sampling_at_a_sample_gives_it)
{
    for (ften_border border = FTEN_BORDER_EDGE; border <= FTEN_BORDER_REFLECT; border++)
        expect_zero((structured){FTEN_MESH_RECTILINEAR,
                                 {9, 5, 2},
                                 .has_cells = border % 2,
                                 .has_invalid = true,
                                 .borders = {border, border, border}},
                    "sample(U, coords) - U", 1e-14);
}

static void expect_refusal(structured mesh, const char *text, const char *cause)
{
    structured_result result = run(mesh, text);
    assert_int_not_equal(result.status, FTEN_OK);
    if (!strstr(result.error.message, cause))
        fail_msg("%s", result.error.message);
    ften_host_free(result.values);
}

TEST(curvilinear_refusals)
{
    structured mesh = {.kind = FTEN_MESH_CURVILINEAR, .size = {5, 4, 1}};
    expect_refusal(mesh, "sample(f, U)", "sample needs an image or a rectilinear grid");
    expect_refusal(mesh, "div(U[0:2])", "XY plane");
    mesh.borders[1] = FTEN_BORDER_PERIODIC;
    expect_refusal(mesh, "ddx(f)", "along y; use periodic_closed");
}

static void fail_each_allocation(structured mesh, const char *text)
{
    ften_host_free(run(mesh, text).values);
    for (int failures = 0;; failures++) {
        allocations_until_failure = failures;
        structured_result result = run(mesh, text);
        bool reached = allocations_until_failure < 0;
        allocations_until_failure = -1;
        ften_host_free(result.values);
        assert_int_equal(result.status, reached ? FTEN_NO_MEMORY : FTEN_OK);
        if (!reached)
            return;
    }
}

TEST(every_allocation_may_fail)
{
    fail_each_allocation((structured){FTEN_MESH_CURVILINEAR,
                                      {4, 3, 1},
                                      .has_cells = true,
                                      .has_invalid = true,
                                      .is_float32 = true},
                         "ddx(f)");
    fail_each_allocation((structured){.kind = FTEN_MESH_RECTILINEAR, .size = {4, 3, 1}},
                         "sample(f, U)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_fields_are_exact),
        cmocka_unit_test(each_order_is_exact_for_its_degree),
        cmocka_unit_test(second_differences_keep_their_order_at_the_walls),
        cmocka_unit_test(invalid_samples_do_not_leak),
        cmocka_unit_test(a_sample_without_neighbours_does_not_bend_a_linear_field),
        cmocka_unit_test(sampling_at_a_sample_gives_it),
        cmocka_unit_test(curvilinear_refusals),
        cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
