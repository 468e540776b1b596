/* Time functions on three ranks. Step k, at time 2 k, has f times (k + 1)^2 / 4. */
#include "scene.h"

#include <string.h>

enum {
    STEPS = 4,
    SHOWN = 1
};

static const double times[STEPS] = {0, 2, 4, 6};
static const char program[] = "let g = at(f, 1, 0, 0)\n"
                              "d = time_mean(g) + 10 * ddt(g) + 100 * time_max(g - time_mean(g))\n"
                              "n = time_integral(field_count(f))";

/* A rank's other steps. One that is resumable has only those that the last calls asked for. */
typedef struct series {
    test_host steps[STEPS];
    bool is_resumable;
    bool is_fetched[STEPS];
} series;

static series all_series[RANKS];

static ften_status lend_step(void *context, int step, const ften_dataset **dataset,
                             ften_error *error)
{
    (void)error;
    const series *self = context;
    *dataset = !self->is_resumable || self->is_fetched[step] ? &self->steps[step].dataset : NULL;
    return FTEN_OK;
}

static void release_steps(void *context)
{
    memset(((series *)context)->is_fetched, 0, STEPS * sizeof(bool));
}

static void fill_step(test_host *host, int rank, int step)
{
    const ften_extent slab = hosts[rank].pieces->mesh.extent;
    int piece = host_add_piece(host, host_image(slab));
    double *f = host_add_input(host, piece, FTEN_POINT_DATA, "f", FTEN_FLOAT64, 1);
    FTEN_FOR_EACH_ROW (slab, j, k)
        for (int64_t i = slab.bounds[0]; i <= slab.bounds[1]; i++)
            *f++ = field_at((int64_t[]){i, j, k}) * (step + 1) * (step + 1) / 4;
}

static void show_step(bool is_resumable)
{
    make_scene(SLABS, FTEN_POINT_DATA);
    for (int rank = 0; rank < RANKS; rank++) {
        series *own = &all_series[rank];
        own->is_resumable = is_resumable;
        hosts[rank].dataset.timeline =
            (ften_timeline){times[SHOWN], times, STEPS, SHOWN, 1, own, lend_step, release_steps};
    }
}

/* The factors 1, 4, 9, 16 have the mean 7.5, and rise by 2 in unit time around the second. */
static double expected(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    (void)border;
    double g = field_at((int64_t[]){ften_min(at[0] + 1, ften_last(whole, 0)), at[1], at[2]});
    return (7.5 + 10 * 2 + 100 * (16 - 7.5)) * g / 4;
}

static void assert_right(void)
{
    assert_outcome(FTEN_OK, "");
    assert_output("d", FTEN_POINT_DATA, expected, FTEN_BORDER_EDGE);
    assert_true(single_value("n") == 6 * 10 * 6 * 4);
}

static job new_job(void)
{
    job asked = {.calculation.program = program};
    for (int i = 0; i < RANKS; i++)
        assert_int_equal(ften_session_create(&asked.sessions[i], NULL), FTEN_OK);
    return asked;
}

/* Whatever the sessions have kept of an earlier call must lead to the right values. */
static void finish(job *asked)
{
    asked->progress = NULL;
    show_step(false);
    run_on_ranks(hosts, RANKS, calculate, asked);
    assert_right();
    for (int i = 0; i < RANKS; i++)
        ften_session_free(asked->sessions[i]);
}

TEST(a_host_that_fetches_steps_between_calls)
{
    job asked = new_job();
    int calls = 0;
    do {
        show_step(true);
        run_on_ranks(hosts, RANKS, calculate, &asked);
        for (int i = 0; i < RANKS && hosts->status == FTEN_WANTS_STEP; i++)
            all_series[i].is_fetched[hosts[i].report.wanted_step] = true;
    } while (hosts->status == FTEN_WANTS_STEP && ++calls < 3 * STEPS);
    assert_true(calls >= STEPS);
    assert_right();
    finish(&asked);
}

static int calls_before_abort;

static bool abort_on_last_rank(void *host, double fraction)
{
    (void)fraction;
    return host != &hosts[RANKS - 1] || calls_before_abort-- > 0;
}

TEST(an_abort_at_any_time_counts_no_step_twice)
{
    int calls = 0;
    do {
        job asked = new_job();
        asked.progress = abort_on_last_rank;
        calls_before_abort = calls++;
        show_step(false);
        run_on_ranks(hosts, RANKS, calculate, &asked);
        assert_outcome(calls_before_abort < 0 ? FTEN_ABORTED : FTEN_OK, "");
        finish(&asked);
    } while (calls_before_abort < 0);
    assert_true(calls > STEPS);
}

TEST(neither_does_a_failed_allocation)
{
    int failures = 0;
    bool is_reached = true;
    for (int successes = 0; is_reached; successes++) {
        job asked = new_job();
        show_step(false);
        is_reached = run_with_failure(hosts, RANKS, calculate, &asked, 1, successes, false);
        if (hosts->status == FTEN_OK) {
            assert_right();
        } else {
            assert_outcome(FTEN_NO_MEMORY, "out of memory");
            failures++;
        }
        finish(&asked);
    }
    assert_true(failures > 10);
}

static int make_steps(void **state)
{
    (void)state;
    make_scene(SLABS, FTEN_POINT_DATA);
    for (int i = 0; i < RANKS * STEPS; i++) {
        test_host *step = &all_series[i / STEPS].steps[i % STEPS];
        host_start(step, FTEN_DATASET_SINGLE);
        fill_step(step, i / STEPS, i % STEPS);
    }
    return 0;
}

static int release_all(void **state)
{
    for (int i = 0; i < RANKS * STEPS; i++)
        host_release(&all_series[i / STEPS].steps[i % STEPS]);
    return release_hosts(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_that_fetches_steps_between_calls),
        cmocka_unit_test(an_abort_at_any_time_counts_no_step_twice),
        cmocka_unit_test(neither_does_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, make_steps, release_all);
}
