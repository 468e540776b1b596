/* Kills a real save before each of its system calls in turn. */
#include "flow.h"

#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OLD = 102,
    NEW = 9000,
    BARE = -1, /* the old tensor, where it has no JSON file */
    REFUSED = -2,
    CANNOT_TRACE = 77
};

static const char *const path = "t.npy";

/* Tensor and JSON file both differ between versions: one holds the value, the other the origin. */
static ften_status save(double value)
{
    test_host *host = hosts;
    ften_mesh image = host_image((ften_extent){{0, 1, 0, 0, 0, 0}});
    image.origin[0] = value;
    host_start(host, FTEN_DATASET_SINGLE);
    double *p =
        host_add_input(host, host_add_piece(host, image), FTEN_POINT_DATA, "p", FTEN_FLOAT64, 1);
    p[0] = p[1] = value;
    ften_saving *saving = NULL;
    const ften_save_options options = {path, "X", .json = &plain_codec};
    ften_status status =
        ften_dataset_save(&saving, &host->dataset, &options, NULL, &host->report, NULL);
    ften_saving_free(saving);
    host_release(host);
    return status;
}

static int read_version(void)
{
    test_host *host = hosts;
    ften_series *series;
    host_start(host, FTEN_DATASET_SINGLE);
    const ften_series_options options = {&path, 1, .json = &plain_codec};
    if (ften_series_open(&options, &series, &host->report, &host->error) != FTEN_OK) {
        assert_non_null(
            strstr(host->error.message, access(path, F_OK) ? "No such" : "interrupted"));
        return REFUSED;
    }
    ften_dataset_report_release(&host->report);
    const ften_mesh image = ften_series_image(series, 0, NULL);
    host_add_piece(host, image);
    assert_int_equal(ften_series_read(series, 0, &host->dataset, &plain_codec, &host->report, NULL),
                     FTEN_OK);
    const double *p = host_output(host, 0, FTEN_POINT_DATA, "p");
    const double *bare = host_output(host, 0, FTEN_POINT_DATA, "t");
    assert_true(p ? *p == image.origin[0] : *bare == OLD);
    int version = p ? (int)*p : BARE;
    ften_series_free(series);
    host_release(host);
    return version;
}

/* False if the save ended before that many calls. */
static bool kill_save_after(int calls)
{
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(CANNOT_TRACE);
        (void)raise(SIGSTOP);
        _exit(save(NEW));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    /* Each call stops the child twice, on its way in and out. */
    for (int stop = 0; stop < 2 * calls && WIFSTOPPED(status); stop++) {
        assert_int_equal(ptrace(PTRACE_SYSCALL, child, NULL, NULL), 0);
        assert_int_equal(waitpid(child, &status, 0), child);
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_TRACE)
        _exit(CANNOT_TRACE);
    if (!WIFSTOPPED(status)) {
        assert_int_equal(status, 0);
        return false;
    }
    assert_int_equal(kill(child, SIGKILL), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return true;
}

static void kill_at_each_call(int before)
{
    int calls = 0, most_files = 0;
    for (bool was_killed = true; was_killed; calls++) {
        assert_int_equal(save(OLD), FTEN_OK);
        assert_int_equal(count_files(), 2);
        if (before != OLD)
            assert_int_equal(unlink("t.npy.json"), 0);
        if (before == REFUSED)
            assert_int_equal(unlink(path), 0);
        was_killed = kill_save_after(calls);
        most_files = count_files() > most_files ? count_files() : most_files;
        int version = read_version();
        assert_true(version == NEW || (was_killed && (version == before || version == REFUSED)));
    }
    assert_true(calls > 20 && most_files >= 2 + (before != REFUSED));
}

TEST(over_an_earlier_save)
{
    kill_at_each_call(OLD);
}

TEST(over_a_tensor_without_a_json_file)
{
    kill_at_each_call(BARE);
}

TEST(in_an_empty_folder)
{
    kill_at_each_call(REFUSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(over_an_earlier_save),
        cmocka_unit_test(over_a_tensor_without_a_json_file),
        cmocka_unit_test(in_an_empty_folder),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
