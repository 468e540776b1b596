/* Large buffers are used again, but never while held, and never against the system's needs. */
#include "cmocka_all.h"
#include "fieldtensor/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MIB = 1 << 20,
    MARK = 0x5A
};

__attribute__((noinline)) static char *marked(int64_t mib)
{
    void *data = NULL;
    assert_int_equal(ften_host_allocate(mib, MIB, &data, NULL), FTEN_OK);
    return memset(data, MARK, (size_t)mib * MIB);
}

/* How much the system may take back without asking. */
static long offered_mib(void)
{
    SKIP_UNDER_QEMU();
    FILE *totals = fopen("/proc/self/smaps_rollup", "r");
    long kib = -1;
    for (char line[256]; totals && fgets(line, sizeof line, totals);)
        if (strncmp(line, "LazyFree:", 9) == 0)
            kib = strtol(line + 9, NULL, 10);
    if (totals)
        (void)fclose(totals);
    if (kib < 0)
        skip();
    return (kib + 512) / 1024;
}

static int start_without_spares(__attribute__((unused)) void **state)
{
    setenv("FIELDTENSOR_REUSE_MIB", "0", 1);
    ften_host_free(marked(40));
    return setenv("FIELDTENSOR_REUSE_MIB", "100", 1);
}

TEST(only_a_released_buffer_comes_back)
{
    char *held = marked(40);
    char *released = marked(40);
    ften_host_free(released);
    assert_in_range(offered_mib(), 39, 40);
    char *again = marked(38);
    char *fresh = marked(40);
    assert_ptr_equal(again, released);
    assert_true(fresh != held && fresh != again);
#ifdef MADV_PAGEOUT
    (void)madvise(again, (size_t)38 * MIB, MADV_PAGEOUT);
#endif
    assert_true(again[0] == MARK && memcmp(again, again + 1, (size_t)38 * MIB - 1) == 0);
    ften_host_free(held);
    ften_host_free(again);
    ften_host_free(fresh);
}

#ifndef __SANITIZE_ADDRESS__ /* whose quarantine holds on to what was freed */
TEST(spares_keep_to_the_limit_and_make_way_for_other_sizes)
{
    char *buffers[] = {marked(40), marked(40), marked(40)};
    for (int i = 0; i < 3; i++)
        ften_host_free(buffers[i]);
    assert_in_range(offered_mib(), 79, 80);
    char *smaller = marked(34);
    assert_in_range(offered_mib(), 39, 40);
    char *larger = marked(120);
    ften_host_free(larger);
    assert_int_equal(offered_mib(), 0);
    ften_host_free(smaller);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_a_released_buffer_comes_back, start_without_spares),
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test_setup(spares_keep_to_the_limit_and_make_way_for_other_sizes,
                               start_without_spares)
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
