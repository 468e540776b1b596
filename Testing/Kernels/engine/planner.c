/* Where programs are cut, how far they reach, and what the optimiser leaves. */
#include "cmocka_all.h"
#include "fieldtensor/memory.h"
#include "trial.h"

#include <string.h>

static corpus_data *data;

TEST(programs_are_cut_only_where_they_must_be)
{
    static const struct {
        const char *text;
        int stages, passes;
        int64_t halo[3];
    } cases[] = {
        {"a + b", 1, 1, {0, 0, 0}},
        {"Q = q_criterion(U); L = lambda2(U); F = {a, U, mag(curl(U))}", 1, 1, {1, 1, 1}},
        {"div(p * U)", 1, 1, {1, 1, 1}},
        {"hessian(a)", 1, 1, {1, 1, 1}},
        {"let row = at(a, -2) + at(a, 2); at(row, 0, 3)", 1, 1, {2, 3, 0}},
        {"div(grad(a))", 1, 2, {2, 2, 2}},
        {"grad(lambda2(U))", 1, 2, {2, 2, 2}},
        {"ddx(ddx(ddx(a)))", 1, 3, {3, 3, 3}},
        {"read(a, n)", 1, 1, {FTEN_HALO_UNBOUNDED, 0, 0}},
        {"m = field_mean(a); s = field_std(U); c = 2 * a", 1, 1, {0, 0, 0}},
        {"(a - field_mean(a)) / field_max(at(b, 1))", 2, 2, {1, 0, 0}},
        {"a / field_max(abs(a - field_mean(a)))", 3, 3, {0, 0, 0}},
        {"let unused = field_mean(ddx(a)); b", 1, 1, {0, 0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trial tried;
        int64_t halo[3];
        assert_int_equal(trial_compile(&tried, data, cases[i].text), FTEN_OK);
        assert_int_equal(trial_run(&tried, NULL), FTEN_OK);
        ften_program_halo(tried.program, halo);
        if (ften_program_stage_count(tried.program) != cases[i].stages ||
            tried.report.passes != cases[i].passes || memcmp(halo, cases[i].halo, sizeof halo) != 0)
            fail_msg("%s: %d passes, halo %d along x", cases[i].text, tried.report.passes,
                     (int)halo[0]);
        trial_end(&tried);
    }
}

static char *source_of(const char *text, const ften_grid *grid)
{
    trial tried;
    char *source = NULL;
    assert_int_equal(trial_compile(&tried, data, text), FTEN_OK);
    assert_int_equal(ften_program_source(tried.program, grid, &source, NULL), FTEN_OK);
    trial_end(&tried);
    return source;
}

/* A kernel may work on several vectors a turn; the first one's values start with p. */
static int count_in_kernel(const char *text, const char *word)
{
    char *source = source_of(text, &data->grid);
    int count = 0;
    for (const char *at = source; (at = strstr(at + 1, "const real p"));)
        count += strncmp(strchr(at, '=') + 2, word, strlen(word)) == 0;
    ften_host_free(source);
    return count;
}

TEST(the_optimiser_shares_drops_and_hoists)
{
    assert_int_equal(count_in_kernel("sin(a + b) * sin(b + a)", "op_sin("), 1);
    assert_int_equal(count_in_kernel("let unused = sin(a); b + 1", "op_sin("), 0);
    assert_int_equal(count_in_kernel("a * sin(time * gain + 2)", "op_sin("), 0);
    assert_int_equal(count_in_kernel("a^3", "op_pow("), 0);
    assert_int_equal(count_in_kernel("a / 4", "op_divide("), 0);
    /* These would change a rounding, a NaN or the sign of a zero. */
    assert_int_equal(count_in_kernel("a / 3", "op_divide("), 1);
    assert_int_equal(count_in_kernel("a * 0", "op_multiply("), 1);
    assert_int_equal(count_in_kernel("a + 0", "op_add("), 1);
}

TEST(source_holds_no_names_numbers_or_sizes)
{
    ften_grid other = {.whole = {{5, 900, 0, 40, -3, 3}}, .spacing = {7, -1, 2}};
    char *plain = source_of("r = 3.5 * ddx(a)", &data->grid);
    char *odd = source_of("\"*/ %s $(x)\" = 1e9 * ddx(b) /* remark */", &other);
    assert_string_equal(plain, odd);
    ften_host_free(plain);
    ften_host_free(odd);
}

static uint64_t signature_of(const char *text, const ften_field_type *types, int count)
{
    ften_program *program;
    assert_int_equal(ften_program_compile(text, types, count, NULL, &program, NULL), FTEN_OK);
    uint64_t signature = ften_program_reduction_signature(program);
    ften_program_free(program);
    return signature;
}

TEST(signatures_follow_shapes_but_not_types_or_order)
{
    const char *text = "field_mean(u * w) + field_max(w)";
    const ften_field_type types[] = {{.name = "w", .dtype = FTEN_UINT8, .components = 1},
                                     {.name = "u", .dtype = FTEN_FLOAT32, .components = 3},
                                     {.name = "w", .dtype = FTEN_FLOAT64, .components = 1},
                                     {.name = "u", .dtype = FTEN_FLOAT32, .components = 2}};
    assert_int_equal(signature_of(text, types, 2), signature_of(text, types + 1, 2));
    assert_int_not_equal(signature_of(text, types, 2), signature_of(text, types + 2, 2));
}

static void assert_refused(const corpus_data *changed, const char *text, const char *cause)
{
    trial tried;
    assert_int_equal(trial_compile(&tried, data, text), FTEN_OK);
    tried.data = changed;
    assert_int_not_equal(trial_run(&tried, NULL), FTEN_OK);
    if (!strstr(tried.error.message, cause))
        fail_msg("%s", tried.error.message);
    trial_end(&tried);
}

TEST(pieces_that_do_not_fit_are_refused)
{
    corpus_data *odd = corpus_data_create(FTEN_FLOAT64, 9, 8, 7);
    odd->grid.spacing[1] = 0;
    assert_refused(odd, "ddx(a)", "along y its spacing is zero");
    odd->grid.spacing[1] = 1;
    memcpy(odd->grid.direction, (double[]){1, 2, 0, 2, 4, 0, 0, 0, 1}, sizeof odd->grid.direction);
    assert_refused(odd, "ddx(a)", "singular");
    odd->views[0][0].dtype = FTEN_FLOAT32;
    assert_refused(odd, "a", "\"a\" is float32, but the program was compiled for float64");
    odd->views[1][0].shape.extents[0]--;
    assert_refused(odd, "b", "\"b\" must have the piece's 504 samples");
    odd->fields[3].components = NULL;
    assert_refused(odd, "p", "lacks \"p\"");
    odd->piece.grid = NULL;
    assert_refused(odd, "coordsX", "no positions");
    assert_refused(odd, "ddx(x)", "needs a mesh");
    odd->piece.extent = (ften_extent){{0, INT64_MAX, 0, INT64_MAX, 0, 1}};
    assert_refused(odd, "x", "too large");
    corpus_data_free(odd);
}

int main(void)
{
    data = corpus_data_create(FTEN_FLOAT64, 9, 8, 7);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_cut_only_where_they_must_be),
        cmocka_unit_test(the_optimiser_shares_drops_and_hoists),
        cmocka_unit_test(source_holds_no_names_numbers_or_sizes),
        cmocka_unit_test(signatures_follow_shapes_but_not_types_or_order),
        cmocka_unit_test(pieces_that_do_not_fit_are_refused)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    corpus_data_free(data);
    return failures;
}
