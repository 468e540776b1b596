/* What must hold of the tiles along one axis, over many sizes and pieces. */
#include "model/tiling.h"
#include "cmocka_all.h"

static const ften_tiling flat = {.length = 1, .end = 1, .size = 1, .grain = 1, .is_fixed = true};

static int64_t below(int64_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(state >> 33) % limit;
}

static ften_tiling random_axis(void)
{
    const int64_t grains[] = {1, 1, 1, 2, 3, 4};
    int64_t grain = grains[below(6)], length = 1 + below(300), start = below(2) * below(length);
    int64_t end = below(2) ? length : start + 1 + below(length - start);
    ften_tiling axis = {length * grain, start * grain, end * grain, .halo = below(40) - 1, grain};
    if (below(4)) {
        axis.size = grain * (below(2) ? 16 * (1 + below(8)) : 1 + below(100));
        axis.is_fixed = below(2);
    }
    return axis;
}

static void assert_sound(const ften_tiling *axis, const ften_tile *tile, const ften_extent *read)
{
    int64_t start = ften_first(&tile->box, 0), end = ften_last(&tile->box, 0) + 1;
    int64_t first = ften_first(&tile->core, 0), after = ften_last(&tile->core, 0) + 1;
    assert_true(start >= 0 && (end <= axis->length || (axis->is_fixed && start == 0)));
    assert_true(axis->is_fixed ? end - start == axis->size
                               : axis->may_grow || end - start <= axis->size);
    assert_true(start >= ften_first(read, 0));
    assert_true(ften_min(end, axis->length) <= ften_last(read, 0) + 1);
    assert_int_equal(start % axis->grain + end % axis->grain + first % axis->grain, 0);
    if (first < after) {
        assert_true(first >= axis->start && after <= axis->end);
        assert_true(start == 0 || first - start >= axis->halo);
        assert_true(end >= axis->length || end - after >= axis->halo);
    }
}

TEST(cores_cover_the_piece_once_and_have_their_halos)
{
    int planned = 0;
    for (int trial = 0; trial < 50000; trial++) {
        const ften_tiling asked = random_axis();
        ften_tiling axes[] = {asked, flat, flat};
        if (ften_plan_tiles(axes, NULL) != FTEN_OK) {
            assert_true(asked.size && axes->size - 2 * axes->halo < asked.grain);
            continue;
        }
        planned++;
        assert_true(axes->halo >= asked.halo && (!asked.size || axes->size == asked.size));
        const ften_extent read = ften_samples_read(axes);
        int64_t next = asked.start;
        for (int64_t i = 0; i < ften_tile_count(axes); i++) {
            const ften_tile tile = ften_tile_at(axes, i);
            assert_sound(axes, &tile, &read);
            assert_int_equal(ften_first(&tile.core, 0), next);
            assert_false(ften_extent_is_empty(&tile.core));
            next = ften_last(&tile.core, 0) + 1;
            bool must_shift = asked.is_fixed && ften_last(&tile.box, 0) == asked.length - 1;
            if (!must_shift && asked.size % 16 == 0 && asked.grain != 3 &&
                (!asked.size || asked.size - 2 * axes->halo >= 16))
                assert_int_equal(ften_first(&tile.box, 0) % 16, 0);
        }
        assert_int_equal(next, asked.end);
    }
    assert_true(planned > 30000);
}

/* Otherwise the check could not fail. */
TEST(the_tile_across_a_seam_answers_for_samples_of_another)
{
    for (int trial = 0; trial < 50000; trial++) {
        ften_tiling axes[] = {random_axis(), flat, flat};
        if (ften_plan_tiles(axes, NULL) != FTEN_OK)
            continue;
        ften_tile across;
        unsigned seams = ften_tile_across_seams(axes, &across);
        const ften_extent read = ften_samples_read(axes);
        assert_sound(axes, &across, &read);
        bool has_seam = false, differs = false;
        for (int64_t i = 0; i < ften_tile_count(axes); i++) {
            const ften_tile tile = ften_tile_at(axes, i);
            const ften_extent common = ften_extent_meet(tile.core, across.core);
            has_seam |=
                (ften_first(&tile.box, 0) > 0 || ften_last(&tile.box, 0) < axes->length - 1);
            differs |= !ften_extent_is_empty(&common) && !ften_extent_equal(tile.box, across.box);
        }
        bool has_room = axes->may_grow || axes->size - 2 * axes->halo >= 2 * axes->grain;
        /* Beside a lone tile that sees far past its piece, no other sees more. */
        if (!axes->may_grow && axes->count == 1)
            has_room &= axes->size - (axes->end - axes->start) + axes->alignment <= axes->size / 2;
        if (has_room && (seams != has_seam || differs != has_seam))
            fail_msg("%d..%d of %d in tiles of %d (%s), halo %d, grain %d", (int)axes->start,
                     (int)axes->end, (int)axes->length, (int)axes->size,
                     axes->is_fixed   ? "fixed"
                     : axes->may_grow ? "chosen"
                                      : "given",
                     (int)axes->halo, (int)axes->grain);
    }
}

TEST(chosen_tiles_are_small_unless_the_halo_forbids)
{
    const ften_tiling long_axis = {.length = 1000, .end = 1000, .halo = -1, .grain = 1};
    ften_tiling axes[] = {long_axis, long_axis, long_axis};
    assert_int_equal(ften_plan_tiles(axes, NULL), FTEN_OK);
    assert_in_range(axes[0].size * axes[1].size * axes[2].size, 1 << 20, 1 << 21);
    for (int a = 0; a < 3; a++) {
        axes[a] = long_axis;
        axes[a].halo = 96;
    }
    assert_int_equal(ften_plan_tiles(axes, NULL), FTEN_OK);
    assert_int_equal(axes->size, 4 * 96);
    assert_int_equal(axes->stride % 32, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_cover_the_piece_once_and_have_their_halos),
        cmocka_unit_test(the_tile_across_a_seam_answers_for_samples_of_another),
        cmocka_unit_test(chosen_tiles_are_small_unless_the_halo_forbids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
