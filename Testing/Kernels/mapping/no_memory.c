/* Fails each allocation of a whole round trip in turn. The sanitizer build finds any leak. */
#include "failing_allocator.h"
#include "support/error.h"
#include "tensor/fixture.h"

#include <unistd.h>

static const char path[] = "no_memory.npy";

typedef struct holdings {
    ften_tensor *tensor;
    ften_mapping mapping;
    ften_channel_list *list;
    ften_npy_writer *writer;
    char *name;
} holdings;

static ften_status round_trip(const ften_view *channels, holdings *held)
{
    ften_statistics statistics[2] = {{0}};
    FTEN_TRY(ften_channel_name(&(ften_field_type){.name = "U", .components = 2}, 0, &held->name,
                               &error));
    FTEN_TRY(ften_channel_list_parse("U=0:2", 2, &held->list, &error));
    FTEN_TRY(ften_statistics_add(channels, 2, NULL, statistics, NULL, NULL, &error));
    FTEN_TRY(ften_tensor_from_columns(channels, 2, &held->tensor, &error));
    const ften_view *tuples = ften_tensor_view(held->tensor);
    FTEN_TRY(ften_map_input(&(ften_mappable){*tuples, true, 1}, NULL, &held->mapping, &error));
    FTEN_TRY(
        ften_channels_split(&held->mapping.view, 0, NULL, NULL, channels, 2, NULL, NULL, &error));
    FTEN_TRY(ften_npy_writer_create(path, "XC", (int64_t[]){9, 1, 1, 2, 1}, FTEN_INT8,
                                    &held->writer, &error));
    FTEN_TRY(ften_npy_writer_append(held->writer, channels, 2, &error));
    FTEN_TRY(ften_npy_writer_commit(held->writer, &error));
    return ften_npy_read(path, NULL, tuples, &error);
}

TEST(each_allocation_may_fail)
{
    ften_view channels[] = {view_of(NULL, FTEN_INT8, EXTENTS(9)),
                            view_of(NULL, FTEN_INT8, EXTENTS(9))};
    int failures = 0;
    for (bool reached = true; reached; failures++) {
        holdings held = {0};
        allocations_until_failure = failures;
        ften_status status = round_trip(channels, &held);
        reached = allocations_until_failure < 0;
        allocations_until_failure = -1;
        assert_refused(status, reached ? FTEN_NO_MEMORY : FTEN_OK, reached ? "out of memory" : "");
        ften_tensor_free(held.tensor);
        ften_mapping_release(&held.mapping);
        ften_channel_list_free(held.list);
        ften_npy_writer_free(held.writer);
        ften_host_free(held.name);
    }
    assert_true(failures > 25);
    assert_int_equal(unlink(path), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_BUFFERS(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
