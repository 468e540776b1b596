/* How a program is parted from the values that a dataset supplies. */
#include "cmocka_all.h"
#include "program/program.h"

#include <string.h>

enum {
    A,
    U,
    KEY,
    FIELDS
};

static ften_program *compile(const char *text)
{
    static const ften_field_type types[FIELDS] = {
        {.name = "a", .dtype = FTEN_FLOAT32, .components = 1},
        {.name = "U", .dtype = FTEN_FLOAT32, .components = 3},
        {.name = "key", .dtype = FTEN_INT32, .components = 1}};
    ften_program *program;
    ften_error error;
    if (ften_program_compile(text, types, FIELDS, NULL, &program, &error) != FTEN_OK)
        fail_msg("%s", error.message);
    return program;
}

TEST(a_whole_array_is_not_computed)
{
    ften_program *program = compile("a + field_mean(U, by: key)[1] * field_mean(U, by: key)[2]");
    assert_int_equal(ften_program_supply_count(program), 1);
    const ften_supply *supply = ften_program_supply(program, 0);
    assert_null(supply->program);
    assert_int_equal(supply->arguments[0].field, U);
    assert_int_equal(supply->field, FIELDS);
    assert_true(ften_program_reads_field(program, U) && !ften_program_reads_directly(program, U));
    assert_int_equal(ften_program_precision(program), FTEN_FLOAT64);
    ften_program_free(program);

    program = compile("field_mean({U[1], U[0], U[2]}, over: x)");
    assert_int_equal(ften_program_supply(program, 0)->arguments[0].output, 0);
    assert_int_equal(ften_program_precision(program), FTEN_FLOAT32);
    ften_program_free(program);
}

TEST(nested_supplies_are_shared_and_their_halos_add_up)
{
    ften_program *program = compile("let u = a - field_mean(ddx(a), over: x)\n"
                                    "u + ddy(field_mean(at(u, 2) - field_max(u), over: z))");
    assert_int_equal(ften_program_supply_count(program), 2);
    const ften_program *outer = ften_program_supply(program, 1)->program;
    assert_true(ften_program_reads_directly(outer, FIELDS));
    assert_true(ften_program_reads_directly(program, FIELDS));
    assert_int_equal(ften_program_stage_count(outer), 2);
    assert_int_equal(ften_program_stage_count(program), 1);
    int64_t halo[3];
    ften_program_halo(program, halo);
    assert_memory_equal(halo, ((int64_t[]){4, 2, 2}), sizeof halo);
    ften_program_free(program);
}

TEST(a_single_piece_is_refused)
{
    ften_program *program = compile("field_median(a)");
    assert_true(ften_program_output(program, 0)->is_uniform);
    ften_error error;
    assert_int_equal(ften_program_run(program, &(ften_piece){0}, NULL, NULL, &error),
                     FTEN_BAD_ARGUMENT);
    assert_non_null(strstr(error.message, "needs a dataset"));
    ften_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_array_is_not_computed),
        cmocka_unit_test(nested_supplies_are_shared_and_their_halos_add_up),
        cmocka_unit_test(a_single_piece_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
