/* Saving a tensor from several ranks, and reading it. */
#include "flow.h"

#include "dataset/arrays.h"
#include "support/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

static const char *const path = "t.npy";
static ften_saving *savings[RANKS];

static ften_status save(test_host *host, void *step_count)
{
    const ften_save_options options = {path, "NYXC", .step_count = *(int *)step_count, true,
                                       &plain_codec};
    return ften_dataset_save(&savings[host - hosts], &host->dataset, &options, NULL, &host->report,
                             &host->error);
}

static void end_savings(void)
{
    for (int rank = 0; rank < RANKS; rank++) {
        ften_saving_free(savings[rank]);
        savings[rank] = NULL;
    }
}

static void save_steps(int count, ften_association association)
{
    for (int step = 0; step < count; step++) {
        make_flow(step, association);
        run_on_ranks(hosts, RANKS, save, &count);
        assert_outcome(FTEN_OK, "");
    }
    end_savings();
}

/* The last step, from the fourth point on. */
static ften_status read_part(test_host *host, void *context)
{
    (void)context;
    ften_series *series;
    const ften_series_options options = {&path, 1, .json = &plain_codec};
    FTEN_TRY(ften_series_open(&options, &series, &host->report, &host->error));
    ften_dataset_report_release(&host->report);
    int step = ften_series_step_at(series, 9);
    host->dataset.piece_count = 0;
    host_add_piece(host, ften_series_image(series, step, &(ften_extent){{3, 99, 0, 99, 0, 0}}));
    ften_status status =
        ften_series_read(series, step, &host->dataset, &plain_codec, &host->report, &host->error);
    ften_series_free(series);
    return status;
}

TEST(the_pieces_make_one_tensor)
{
    for (int association = FTEN_POINT_DATA; association <= FTEN_CELL_DATA; association++) {
        save_steps(2, association);
        int64_t nx = NX - association, ny = NY - association;
        double found[2 * NY * NX * FLOW_CHANNELS], *next = found;
        ften_view view = {.data = found, .dtype = FTEN_FLOAT64};
        ften_shape_make(4, (int64_t[]){2, ny, nx, FLOW_CHANNELS}, &view.shape, NULL);
        assert_int_equal(ften_npy_read(path, NULL, &view, NULL), FTEN_OK);
        int64_t at[4];
        for (bool more = ften_shape_first(&view.shape, at); more;
             more = ften_shape_next(&view.shape, at))
            assert_true(*next++ == flow_value((int)at[0], (int)at[3], at[2], at[1]));
        assert_int_equal(hosts[1].report.bytes_copied, (next - found) * sizeof *found);

        run_on_ranks(&hosts[1], 1, read_part, NULL);
        assert_int_equal(hosts[1].status, FTEN_OK);
        const int16_t *v = host_output(&hosts[1], 0, association, "V");
        assert_true(v[2 * (nx - 3) + 1] == flow_value(1, 2, 3, 1));
    }
}

TEST(a_hole_is_refused_on_all_ranks)
{
    make_flow(0, FTEN_POINT_DATA);
    hosts[0].dataset.piece_count = 0;
    run_on_ranks(hosts, RANKS, save, &(int){1});
    assert_outcome(FTEN_BAD_ARGUMENT, "for the samples (4..4, 0..2, 0..0)");
    run_on_ranks(hosts, RANKS, save, &(int){1});
    assert_outcome(FTEN_BAD_ARGUMENT, "has ended");
    end_savings();
}

TEST(a_failed_allocation_leaves_both_files)
{
    for (int rank = 0; rank < RANKS; rank++) {
        save_steps(2, FTEN_POINT_DATA);
        const uint64_t stamps[] = {ften_file_stamp(path), ften_file_stamp("t.npy.json")};
        int successes = 0;
        while (run_with_failure(hosts, RANKS, save, &(int){1}, rank, successes++, true)) {
            assert_outcome(FTEN_NO_MEMORY, "out of memory");
            end_savings();
            assert_true(stamps[0] == ften_file_stamp(path));
            assert_true(stamps[1] == ften_file_stamp("t.npy.json"));
            assert_int_equal(count_files(), 2);
        }
        assert_outcome(FTEN_OK, "");
        end_savings();
        assert_true(successes > 20 && stamps[0] != ften_file_stamp(path));
    }
}

TEST(each_allocation_of_the_reader_may_fail)
{
    save_steps(2, FTEN_POINT_DATA);
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        int successes = 0;
        while (run_with_failure(&hosts[1], 1, read_part, NULL, 0, successes++, true))
            assert_int_equal(hosts[1].status, FTEN_NO_MEMORY);
        assert_int_equal(hosts[1].status, FTEN_OK);
        assert_true(successes > 20);
        ften_view pair = {(float[10]){0}, FTEN_COMPLEX64, .shape = {1, {5}, {1}}};
        (void)unlink("t.npy.json");
        assert_int_equal(ften_npy_write(path, &pair, NULL), FTEN_OK);
    }
}

static void plant(const char *name, time_t age)
{
    int descriptor = open(name, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(close(descriptor), 0);
    assert_int_equal(utime(name, &(struct utimbuf){time(NULL) - age, time(NULL) - age}), 0);
}

TEST(a_save_spares_the_drafts_of_writers_that_may_live)
{
    ften_npy_writer *other;
    assert_int_equal(ften_npy_writer_create("other.npy", "X", (int64_t[]){1, 1, 1, 1, 1}, FTEN_INT8,
                                            &other, NULL),
                     FTEN_OK);
    plant(".fieldtensor-00000000-1-0.tmp", 60);
    plant(".fieldtensor-00000000-2-0.tmp", 7200);
    plant(".fieldtensor-notes.tmp", 7200);
    save_steps(1, FTEN_POINT_DATA);
    assert_int_equal(access(".fieldtensor-00000000-2-0.tmp", F_OK), -1);
    assert_int_equal(count_files(), 5);
    ften_npy_writer_free(other);
    assert_int_equal(count_files(), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pieces_make_one_tensor),
        cmocka_unit_test(a_hole_is_refused_on_all_ranks),
        cmocka_unit_test(a_failed_allocation_leaves_both_files),
        cmocka_unit_test(each_allocation_of_the_reader_may_fail),
        cmocka_unit_test(a_save_spares_the_drafts_of_writers_that_may_live),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
