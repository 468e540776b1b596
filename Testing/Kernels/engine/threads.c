/* The pool of threads, in hosts that make life hard for it. */
#include "support/threads.h"
#include "cmocka_all.h"
#include "support/platform.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#endif

enum {
    THREADS = 3,
    TASKS = 100,
    CANNOT_TRY = 77
};

typedef struct census {
    pthread_t caller;
    int depth;
    atomic_int runs[TASKS];
    atomic_int busy[THREADS];
    atomic_bool is_wrong;
} census;

static int counted_loop(int depth);

static void count_run(void *context, int64_t index, int thread)
{
    census *self = context;
    bool is_caller = pthread_equal(self->caller, pthread_self());
    if (self->busy[thread]++ || is_caller != (thread == 0) || (index == 0 && !is_caller) ||
        (self->depth && !counted_loop(self->depth - 1)))
        self->is_wrong = true;
    self->runs[index]++;
    self->busy[thread]--;
}

/* The threads that were offered, or 0 if a promise was broken. */
static int counted_loop(int depth)
{
    census seen = {.caller = pthread_self(), .depth = depth};
    int threads = ften_parallel_for(THREADS, TASKS, count_run, &seen);
    for (int i = 0; i < TASKS; i++)
        if (seen.runs[i] != 1)
            return 0;
    return seen.is_wrong ? 0 : threads;
}

static void *loop_beside_others(void *threads)
{
    *(int *)threads = counted_loop(2);
    return NULL;
}

TEST(nested_loops_of_several_callers_run_each_task_once)
{
    pthread_t callers[3];
    int threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, loop_beside_others, &threads[i]), 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(callers[i], NULL);
        assert_int_equal(threads[i], THREADS);
    }
}

#ifndef __linux__
#define own_cores ften_online_cores
#else
static int own_cores(void)
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    return CPU_COUNT(&mask);
}

static void meet_worker(void *cores, int64_t index, int thread)
{
    (void)index;
    if (thread)
        *(atomic_int *)cores = own_cores();
    while (!*(atomic_int *)cores)
        usleep(1000);
}

/* Never returns unless a worker comes. */
static int workers_cores(void)
{
    atomic_int cores = 0;
    ften_parallel_for(2, 2, meet_worker, &cores);
    return cores;
}

static int without_room_for_a_stack(void)
{
    char pages[64];
    FILE *sizes = fopen("/proc/self/statm", "r");
    bool is_known = sizes && fgets(pages, sizeof pages, sizes);
    if (sizes)
        (void)fclose(sizes);
    struct rlimit usual;
    if (!is_known || getrlimit(RLIMIT_AS, &usual) != 0)
        return CANNOT_TRY;
    rlim_t tight = strtoul(pages, NULL, 10) * (rlim_t)getpagesize() + (1 << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){tight, usual.rlim_max});
    int threads = counted_loop(0);
    setrlimit(RLIMIT_AS, &usual);
    return threads != 1 || counted_loop(0) != THREADS;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static int forked_after_openmp_and_our_own_threads(void)
{
    typedef void parallel_region(void (*)(void *), void *, unsigned, unsigned);
    void *openmp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (!openmp)
        return CANNOT_TRY;
    ((parallel_region *)dlsym(openmp, "GOMP_parallel"))(do_nothing, NULL, 2, 0);
    workers_cores();
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!workers_cores() || counted_loop(1) != THREADS);
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    return outcome != 0;
}

static int pinned_by_openmp(void)
{
    int cores = own_cores();
    unsetenv("OMP_NUM_THREADS");
    setenv("OMP_PROC_BIND", "true", 1);
    if (!dlopen("libgomp.so.1", RTLD_NOW) || own_cores() == cores)
        return CANNOT_TRY;
    return ften_thread_count(0, 0) != cores || workers_cores() != cores;
}

static int confined_to_one_core(void)
{
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    sched_setaffinity(0, sizeof mask, &mask);
    unsetenv("OMP_NUM_THREADS");
    setenv("OMP_PROC_BIND", "true", 1);
    (void)dlopen("libgomp.so.1", RTLD_NOW);
    return ften_thread_count(0, 0) != 1 || workers_cores() != 1;
}

/* Before this process has had threads, whose stacks a child could use again. */
static void check_in_child(int (*scene)(void))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(scene());
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == CANNOT_TRY)
        skip();
    assert_int_equal(outcome, 0);
}

TEST(the_caller_does_all_while_no_thread_can_start)
{
    SKIP_UNDER_QEMU();
    check_in_child(without_room_for_a_stack);
}

TEST(a_forked_child_starts_its_own_workers)
{
    SKIP_UNDER_QEMU();
    check_in_child(forked_after_openmp_and_our_own_threads);
}

TEST(another_librarys_binding_does_not_confine_the_pool)
{
    check_in_child(pinned_by_openmp);
}

TEST(the_launchers_binding_does)
{
    check_in_child(confined_to_one_core);
}
#endif

TEST(a_request_comes_before_the_environment_and_that_before_the_ranks_share)
{
    setenv("OMP_NUM_THREADS", "5,2", 1);
    assert_int_equal(ften_thread_count(7, 0), 7);
    assert_int_equal(ften_thread_count(0, 1 << 20), 5);
    unsetenv("OMP_NUM_THREADS");
    assert_int_equal(ften_thread_count(0, 1 << 20), 1);
    assert_int_equal(ften_thread_count(0, 1), own_cores());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef __linux__
        cmocka_unit_test(the_caller_does_all_while_no_thread_can_start),
        cmocka_unit_test(a_forked_child_starts_its_own_workers),
        cmocka_unit_test(another_librarys_binding_does_not_confine_the_pool),
        cmocka_unit_test(the_launchers_binding_does),
#endif
        cmocka_unit_test(nested_loops_of_several_callers_run_each_task_once),
        cmocka_unit_test(a_request_comes_before_the_environment_and_that_before_the_ranks_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
