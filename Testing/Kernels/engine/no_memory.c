/* Fails each allocation of a compile and a run in turn. The sanitizer build finds any leak. */
#include "cmocka_all.h"
#include "compiled_engine.h"
#include "failing_allocator.h"
#include "trial.h"

#include <string.h>

static const char text[] =
    "def twice(v) = 2 * v\n"
    "r = a + b * 3\n"
    "s = div(grad(lambda2(U) - field_mean(p))) + read(twice(a), n) + eigenvectors(S)[0]\n"
    "m = field_std(hessian(a))\n";

static void fail_each_allocation(ften_engine engine)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT64, 40, 20, 5);
    const ften_run_options options = {.device = "cpu", .cpu_engine = engine, .threads = 2};
    /* The outputs are the test's own, so they are made once, outside the countdown. */
    trial expected;
    assert_int_equal(trial_compile(&expected, data, text), FTEN_OK);
    assert_int_equal(trial_run(&expected, &options), FTEN_OK);
    assert_true(trial_gave_sum(&expected, 3));
    void **outputs = corpus_outputs_create(expected.program, data->samples);
    size_t bytes = (size_t)data->samples * sizeof(double);

    int failures = 0;
    for (bool reached = true; reached; failures++) {
        trial tried;
        memset(outputs[1], 0, bytes);
        allocations_until_failure = failures;
        ften_status status = trial_compile(&tried, data, text);
        tried.outputs = outputs;
        if (status == FTEN_OK)
            status = trial_run(&tried, &options);
        reached = allocations_until_failure < 0;
        allocations_until_failure = -1;
        if (status == FTEN_OK) {
            /* Only the way to a compiled kernel has another way round. */
            assert_true(!reached || strstr(tried.report.fallback, "out of memory"));
            assert_memory_equal(outputs[1], expected.outputs[1], bytes);
        } else {
            assert_true(reached);
            assert_int_equal(status, FTEN_NO_MEMORY);
            assert_non_null(strstr(tried.error.message, "out of memory"));
        }
        ften_program_free(tried.program);
    }
    print_message("%d allocations failed in turn\n", failures - 1);
    assert_true(failures > 40);
    corpus_outputs_free(outputs);
    trial_end(&expected);
    corpus_data_free(data);
}

/* It must come first: the prelude is read once in a process. */
TEST(while_the_prelude_is_read)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT64, 2, 2, 2);
    ften_status status = FTEN_NO_MEMORY;
    for (int failures = 0; status == FTEN_NO_MEMORY; failures++) {
        trial tried;
        allocations_until_failure = failures;
        status = trial_compile(&tried, data, "mag(U)");
        assert_int_equal(status, allocations_until_failure < 0 ? FTEN_NO_MEMORY : FTEN_OK);
        allocations_until_failure = -1;
        trial_end(&tried);
    }
    corpus_data_free(data);
}

TEST(on_the_interpreter)
{
    fail_each_allocation(FTEN_ENGINE_INTERPRETER);
}

TEST(on_compiled_kernels)
{
    fail_each_allocation(COMPILED_IF_POSSIBLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(while_the_prelude_is_read),
                                       cmocka_unit_test(on_the_interpreter),
                                       cmocka_unit_test(on_compiled_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
