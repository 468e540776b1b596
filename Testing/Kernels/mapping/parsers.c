/* The channel list and Axes. */
#include "tensor/fixture.h"

#include <stdio.h>

/* Spells the picks out as name[columns]. */
static void assert_picks(const char *text, const char *expected)
{
    ften_channel_list *list;
    assert_ok(ften_channel_list_parse(text, 6, &list, &error));
    char found[256] = "";
    char *end = found;
    for (const ften_channel_pick *pick = list->picks; pick < list->picks + list->count; pick++) {
        end += sprintf(end, "%s[", pick->name);
        for (int c = 0; c < pick->components; c++)
            end += sprintf(end, "%d", pick->columns[c]);
        end += sprintf(end, "]");
    }
    assert_string_equal(found, expected);
    ften_channel_list_free(list);
}

TEST(channel_lists_are_read)
{
    assert_picks("p=0; U=1:4", "p[0]U[123]");
    assert_picks(NULL, "");
    assert_picks(" ;\r\n", "");
    assert_picks("\uFEFFShear rate\u00A0= 5\r\n\tρ = 3 , 0:2 ;", "Shear rate[5]ρ[301]");
    assert_picks("a=:2;b=4:;c=:", "a[01]b[45]c[012345]");
    assert_picks("\"a;=\\\"b\\\\\" = 1", "a;=\"b\\[1]");
}

TEST(bad_channel_lists_name_the_cause)
{
    const char *cases[][2] = {
        {"p", "needs '=' at character 2, but has nothing more"},
        {"=1", "needs a name"},
        {"é=\u22121", "channel number at character 3, but has U+2212"},
        {"p=0 U=1", "needs ';' at character 5, but has 'U'"},
        {"p=0, U=1", "channel number at character 6"},
        {"p=1-3", "'-'"},
        {"p=6", "channel 6, but there are 6"},
        {"U=4:7", "\"U\" asks for channel 6"},
        {"p=99999999999999999999", "but there are 6"},
        {"U=2:2", "2:2 of \"U\" is empty"},
        {"p=0;p=1", "\"p\" twice"},
        {"\"p=0", "closing quote"},
        {"\u201Cp\u201D=0", "U+201C"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        ften_channel_list *list;
        assert_refused(ften_channel_list_parse(cases[i][0], 6, &list, &error), FTEN_BAD_ARGUMENT,
                       cases[i][1]);
        assert_null(list);
    }
}

TEST(huge_channel_lists_are_refused)
{
    ften_channel_list *list;
    assert_refused(ften_channel_list_parse("a=:", INT32_MAX, &list, &error), FTEN_TOO_LARGE,
                   "columns");
    char *text = buffer(50000);
    for (int i = 0, length = 0; i < 4097; i++)
        length += sprintf(text + length, "%d=0;", i);
    assert_refused(ften_channel_list_parse(text, 1, &list, &error), FTEN_TOO_LARGE, "4096 entries");
}

TEST(axes_are_read)
{
    ften_axes axes;
    assert_ok(ften_axes_parse(" ndhwc\u00A0\r\n", &axes, &error));
    assert_string_equal(axes.letters, "NZYXC");
    assert_memory_equal(axes.positions, ((int[]){3, 2, 1, 4, 0}), sizeof axes.positions);
    const char *cases[][2] = {{"ZYXX", "X axis twice"},
                              {"NC", "at least one"},
                              {NULL, "at least one"},
                              {"TZYX", "'T' at character 1"},
                              {"Y\u03A7", "U+03A7 at character 2"}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(ften_axes_parse(cases[i][0], &axes, &error), FTEN_BAD_ARGUMENT, cases[i][1]);
}

static ften_axes axes;

static ften_status resolve(const char *text, int rank, const int64_t *extents)
{
    ften_shape shape = shape_of(rank, extents);
    return ften_axes_resolve(text, &shape, &axes, &error);
}

static void assert_inferred(int rank, const int64_t *extents, const char *letters)
{
    assert_ok(resolve(" ", rank, extents));
    assert_string_equal(axes.letters, letters);
    assert_int_equal(axes.guessed_channels, strchr(letters, 'C') != NULL);
    assert_int_equal(axes.positions[FTEN_AXIS_X], rank - (int)strlen(strchr(letters, 'X')));
}

TEST(only_clear_axes_are_inferred)
{
    assert_inferred(EXTENTS(1), "X");
    assert_inferred(EXTENTS(1, 1, 5), "X");
    assert_inferred(EXTENTS(30, 9), "YX");
    assert_inferred(EXTENTS(10, 10, 10), "ZYX");
    assert_inferred(EXTENTS(9, 10, 10), "CYX");
    assert_inferred(EXTENTS(200, 200, 1), "YXC");
    assert_inferred(EXTENTS(1, 4, 16, 16, 16), "CZYX");
    assert_inferred(EXTENTS(16, 16, 16, 3), "ZYXC");
    assert_refused(resolve("", EXTENTS(2, 3, 4)), FTEN_BAD_SHAPE,
                   "(2, 3, 4) stand for; Axes values that fit include ZYX, CYX, YXC");
    assert_refused(resolve(NULL, EXTENTS(20, 3, 20)), FTEN_BAD_SHAPE, "ZYX");
    assert_refused(resolve("", EXTENTS(10, 10, 10, 10)), FTEN_BAD_SHAPE, "NZYX");
    assert_refused(resolve("", EXTENTS(1, 4, 8, 8, 8)), FTEN_BAD_SHAPE, "NCZYX, NZYXC, CZYX");
    assert_refused(resolve("", EXTENTS(20, 4, 16, 16, 16)), FTEN_BAD_SHAPE, "NCZYX");
    assert_refused(resolve("", EXTENTS(2, 2, 2, 2, 2, 2)), FTEN_BAD_SHAPE, "at most the five");
}

TEST(given_axes_must_fit)
{
    assert_ok(resolve("CYX", EXTENTS(1, 1, 3, 4)));
    assert_int_equal(axes.positions[FTEN_AXIS_C], 1);
    assert_false(axes.guessed_channels);
    assert_refused(resolve("YX", EXTENTS(2, 3, 4)), FTEN_BAD_SHAPE,
                   "YX names 2, but the shape (2, 3, 4) has 3");
    assert_refused(resolve("NCZYX", EXTENTS(3, 4)), FTEN_BAD_SHAPE, "include YX");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(channel_lists_are_read),
        WITH_BUFFERS(bad_channel_lists_name_the_cause),
        WITH_BUFFERS(huge_channel_lists_are_refused),
        WITH_BUFFERS(axes_are_read),
        WITH_BUFFERS(only_clear_axes_are_inferred),
        WITH_BUFFERS(given_axes_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
