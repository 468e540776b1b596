/* Whatever is wrong with the compiler or the cache, the answer is right and the report says why. */
#include "cmocka_all.h"
#include "trial.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE "café $(x) 'cache'"

static corpus_data *data;
static char folder[] = "/tmp/fieldtensor-XXXXXX";

static void set_path(const char *variable, const char *name)
{
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    setenv(variable, path, 1);
}

static int enter_fresh_folder(__attribute__((unused)) void **state)
{
    memcpy(strrchr(folder, '-'), "-XXXXXX", sizeof "-XXXXXX");
    if (!mkdtemp(folder))
        return -1;
    set_path("XDG_CACHE_HOME", CACHE);
    unsetenv("FIELDTENSOR_CC");
    unsetenv("FIELDTENSOR_CACHE_MIB");
    unsetenv("FIELDTENSOR_COMPILE_SECONDS");
    return chdir(folder);
}

static int remove_one(const char *path, __attribute__((unused)) const struct stat *status,
                      __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk)
{
    return remove(path);
}

static int leave_folder(__attribute__((unused)) void **state)
{
    return chdir("/") || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *path, const char *text, off_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0700);
    assert_true(dprintf(file, "%s", text) >= 0 && (!size || ftruncate(file, size) == 0));
    close(file);
}

static void use_compiler(const char *script)
{
    write_file("compiler", script, 0);
    set_path("FIELDTENSOR_CC", "compiler");
}

/* The number of files, and the first one's path. */
static size_t list_cache(char first[256])
{
    glob_t found = {0};
    glob("*/fieldtensor/*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    if (first && count)
        (void)snprintf(first, 256, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

/* Whether a right answer came from `engine`, with `reason` in the report or else no reason. */
static bool runs_on(ften_engine engine, const char *reason)
{
    trial tried;
    bool as_expected =
        trial_compile(&tried, data, "a + b * 3") == FTEN_OK &&
        trial_run(&tried, &(ften_run_options){.cpu_engine = FTEN_ENGINE_COMPILED}) == FTEN_OK &&
        trial_gave_sum(&tried, 3) && tried.report.engine == engine &&
        (reason ? strstr(tried.report.fallback, reason) != NULL : !*tried.report.fallback);
    if (!as_expected)
        print_error("%s: %s\n", ften_engine_name(tried.report.engine), tried.report.fallback);
    trial_end(&tried);
    return as_expected;
}

TEST(a_kernel_is_built_once_for_each_compiler)
{
    use_compiler("#!/bin/sh\nprintf . >>calls\nexec cc \"$@\"\n");
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL) && runs_on(FTEN_ENGINE_COMPILED, NULL));
    struct stat calls;
    assert_true(stat("calls", &calls) == 0 && calls.st_size == 1);
    unsetenv("FIELDTENSOR_CC");
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL));
    assert_int_equal(list_cache(NULL), 2);
}

TEST(a_missing_failing_or_hanging_compiler_is_reported)
{
    setenv("FIELDTENSOR_CC", "no-such-compiler", 1);
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "no C compiler \"no-such-compiler\""));
    use_compiler("#!/bin/sh\necho licence expired >&2\nexit 1\n");
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "licence expired"));
    use_compiler("#!/bin/sh\nsleep 600\n");
    setenv("FIELDTENSOR_COMPILE_SECONDS", "1", 1);
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "did not finish within 1 s"));
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    assert_int_equal(list_cache(NULL), 0);
}

/* To the library this looks the same as a cache that is mounted noexec. */
TEST(a_kernel_that_cannot_be_loaded_is_reported)
{
    use_compiler("#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\necho junk >\"$2\"\n");
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "cannot be loaded from the kernel cache"));
}

TEST(a_cache_that_cannot_be_made_is_reported)
{
    write_file(CACHE, "a file in the way", 0);
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "cannot be created: Not a directory"));
}

TEST(a_cache_that_others_can_write_is_not_used)
{
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL));
    chmod(CACHE "/fieldtensor", 0770);
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "another user can write to the kernel cache"));
    chmod(CACHE "/fieldtensor", 0700);
    chmod(CACHE, 0777);
    assert_true(runs_on(FTEN_ENGINE_INTERPRETER, "which holds the kernel cache"));
    chmod(CACHE, 01777);
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL));
}

TEST(a_damaged_entry_is_replaced)
{
    char entry[256];
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL) && list_cache(entry) == 1);
    for (off_t length = 0; length <= 5000; length += 5000) {
        assert_int_equal(truncate(entry, length), 0);
        assert_true(runs_on(FTEN_ENGINE_COMPILED, "damaged"));
    }
    int file = open(entry, O_WRONLY);
    assert_int_equal(pwrite(file, "flip", 4, 4100), 4);
    close(file);
    assert_true(runs_on(FTEN_ENGINE_COMPILED, "damaged") && runs_on(FTEN_ENGINE_COMPILED, NULL));
}

TEST(many_processes_may_start_at_once)
{
    SKIP_UNDER_QEMU();
    for (int i = 0; i < 6; i++)
        if (fork() == 0)
            _exit(!runs_on(FTEN_ENGINE_COMPILED, NULL));
    for (int i = 0, outcome = -1; i < 6; i++)
        assert_true(wait(&outcome) > 0 && outcome == 0);
    assert_int_equal(list_cache(NULL), 1);
}

TEST(the_oldest_kernels_make_room)
{
    setenv("FIELDTENSOR_CACHE_MIB", "1", 1);
    assert_true(mkdir(CACHE, 0700) == 0 && mkdir(CACHE "/fieldtensor", 0700) == 0);
    const char *const files[] = {CACHE "/fieldtensor/notes", CACHE "/fieldtensor/kernel-old.so",
                                 CACHE "/fieldtensor/kernel-recent.so"};
    for (int i = 0; i < 3; i++) {
        write_file(files[i], "", 600000);
        utimensat(AT_FDCWD, files[i], (struct timespec[]){{i, 0}, {i, 0}}, 0);
    }
    assert_true(runs_on(FTEN_ENGINE_COMPILED, NULL));
    for (int i = 0; i < 3; i++)
        assert_int_equal(access(files[i], F_OK) == 0, i != 1);
}

/* Repeats the job until the report has `reason` or, with none, names the compiled engine. */
static void repeat_until(trial *tried, const char *reason)
{
    for (int i = 0; i < 6000; i++) {
        assert_int_equal(trial_run(tried, &(ften_run_options){.device = "cpu"}), FTEN_OK);
        assert_true(trial_gave_sum(tried, 3));
        if (reason ? strstr(tried->report.fallback, reason) != NULL
                   : tried->report.engine == FTEN_ENGINE_COMPILED)
            return;
        usleep(5000);
    }
    fail_msg("the last report said: %s", tried->report.fallback);
}

TEST(auto_never_waits_and_uses_the_kernel_once_it_is_there)
{
    /* This compiler cannot finish until the test lets it. */
    use_compiler("#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\nexec cc \"$@\"\n");
    trial tried;
    assert_int_equal(trial_compile(&tried, data, "r = a + b * 3; s = erf(erf(flatten(G)))"),
                     FTEN_OK);
    assert_int_equal(trial_run(&tried, NULL), FTEN_OK);
    assert_int_equal(access(CACHE, F_OK), -1);
    repeat_until(&tried, "being built");
    assert_int_equal(tried.report.engine, FTEN_ENGINE_INTERPRETER);
    write_file("go", "", 0);
    repeat_until(&tried, NULL);
    trial_end(&tried);
}

TEST(auto_reports_a_failure_in_the_background)
{
    use_compiler("#!/bin/sh\necho licence expired\nexit 1\n");
    trial tried;
    assert_int_equal(trial_compile(&tried, data, "r = a + b * 3; s = erf(erf(flatten(G)))"),
                     FTEN_OK);
    repeat_until(&tried, "licence expired");
    trial_end(&tried);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_fresh_folder, leave_folder)

int main(void)
{
    data = corpus_data_create(FTEN_FLOAT64, 16, 16, 16);
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_kernel_is_built_once_for_each_compiler),
        IN_FOLDER(a_missing_failing_or_hanging_compiler_is_reported),
        IN_FOLDER(a_kernel_that_cannot_be_loaded_is_reported),
        IN_FOLDER(a_cache_that_cannot_be_made_is_reported),
        IN_FOLDER(a_cache_that_others_can_write_is_not_used),
        IN_FOLDER(a_damaged_entry_is_replaced),
        IN_FOLDER(many_processes_may_start_at_once),
        IN_FOLDER(the_oldest_kernels_make_room),
        IN_FOLDER(auto_never_waits_and_uses_the_kernel_once_it_is_there),
        IN_FOLDER(auto_reports_a_failure_in_the_background)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    corpus_data_free(data);
    return failures;
}
