/* What goes wrong on one rank ends the call on all. The host aborts on a deadlock. */
#include "scene.h"

static const char program[] = "d = at(f, 2, 1, 0) - field_mean(f); n = field_count(d)";

static void run(job asked)
{
    asked.calculation.program = program;
    run_on_ranks(hosts, RANKS, calculate, &asked);
}

TEST(a_host_that_cannot_describe_its_part)
{
    const ften_error failure = {FTEN_BAD_FILE, .message = "the disk is gone"};
    make_scene(UNEVEN, FTEN_POINT_DATA);
    hosts[1].dataset.failure = &failure;
    run((job){0});
    assert_outcome(FTEN_BAD_FILE, "on rank 1: the disk is gone");
}

TEST(ghost_flags_of_the_wrong_length)
{
    make_scene(GHOSTED, FTEN_POINT_DATA);
    hosts[2].inputs[0][FTEN_POINT_DATA].descriptions[1].tuples--;
    run((job){0});
    assert_outcome(FTEN_BAD_SHAPE, "on rank 2: the array \"vtkGhostType\" has 119 values");
}

TEST(a_neighbour_without_the_array)
{
    make_scene(THIN_SLABS, FTEN_CELL_DATA);
    hosts[2].inputs[1][FTEN_CELL_DATA].descriptions->name = "other";
    run((job){0});
    assert_outcome(FTEN_BAD_SHAPE, "no piece with the program's arrays holds (3..3, 0..4, 0..2)");
}

static int calls_before_abort;

static bool abort_on_last_rank(void *host, double fraction)
{
    (void)fraction;
    return host != &hosts[RANKS - 1] || calls_before_abort-- > 0;
}

TEST(an_abort_at_any_time)
{
    int calls = 0;
    do {
        make_scene(THIN_SLABS, FTEN_POINT_DATA);
        calls_before_abort = calls++;
        run((job){.progress = abort_on_last_rank});
        assert_outcome(calls_before_abort < 0 ? FTEN_ABORTED : FTEN_OK, "");
    } while (calls_before_abort < 0);
    assert_true(calls > 3);
}

static double expected(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    static double mean;
    if (mean == 0)
        FTEN_FOR_EACH_ROW (*whole, j, k)
            for (int64_t i = 0; i <= ften_last(whole, 0); i++)
                mean += field_at((int64_t[]){i, j, k}) / (double)ften_sample_count(whole);
    int64_t there[] = {at[0] + 2, at[1] + 1, at[2]};
    for (int axis = 0; axis < 3; axis++)
        there[axis] = border == FTEN_BORDER_PERIODIC
                          ? there[axis] % (ften_last(whole, axis) + 1)
                          : ften_min(there[axis], ften_last(whole, axis));
    return field_at(there) - mean;
}

/* A call may do without an allocation, but must then be right. With sessions the program is
 * compiled already, and each request to an arena fails in turn too. */
static void fail_each_allocation(cutting how, ften_border border, int rank, bool has_sessions)
{
    job asked = {.calculation = {program, .options.borders = {border, border, border}}};
    for (int i = 0; has_sessions && i < RANKS; i++)
        assert_int_equal(ften_session_create(&asked.sessions[i], NULL), FTEN_OK);
    make_scene(how, FTEN_POINT_DATA);
    run_on_ranks(hosts, RANKS, calculate, &asked);
    int failures = 0;
    bool is_reached = true;
    for (int successes = 0; is_reached; successes++) {
        make_scene(how, FTEN_POINT_DATA);
        is_reached =
            run_with_failure(hosts, RANKS, calculate, &asked, rank, successes, has_sessions);
        if (is_reached && hosts->status != FTEN_OK) {
            assert_outcome(FTEN_NO_MEMORY, "out of memory");
            failures++;
            continue;
        }
        assert_outcome(FTEN_OK, "");
        assert_output("d", FTEN_POINT_DATA, expected, border);
        assert_true(single_value("n") == 10 * 6 * 4);
    }
    assert_true(failures > 10);
    for (int i = 0; i < RANKS; i++)
        ften_session_free(asked.sessions[i]);
}

TEST(each_allocation_may_fail)
{
    fail_each_allocation(GHOSTED, FTEN_BORDER_EDGE, 1, false);
    fail_each_allocation(GHOSTED, FTEN_BORDER_PERIODIC, 0, true);
    fail_each_allocation(UNEVEN, FTEN_BORDER_EDGE, 1, true);
    fail_each_allocation(UNEVEN, FTEN_BORDER_EDGE, 2, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_that_cannot_describe_its_part),
        cmocka_unit_test(ghost_flags_of_the_wrong_length),
        cmocka_unit_test(a_neighbour_without_the_array),
        cmocka_unit_test(an_abort_at_any_time),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, release_hosts);
}
