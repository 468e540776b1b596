/* Saving, where Windows differs: long paths, forbidden names, and files that others hold. */
#include "tensor/fixture.h"

#include "support/file.h"
#include "support/windows/wide.h"

static char folder[] = "流れ 🌀 XXXXXX";

static ften_status save(const char *path, int32_t value)
{
    ften_view view = view_of(&value, FTEN_INT32, EXTENTS(1));
    return ften_npy_write(path, &view, &error);
}

static int32_t saved_value(const char *path)
{
    int32_t value = 0;
    ften_view view = view_of(&value, FTEN_INT32, EXTENTS(1));
    assert_ok(ften_npy_read(path, NULL, &view, &error));
    return value;
}

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

TEST(a_name_beyond_the_code_page_is_the_files_name)
{
    assert_ok(save("ρ 🌀.npy", 1));
    uint64_t stamp = ften_file_stamp("ρ 🌀.npy");
    assert_ok(save(".\\ρ 🌀.npy", 2));
    assert_int_equal(saved_value("ρ 🌀.npy"), 2);
    assert_true(ften_file_stamp("ρ 🌀.npy") != stamp);
    assert_true(DeleteFileW(L"\u03C1 \U0001F300.npy"));
}

TEST(a_path_may_be_longer_than_max_path)
{
    char path[256];
    (void)snprintf(path, sizeof path, "%0250d.npy", 0);
    assert_ok(save(path, 1));
    assert_ok(save(path, 2));
    assert_int_equal(saved_value(path), 2);
    assert_true(ften_path_remove(path));
}

TEST(a_forbidden_name_is_refused)
{
    assert_refused(save("what?.npy", 1), FTEN_SYSTEM_FAILED, "does not allow");
    /* This one would be a hidden stream of the file "t=12". */
    assert_refused(save("t=12:30.npy", 1), FTEN_SYSTEM_FAILED, "does not allow");
}

TEST(a_file_that_is_held_stays_as_it_is)
{
    assert_ok(save("held.npy", 1));
    FILE *holder = fopen("held.npy", "rb");
    assert_refused(save("held.npy", 2), FTEN_SYSTEM_FAILED, "the file is open");
    assert_int_equal(fclose(holder), 0);
    assert_int_equal(saved_value("held.npy"), 1);
    assert_int_equal(unlink("held.npy"), 0);
}

TEST(no_draft_is_left)
{
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(a_name_beyond_the_code_page_is_the_files_name),
        WITH_BUFFERS(a_path_may_be_longer_than_max_path),
        WITH_BUFFERS(a_forbidden_name_is_refused),
        WITH_BUFFERS(a_file_that_is_held_stays_as_it_is),
        cmocka_unit_test(no_draft_is_left),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
