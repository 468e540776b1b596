/* Halos: however an image is cut, a stencil gives what it gives on the whole. */
#include "scene.h"

#include <string.h>

static double neighbour(const int64_t at[3], const int64_t offset[3], const ften_extent *whole,
                        ften_border border)
{
    int64_t there[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_last(whole, axis) + 1;
        int64_t index = at[axis] + offset[axis];
        if (border == FTEN_BORDER_ZERO && (index < 0 || index >= length))
            return 0;
        there[axis] = border == FTEN_BORDER_PERIODIC ? (index + length) % length
                                                     : ften_clamp(index, 0, length - 1);
    }
    return field_at(there);
}

static double far_corner(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    return neighbour(at, (int64_t[]){-3, 1, 2}, whole, border);
}

/* Central, and one-sided at an edge. */
static double difference(reference *of, int axis, const int64_t at[3], const ften_extent *whole,
                         ften_border border)
{
    int64_t length = ften_last(whole, axis) + 1;
    double sides[2], distance = 0;
    for (int side = 0; side < 2; side++) {
        int64_t there[3];
        memcpy(there, at, sizeof there);
        int64_t index = at[axis] + 2 * side - 1;
        bool is_outside = index < 0 || index >= length;
        there[axis] =
            is_outside && border == FTEN_BORDER_EDGE ? at[axis] : (index + length) % length;
        sides[side] = of(there, whole, border);
        distance += there[axis] != at[axis];
    }
    return (sides[1] - sides[0]) / distance;
}

static double square(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    (void)whole, (void)border;
    return field_at(at) * field_at(at);
}

static double slope(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    return difference(square, 0, at, whole, border);
}

static double twist(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    return difference(slope, 1, at, whole, border);
}

static double bend(const int64_t at[3], const ften_extent *whole, ften_border border)
{
    return difference(slope, 0, at, whole, border);
}

static void check_every_cutting(const char *program, reference *expected, ften_border border)
{
    job asked = {.calculation = {program, .options.borders = {border, border, border}}};
    for (int how = 0; how < CUTTING_COUNT; how++)
        for (int association = FTEN_POINT_DATA; association <= FTEN_CELL_DATA; association++) {
            make_scene(how, association);
            run_on_ranks(hosts, RANKS, calculate, &asked);
            assert_outcome(FTEN_OK, "");
            assert_output("Result", association, expected, border);
            assert_int_equal(hosts->report.warning_count, 0);
        }
}

TEST(a_neighbour_beyond_several_pieces)
{
    check_every_cutting("at(f, -3, 1, 2)", far_corner, FTEN_BORDER_EDGE);
    check_every_cutting("at(f, -3, 1, 2)", far_corner, FTEN_BORDER_PERIODIC);
    check_every_cutting("at(f, -3, 1, 2)", far_corner, FTEN_BORDER_ZERO);
}

TEST(derivatives_of_derivatives)
{
    for (int border = FTEN_BORDER_EDGE; border <= FTEN_BORDER_PERIODIC; border++) {
        check_every_cutting("ddx(f * f)", slope, border);
        check_every_cutting("ddy(ddx(f * f))", twist, border);
        check_every_cutting("ddx(ddx(f * f))", bend, border);
    }
}

TEST(blocks_have_borders_of_their_own)
{
    make_scene(SLABS, FTEN_POINT_DATA);
    for (int rank = 0; rank < RANKS; rank++) {
        hosts[rank].dataset.kind = FTEN_DATASET_COMPOSITE;
        hosts[rank].pieces->group = hosts[rank].pieces->block = rank;
    }
    run_on_ranks(hosts, RANKS, calculate, &(job){.calculation.program = "at(f, -1, 0, 0)"});
    assert_outcome(FTEN_OK, "");
    const double *result = host_output(&hosts[1], 0, FTEN_POINT_DATA, "Result");
    assert_true(*result == field_at((int64_t[]){3, 0, 0}));
    assert_int_equal(hosts->report.warning_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_neighbour_beyond_several_pieces),
        cmocka_unit_test(derivatives_of_derivatives),
        cmocka_unit_test(blocks_have_borders_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, release_hosts);
}
