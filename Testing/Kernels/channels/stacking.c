/* Stack and Split over ranks. */
#include "flow.h"

#include "dataset/arrays.h"

#include <math.h>

static const char *const names[] = {"p", "V"};
static const ften_stack_options standard = {.arrays = {names, 2, FTEN_ON_EITHER},
                                            .normalization = FTEN_NORMALIZE_STANDARD,
                                            .json = &plain_codec};
static ften_scaling_fit *fits[RANKS];

static ften_status stack(test_host *host, void *given)
{
    ften_stack_options options = *(ften_stack_options *)given;
    options.all_steps = host->dataset.timeline.step_count ? &fits[host - hosts] : NULL;
    return ften_dataset_stack(&host->dataset, &options, NULL, &host->report, &host->error);
}

static ften_status split(test_host *host, void *channels)
{
    const ften_split_options options = {"Channels", .channels = channels, "2",
                                        .json = &plain_codec};
    return ften_dataset_split(&host->dataset, &options, NULL, &host->report, &host->error);
}

static void pass_on(void)
{
    assert_outcome(FTEN_OK, "");
    for (int rank = 0; rank < RANKS; rank++)
        host_pass_on(&hosts[rank]);
}

/* The first sample of rank 0 at step 0, standardised over the steps and the first `rows` rows. */
static void assert_standardised(ften_association association, int steps, int rows)
{
    assert_outcome(FTEN_OK, "");
    const double *found = host_output(&hosts[0], 0, association, "Channels");
    int columns = NX - (association == FTEN_CELL_DATA);
    for (int c = 0; c < FLOW_CHANNELS; c++) {
        double count = steps * rows * columns, sum = 0, squares = 0;
        for (int n = 0; n < count; n++) {
            double value = flow_value(n / columns / rows, c, n % columns, n / columns % rows);
            sum += value;
            squares += value * value;
        }
        double mean = sum / count;
        double expected = (flow_value(0, c, 3, 0) - mean) / sqrt(squares / count - mean * mean);
        assert_true(fabs(found[c] - expected) < 1e-12);
    }
}

TEST(each_sample_counts_once_and_comes_back)
{
    for (int association = FTEN_POINT_DATA; association <= FTEN_CELL_DATA; association++) {
        make_flow(0, association);
        run_on_ranks(hosts, RANKS, stack, (void *)&standard);
        assert_standardised(association, 1, NY - association);
        assert_string_equal(hosts[1].report.outputs->name, "Channels");
        pass_on();
        run_on_ranks(hosts, RANKS, split, NULL);
        assert_outcome(FTEN_OK, "");
        assert_int_equal(hosts[1].report.warning_count, 0);
        const host_arrays *given = &hosts[2].inputs[1][association];
        assert_memory_equal(host_output(&hosts[2], 1, association, "V2"), given->values[1],
                            (size_t)given->descriptions[1].tuples * 2 * sizeof(int16_t));
    }
}

TEST(a_mask_leaves_samples_out)
{
    ften_stack_options options = standard;
    options.mask = "coordsY < field_max(coordsY)";
    make_flow(0, FTEN_POINT_DATA);
    run_on_ranks(hosts, RANKS, stack, &options);
    assert_standardised(FTEN_POINT_DATA, 1, NY - 1);
    options.mask = "absent";
    run_on_ranks(hosts, RANKS, stack, &options);
    assert_outcome(FTEN_UNKNOWN_NAME, "Mask: ");
}

TEST(all_steps_are_measured_first)
{
    ften_stack_options asking = standard;
    asking.all_steps = &fits[1];
    for (int call = 0; call < 4; call++) {
        int wanted = ften_stack_wanted_step(&asking, 3);
        assert_int_equal(wanted, call < 3 ? call : -1);
        make_flow(wanted < 0 ? 0 : wanted, FTEN_POINT_DATA);
        for (int rank = 0; rank < RANKS; rank++)
            hosts[rank].dataset.timeline =
                (ften_timeline){.step_times = (double[]){0, 1, 2}, .step_count = 3};
        run_on_ranks(hosts, RANKS, stack, (void *)&standard);
        assert_int_equal(host_output(&hosts[0], 0, FTEN_POINT_DATA, "Channels") != NULL,
                         wanted < 0);
    }
    assert_standardised(FTEN_POINT_DATA, 3, NY);
    for (int rank = 0; rank < RANKS; rank++)
        ften_scaling_fit_free(fits[rank]);
}

TEST(a_fault_of_one_rank_ends_all)
{
    make_flow(0, FTEN_POINT_DATA);
    host_add_input(&hosts[0], 0, FTEN_POINT_DATA, "V", FTEN_INT16, 3);
    run_on_ranks(hosts, RANKS, stack, (void *)&standard);
    assert_outcome(FTEN_BAD_SHAPE, "3 components in one block and 2 in another");
    hosts[2].inputs[1][FTEN_POINT_DATA].descriptions[0].tuples--;
    run_on_ranks(hosts, RANKS, stack, (void *)&standard);
    assert_outcome(FTEN_BAD_SHAPE, "on rank 2: the array \"p\" has 14 tuples");
}

static void fail_each_allocation(host_call *call, const void *context, bool in_arenas)
{
    for (int rank = 0; rank < RANKS; rank++) {
        int successes = 0;
        while (run_with_failure(hosts, RANKS, call, (void *)context, rank, successes++, in_arenas))
            assert_outcome(FTEN_NO_MEMORY, "out of memory");
        assert_outcome(FTEN_OK, "");
        assert_true(successes > (in_arenas ? 20 : 2));
    }
}

static ften_status save_scaling(test_host *host, void *path)
{
    static const ften_normalization methods[] = {FTEN_NORMALIZE_STANDARD, FTEN_NORMALIZE_STANDARD};
    const ften_fit_options options = {standard.arrays, methods, NULL, &plain_codec};
    ften_scaling_fit *fit = NULL;
    ften_channel_record *scaling = NULL;
    ften_status status =
        ften_scaling_fit_add(&fit, &host->dataset, &options, NULL, &host->report, &host->error);
    if (status == FTEN_OK && host == &hosts[1])
        status = ften_scaling_fit_finish(fit, &scaling, &host->error);
    if (scaling)
        status = ften_scaling_save(path, scaling, &plain_codec, &host->error);
    ften_channel_record_free(scaling);
    ften_scaling_fit_free(fit);
    return status;
}

TEST(each_allocation_may_fail_on_any_rank)
{
    make_flow(0, FTEN_POINT_DATA);
    for (int n = 0; run_with_failure(hosts, RANKS, save_scaling, "s.json", 1, n, true); n++) {
        assert_int_equal(hosts[1].status, FTEN_NO_MEMORY);
        assert_int_equal(count_files(), 0);
    }
    ften_stack_options options = standard;
    options.scaling = "s.json";
    fail_each_allocation(stack, &options, true);
    assert_standardised(FTEN_POINT_DATA, 1, NY);
    options = standard;
    options.mask = "p > 0";
    fail_each_allocation(stack, &options, false);
    fail_each_allocation(stack, &standard, true);
    pass_on();
    fail_each_allocation(split, NULL, true);
    fail_each_allocation(split, "a=0; B=2,1", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_counts_once_and_comes_back),
        cmocka_unit_test(a_mask_leaves_samples_out),
        cmocka_unit_test(all_steps_are_measured_first),
        cmocka_unit_test(a_fault_of_one_rank_ends_all),
        cmocka_unit_test(each_allocation_may_fail_on_any_rank),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
