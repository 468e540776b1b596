/* More than 2^31 samples. It needs 11 GiB, so it runs only with FIELDTENSOR_HUGE_TESTS set. */
#include "cmocka_all.h"
#include "fieldtensor/memory.h"
#include "fieldtensor/run.h"

#include <stdlib.h>

static const int64_t side = 1291;

static int value_at(int64_t sample)
{
    return (int)(sample % 251);
}

static void run_and_check(const char *text, int64_t reach, ften_engine engine,
                          const ften_piece *piece)
{
    const ften_field_type type = {.name = "f", .dtype = FTEN_UINT8, .components = 1};
    ften_program *program;
    assert_int_equal(ften_program_compile(text, &type, 1,
                                          &(ften_compile_options){.precision = FTEN_FLOAT32},
                                          &program, NULL),
                     FTEN_OK);
    assert_int_equal(
        ften_program_run(program, piece, &(ften_run_options){.cpu_engine = engine}, NULL, NULL),
        FTEN_OK);
    ften_program_free(program);
    const float *result = piece->outputs[0];
    const double *totals = piece->outputs[1];
    int64_t count = side * side * side;
    int64_t wrong = 0;
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        wrong += result[i] != (float)(2 * value_at(i < reach ? i : i - reach));
        sum += value_at(i);
    }
    assert_int_equal(wrong, 0);
    assert_true(totals[0] == (double)count && totals[1] == (double)sum);
}

TEST(indices_do_not_wrap)
{
    int64_t count = side * side * side;
    assert_true(count > INT32_MAX);
    uint8_t *input;
    void *output;
    assert_int_equal(ften_host_allocate(count, 1, (void **)&input, NULL), FTEN_OK);
    assert_int_equal(ften_host_allocate(count, sizeof(float), &output, NULL), FTEN_OK);
    for (int64_t i = 0; i < count; i++)
        input[i] = (uint8_t)value_at(i);
    double totals[2];
    ften_grid grid = {.whole = {{0, side - 1, 0, side - 1, 0, side - 1}}};
    ften_view view = {.data = input, .dtype = FTEN_UINT8, .shape = {1, {count}, {1}}};
    ften_piece piece = {.grid = &grid,
                        .extent = grid.whole,
                        .fields = &(ften_field){.components = &view},
                        .outputs = (void *[]){output, totals}};
    run_and_check("r = 2 * f; t = {field_count(f), field_sum(f)}", 0, FTEN_ENGINE_INTERPRETER,
                  &piece);
    run_and_check("r = 2 * at(f, 0, 0, -1); t = {field_count(f), field_sum(f)}", side * side,
                  FTEN_ENGINE_COMPILED, &piece);
    ften_host_free(input);
    ften_host_free(output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(indices_do_not_wrap)};
    return getenv("FIELDTENSOR_HUGE_TESTS") ? cmocka_run_group_tests(tests, NULL, NULL) : 77;
}
