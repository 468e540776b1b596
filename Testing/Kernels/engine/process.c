/* Living inside somebody else's process: for long, on many threads, across forks, and aborted. */
#include "cmocka_all.h"
#include "compiled_engine.h"
#include "trial.h"

#include <dirent.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/wait.h>
#endif

static corpus_data *data;

/* One of eight kernels, with a factor that is new every time. */
static bool run_variation(int number, ften_engine engine, int threads)
{
    char text[128];
    (void)snprintf(text, sizeof text, "r = a + b * %d; s = field_sum(G[%d] * p)", 3 + 2 * number,
                   number % 8);
    trial tried;
    bool is_right = trial_compile(&tried, data, text) == FTEN_OK &&
                    trial_run(&tried, &(ften_run_options){.cpu_engine = engine,
                                                          .threads = threads}) == FTEN_OK &&
                    tried.report.engine == engine && tried.report.threads == threads &&
                    trial_gave_sum(&tried, 3 + 2 * number);
    trial_end(&tried);
    return is_right;
}

static ften_engine either_engine(int number)
{
    return number % 3 ? COMPILED_IF_POSSIBLE : FTEN_ENGINE_INTERPRETER;
}

#ifdef __linux__
static int count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static int count_loaded_kernels(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    for (char line[4096]; maps && fgets(line, sizeof line, maps);)
        count += strstr(line, "/kernel-") != NULL;
    if (maps)
        (void)fclose(maps);
    return count;
}

/* The sanitizer build adds that no memory is left either. */
TEST(a_thousand_programs_leave_nothing_behind)
{
    corpus_data *large = data;
    data = corpus_data_create(FTEN_FLOAT64, 8, 8, 8);
    int descriptors = count_descriptors();
    for (int i = 0; i < 1000; i++)
        assert_true(run_variation(i, either_engine(i), 1));
    corpus_data_free(data);
    data = large;
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(count_loaded_kernels(), 0);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

TEST(a_forked_child_has_threads_of_its_own)
{
    SKIP_UNDER_QEMU();
    assert_true(run_variation(1, FTEN_ENGINE_INTERPRETER, 2));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        trial tried;
        bool is_right = trial_compile(&tried, data, "a + b * 5") == FTEN_OK &&
                        trial_run(&tried, &(ften_run_options){.threads = 2}) == FTEN_OK &&
                        trial_gave_sum(&tried, 5);
        _exit(!is_right || !run_variation(2, FTEN_ENGINE_COMPILED, 2));
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
}
#endif

typedef struct runner {
    pthread_t thread;
    int first;
    ften_program *shared;
    bool is_right;
} runner;

static void *run_beside_others(void *context)
{
    runner *self = context;
    trial borrowed = {.data = data, .program = self->shared};
    self->is_right = true;
    for (int i = self->first; i < self->first + 20; i++)
        self->is_right &=
            trial_run(&borrowed, &(ften_run_options){.cpu_engine = either_engine(i)}) == FTEN_OK &&
            trial_gave_sum(&borrowed, 7) && run_variation(i, either_engine(i), 2);
    corpus_outputs_free(borrowed.outputs);
    return NULL;
}

TEST(threads_run_their_own_programs_and_a_shared_one)
{
    trial shared;
    assert_int_equal(trial_compile(&shared, data, "a + b * 7"), FTEN_OK);
    runner runners[3];
    for (int i = 0; i < 3; i++) {
        runners[i] = (runner){.first = 100 * i, .shared = shared.program};
        assert_int_equal(pthread_create(&runners[i].thread, NULL, run_beside_others, &runners[i]),
                         0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(runners[i].thread, NULL);
        assert_true(runners[i].is_right);
    }
    trial_end(&shared);
}

typedef struct watcher {
    pthread_t thread;
    int calls, calls_allowed;
    double fraction;
    bool is_orderly;
} watcher;

static bool watch(void *context, double fraction)
{
    watcher *self = context;
    self->is_orderly &=
        pthread_equal(self->thread, pthread_self()) && fraction >= self->fraction && fraction <= 1;
    self->fraction = fraction;
    return ++self->calls <= self->calls_allowed;
}

TEST(progress_rises_on_the_calling_thread_and_can_abort)
{
    trial tried;
    assert_int_equal(
        trial_compile(&tried, data,
                      "let g = flatten(G); r = erf(erf(erf(erf(g))))^erfc(g) + field_sum(a)"),
        FTEN_OK);
    watcher seen = {.thread = pthread_self(), .calls_allowed = INT32_MAX, .is_orderly = true};
    ften_run_options options = {.device = "cpu",
                                .cpu_engine = FTEN_ENGINE_INTERPRETER,
                                .threads = 1,
                                .progress = watch,
                                .context = &seen};
    assert_int_equal(trial_run(&tried, &options), FTEN_OK);
    assert_true(seen.is_orderly && seen.calls > 5 && seen.fraction > 0.8);
    seen = (watcher){.thread = pthread_self(), .calls_allowed = 3, .is_orderly = true};
    assert_int_equal(trial_run(&tried, &options), FTEN_ABORTED);
    assert_int_equal(seen.calls, 4);
    seen = (watcher){.thread = pthread_self(), .calls_allowed = INT32_MAX, .is_orderly = true};
    options.threads = 3;
    assert_int_equal(trial_run(&tried, &options), FTEN_OK);
    assert_true(seen.is_orderly);
    trial_end(&tried);
}

TEST(the_callers_rounding_mode_is_neither_used_nor_lost)
{
    trial tried;
    fesetround(FE_UPWARD);
    assert_int_equal(trial_compile(&tried, data, "a + b * (1 / 3)"), FTEN_OK);
    assert_int_equal(trial_run(&tried, NULL), FTEN_OK);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_true(trial_gave_sum(&tried, 1.0 / 3));
    trial_end(&tried);
}

int main(void)
{
    data = corpus_data_create(FTEN_FLOAT64, 64, 48, 32);
    const struct CMUnitTest tests[] = {
#ifdef __linux__
        cmocka_unit_test(a_thousand_programs_leave_nothing_behind),
        cmocka_unit_test(a_forked_child_has_threads_of_its_own),
#endif
        cmocka_unit_test(threads_run_their_own_programs_and_a_shared_one),
        cmocka_unit_test(progress_rises_on_the_calling_thread_and_can_abort),
        cmocka_unit_test(the_callers_rounding_mode_is_neither_used_nor_lost)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    corpus_data_free(data);
    return failures;
}
