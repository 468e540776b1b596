#include "tensor/fixture.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

static char folder[] = "données %s XXXXXX";
static const char path[] = "champ é.npy";

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int leave_folder(void **state)
{
    (void)state;
    (void)unlink(path);
    return chdir("..") || rmdir(folder);
}

static int file_count(void)
{
    DIR *listing = opendir(".");
    int count = -2;
    while (listing && readdir(listing))
        count++;
    return listing && closedir(listing) == 0 ? count : -1;
}

static void write_file(const void *start, size_t start_bytes, const char *text, const void *data,
                       size_t bytes)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(start, 1, start_bytes, file), start_bytes);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
}

static void write_npy(int version, const char *dictionary, const void *data, size_t bytes)
{
    unsigned char start[12] = "\x93NUMPY";
    start[6] = (unsigned char)version;
    start[8] = (unsigned char)strlen(dictionary);
    write_file(start, version == 1 ? 10 : 12, dictionary, data, bytes);
}

TEST(headers_are_read_as_any_writer_spells_them)
{
    const char *spellings[] = {
        "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }    \n",
        "{\"shape\":(2L,3L,),\"fortran_order\":True,\"descr\":\">i2\"}",
    };
    const char data[] = {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 6};
    for (int trial = 0; trial < 6; trial++) {
        write_npy(1 + trial % 3, spellings[trial % 2], data, sizeof data);
        double values[6];
        ften_view view = view_of(values, FTEN_FLOAT64, EXTENTS(2, 3));
        assert_ok(ften_npy_read(path, NULL, &view, &error));
        assert_memory_equal(values, ((double[]){1, 2, 3, 4, 5, 262}), sizeof values);
        assert_refused(ften_npy_read(path, (int64_t[]){0, 1}, &view, &error), FTEN_BAD_SHAPE,
                       "within the shape (2, 3)");
    }
    ften_npy_header header;
    write_npy(1, "{'descr':'|b1','fortran_order':False,'shape':()}", data, 1);
    assert_ok(ften_npy_read_header(path, &header, &error));
    assert_int_equal(ften_shape_size(&header.shape), 1);
}

#define DICTIONARY(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape "}"

TEST(unreadable_files_name_the_cause)
{
    const struct {
        const char *dictionary;
        ften_status status;
        const char *words;
    } cases[] = {
        {DICTIONARY("'|O'", "(1,)"), FTEN_BAD_TYPE, "pickled Python objects"},
        {DICTIONARY("[('a', '<f4')]", "(1,)"), FTEN_BAD_TYPE, "structured"},
        {DICTIONARY("'<U3'", "(1,)"), FTEN_BAD_TYPE, "text"},
        {DICTIONARY("'<M8[ns]'", "(1,)"), FTEN_BAD_TYPE, "dates"},
        {DICTIONARY("'<f16'", "(1,)"), FTEN_BAD_TYPE, "not supported ('<f16')"},
        {DICTIONARY("'<f4'", "(4, 0)"), FTEN_BAD_SHAPE, "empty: its shape is (4, 0)"},
        {DICTIONARY("'<f4'", "(5,)"), FTEN_BAD_FILE,
         "truncated: float32 of shape (5,) needs 20 bytes, but only 19"},
        {DICTIONARY("'<f4'", "(-1,)"), FTEN_BAD_FILE, "whole number"},
        {DICTIONARY("'<f4'", "(1 1)"), FTEN_BAD_FILE, "')'"},
        {DICTIONARY("'<f4'", "(1,1,1,1,1,1,1,1,1)"), FTEN_TOO_LARGE, "more than 8 axes"},
        {DICTIONARY("'<f4'", "(4294967296, 4294967296)"), FTEN_TOO_LARGE, "too many"},
        {DICTIONARY("'<f4'", "(99999999999999999999,)"), FTEN_TOO_LARGE, "too large"},
        {DICTIONARY("'<f4'", "(1,), 'shape': (2,)"), FTEN_BAD_FILE, "repeated"},
        {"{'descr': '<f4', 'shape': (1,)}", FTEN_BAD_FILE, "lacks fortran_order"},
        {"{'descr': '<f4", FTEN_BAD_FILE, "closing quote"},
    };
    ften_npy_header header;
    for (int i = 0; i < COUNT(cases); i++) {
        write_npy(1, cases[i].dictionary, (char[19]){0}, 19);
        assert_refused(ften_npy_read_header(path, &header, &error), cases[i].status,
                       cases[i].words);
    }
    const char *starts[][2] = {{"", "\"champ é.npy\": the file is empty"},
                               {"PK\3\4", ".npz"},
                               {"1,2,3\n", "not in NumPy's"},
                               {"\x93NUM", "truncated"},
                               {"\x93NUMPY\4\1abcdef", "format 4.1"}};
    for (int i = 0; i < COUNT(starts); i++) {
        write_file("", 0, starts[i][0], "", 0);
        assert_refused(ften_npy_read_header(path, &header, &error), FTEN_BAD_FILE, starts[i][1]);
    }
    write_file("\x93NUMPY\1\0\x76\0", 10, "{'descr'", "", 0);
    assert_refused(ften_npy_read_header(path, &header, &error), FTEN_BAD_FILE, "inside its header");
    assert_refused(ften_npy_read_header("absent.npy", &header, &error), FTEN_SYSTEM_FAILED,
                   "absent.npy");
    assert_refused(ften_npy_read_header(".", &header, &error), FTEN_BAD_FILE, "regular file");
}

static void check_random_box(const ften_view *whole)
{
    ften_view expected = *whole;
    int64_t first[FTEN_MAX_RANK];
    for (int axis = 0; axis < whole->shape.rank; axis++) {
        int extent = (int)whole->shape.extents[axis];
        int length = random_below(2) ? extent : 1 + random_below(extent);
        first[axis] = random_below(extent - length + 1);
        assert_ok(ften_view_slice(&expected, axis, first[axis], length, &expected, &error));
    }
    ften_view found = scattered_view(whole->dtype, whole->shape.rank, expected.shape.extents);
    assert_ok(ften_npy_read(path, first, &found, &error));
    assert_same_bits(&found, &expected);
}

TEST(any_box_of_a_fortran_order_big_endian_file)
{
    ften_view stored = view_of(NULL, FTEN_COMPLEX64, EXTENTS(5, 30, 7, 3));
    uint32_t *words = stored.data;
    write_npy(2, "{'descr':'>c8','fortran_order':True,'shape':(3,7,30,5)}", words,
              sizeof(float[3150][2]));
    for (const uint8_t *byte = stored.data; byte < (uint8_t *)stored.data + sizeof(float[3150][2]);
         byte += 4)
        *words++ =
            (uint32_t)byte[0] << 24 | (uint32_t)byte[1] << 16 | (uint32_t)byte[2] << 8 | byte[3];
    assert_ok(ften_view_permute(&stored, (int[]){3, 2, 1, 0}, &stored, &error));
    for (int trial = 0; trial < 100; trial++)
        check_random_box(&stored);
}

TEST(what_is_written_is_read_back)
{
    for (int dtype = FTEN_BOOL; dtype <= FTEN_COMPLEX128; dtype++) {
        ften_view view = scattered_view(dtype, 1 + dtype % 4, (int64_t[]){9, 4, 21, 3});
        assert_ok(ften_npy_write(path, &view, &error));
        for (int trial = 0; trial < 8; trial++)
            check_random_box(&view);
    }
    ften_view beyond_one_buffer = view_of(NULL, FTEN_COMPLEX128, EXTENTS(2, 401, 333));
    assert_ok(ften_npy_write(path, &beyond_one_buffer, &error));
    ften_view found = view_of(NULL, FTEN_COMPLEX128, EXTENTS(2, 401, 333));
    assert_ok(ften_npy_read(path, NULL, &found, &error));
    assert_same_bits(&found, &beyond_one_buffer);
}

TEST(the_written_header_is_numpys)
{
    ften_view view = view_of((uint8_t[]){7, 8, 9}, FTEN_UINT8, EXTENTS(3));
    assert_ok(ften_npy_write(path, &view, &error));
    char bytes[200] = "";
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(bytes, 1, sizeof bytes, file), 131);
    assert_int_equal(fclose(file), 0);
    const char start[] =
        "\x93NUMPY\1\0v\0{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }  ";
    assert_memory_equal(bytes, start, sizeof start - 1);
    assert_string_equal(bytes + 126, " \n\7\10\11");
}

static const int64_t sizes[FTEN_AXIS_COUNT] = {5, 3, 2, 4, 3};

/* Each value spells out where it belongs, as the digits N C Z Y X. */
static void append_step(ften_npy_writer *writer, int step)
{
    int32_t tuples[30][4];
    ften_view channels[4];
    for (int c = 0; c < 4; c++) {
        for (int i = 0; i < 30; i++)
            tuples[i][c] = 10000 * step + 1000 * c + 100 * (i / 15) + 10 * (i / 5 % 3) + i % 5;
        channels[c] = (ften_view){&tuples[0][c], FTEN_INT32, HOST, {1, {30}, {4}}};
    }
    assert_ok(ften_npy_writer_append(writer, channels, 4, &error));
}

static void check_series(const ften_npy_image *image)
{
    const ften_shape *shape = &image->header.shape;
    ften_view all = view_of(NULL, FTEN_INT32, 5, shape->extents);
    assert_ok(ften_npy_read(path, NULL, &all, &error));
    int64_t at[5];
    const int32_t *value = all.data;
    for (bool more = ften_shape_first(shape, at); more; more = ften_shape_next(shape, at)) {
        int64_t digits = 0;
        for (const char *letter = "NCZYX"; *letter; letter++)
            digits = digits * 10 + at[strchr(image->axes.letters, *letter) - image->axes.letters];
        assert_int_equal(*value++, digits);
    }
    double part[2][3][4];
    assert_ok(ften_npy_read_image(path, image, 2, &(ften_extent){{1, 3, 1, 2, 1, 1}}, part,
                                  FTEN_FLOAT64, &error));
    for (int i = 0; i < 24; i++)
        assert_int_equal(part[i / 12][i / 4 % 3][i % 4],
                         20111 + 10 * (i / 12) + i / 4 % 3 + 1000 * (i % 4));
}

TEST(a_series_is_written_step_by_step_in_any_order_of_axes)
{
    const char *orders[] = {"NCZYX", "NZYXC", "CNZYX", "XYZCN", "ZYXNC"};
    ften_npy_image image;
    for (int i = 0; i < COUNT(orders); i++) {
        ften_npy_writer *writer;
        assert_ok(ften_npy_writer_create(path, orders[i], sizes, FTEN_FLOAT32, &writer, &error));
        for (int step = 0; step < 3; step++)
            append_step(writer, step);
        assert_ok(ften_npy_writer_commit(writer, &error));
        assert_refused(ften_npy_writer_commit(writer, &error), FTEN_BAD_ARGUMENT, "once");
        assert_refused(ften_npy_writer_append(writer, NULL, 4, &error), FTEN_BAD_ARGUMENT,
                       "already");
        ften_npy_writer_free(writer);
        assert_ok(ften_npy_describe_image(path, orders[i], &image, &error));
        assert_memory_equal(image.sizes, sizes, sizeof sizes);
        check_series(&image);
    }
    float tuples[120];
    assert_ok(
        ften_npy_read_image(path, &image, 0, &(ften_extent){{0, -1}}, NULL, FTEN_FLOAT32, &error));
    assert_refused(ften_npy_read_image(path, &image, 3, NULL, tuples, FTEN_FLOAT32, &error),
                   FTEN_BAD_ARGUMENT, "N axis has 3");
    ften_view other = view_of(NULL, FTEN_INT8, EXTENTS(2));
    assert_ok(ften_npy_write(path, &other, &error));
    assert_refused(ften_npy_read_image(path, &image, 0, NULL, tuples, FTEN_FLOAT32, &error),
                   FTEN_BAD_FILE, "holds int8 of shape (2,) instead");
}

TEST(a_failed_write_leaves_the_old_file)
{
    ften_view old = view_of(NULL, FTEN_INT64, EXTENTS(5));
    assert_ok(ften_npy_write(path, &old, &error));
    ften_npy_writer *writer;
    assert_refused(ften_npy_writer_create(path, "NZYX", sizes, FTEN_INT32, &writer, &error),
                   FTEN_BAD_SHAPE, "lacks C, but there are 4 channels");
    assert_ok(ften_npy_writer_create(path, "NCZYX", sizes, FTEN_INT32, &writer, &error));
    append_step(writer, 0);
    assert_refused(ften_npy_writer_append(writer, &old, 1, &error), FTEN_BAD_SHAPE,
                   "1 channels instead of 4");
    assert_refused(ften_npy_writer_commit(writer, &error), FTEN_BAD_ARGUMENT, "1 of 3");
    ften_npy_writer_free(writer);

    ften_view large = view_of(NULL, FTEN_INT64, EXTENTS(5000));
#ifndef _WIN32
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max}), 0);
    ften_status status = ften_npy_write(path, &large, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_refused(status, FTEN_SYSTEM_FAILED, "cannot write \"champ é.npy\"");
#endif
    assert_refused(ften_npy_write("absent/a.npy", &large, &error), FTEN_SYSTEM_FAILED, "absent/");
    assert_refused(ften_npy_write(".", &large, &error), FTEN_BAD_FILE, "regular file");
    large.shape.extents[0] = 0;
    assert_refused(ften_npy_write(path, &large, &error), FTEN_BAD_SHAPE, "empty");

    assert_int_equal(file_count(), 1);
    ften_view found = view_of(NULL, FTEN_INT64, EXTENTS(5));
    assert_ok(ften_npy_read(path, NULL, &found, &error));
    assert_same_bits(&found, &old);
}

#ifndef _WIN32
TEST(overwriting_keeps_links_and_permissions)
{
    ften_view view = view_of(NULL, FTEN_INT8, EXTENTS(5));
    write_file("", 0, "old", "", 0);
    assert_int_equal(chmod(path, 0600) || symlink(path, "link.npy"), 0);
    assert_ok(ften_npy_write("link.npy", &view, &error));
    assert_int_equal(unlink("link.npy"), 0);
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
    assert_int_equal(facts.st_size, 133);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(headers_are_read_as_any_writer_spells_them),
        WITH_BUFFERS(unreadable_files_name_the_cause),
        WITH_BUFFERS(any_box_of_a_fortran_order_big_endian_file),
        WITH_BUFFERS(what_is_written_is_read_back),
        WITH_BUFFERS(the_written_header_is_numpys),
        WITH_BUFFERS(a_series_is_written_step_by_step_in_any_order_of_axes),
        WITH_BUFFERS(a_failed_write_leaves_the_old_file),
#ifndef _WIN32
        WITH_BUFFERS(overwriting_keeps_links_and_permissions),
#endif
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
