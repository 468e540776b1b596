#include "model/tiling.h"

#include "support/error.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    USUAL_HALO = 16,
    USUAL_ALIGNMENT = 16, /* four poolings by 2 see the same windows in every tile */
    WIDEST_ALIGNMENT = 64,
    USUAL_SAMPLES = 1 << 21,
    CHECKED_SAMPLES = 64 /* how much longer a tile across a seam is than the overlap there */
};

typedef struct range {
    int64_t start, end;
} range;

static int64_t round_down(int64_t value, int64_t step)
{
    return value > 0 ? value / step * step : 0;
}

static int64_t round_up(int64_t value, int64_t step)
{
    return round_down(value + step - 1, step);
}

static int64_t lowest_bit(int64_t value)
{
    return value & -value;
}

static int64_t common_multiple(int64_t power_of_two, int64_t grain)
{
    return grain * (power_of_two / ften_min(power_of_two, lowest_bit(grain)));
}

static range needed(const ften_tiling *axis)
{
    return (range){round_down(axis->start - axis->halo, axis->alignment),
                   ften_min(axis->length, axis->end + axis->halo)};
}

static void settle_alignment(ften_tiling *axis)
{
    axis->may_grow = !axis->size;
    if (!axis->may_grow && !axis->is_fixed)
        axis->size = ften_max(axis->size / axis->grain, 1) * axis->grain;
    if (axis->halo < 0)
        axis->halo = axis->may_grow ? USUAL_HALO : ften_min(USUAL_HALO, axis->size / 4);
    axis->halo = round_up(axis->halo, axis->grain);
    int64_t power = ften_clamp(lowest_bit(axis->halo), USUAL_ALIGNMENT, WIDEST_ALIGNMENT);
    if (!axis->may_grow)
        power = ften_min(power, lowest_bit(axis->size));
    while (!axis->may_grow && power > 1 &&
           (common_multiple(power, axis->grain) > axis->size - 2 * axis->halo))
        power /= 2;
    axis->alignment = common_multiple(power, axis->grain);
}

/* The size of `parts` equal tiles; 0 if their halos would outweigh them. */
static int64_t even_size(const ften_tiling *axis, int64_t parts)
{
    int64_t span = needed(axis).end - needed(axis).start;
    if (parts == 1)
        return round_up(span, axis->alignment);
    int64_t overlap = round_up(2 * axis->halo, axis->alignment);
    int64_t stride = round_up((span - overlap + parts - 1) / parts, axis->alignment);
    return stride >= ften_max(overlap, 2 * axis->alignment) ? stride + overlap : 0;
}

/* Cuts the longest axis into one more part, until a tile is small enough. */
static void choose_sizes(ften_tiling axes[3])
{
    for (int64_t parts[] = {1, 1, 1};;) {
        double samples = 1;
        int longest = -1;
        for (int a = 0; a < 3; a++) {
            ften_tiling *axis = &axes[a];
            if (axis->may_grow)
                axis->size = even_size(axis, parts[a]);
            samples *= (double)(axis->is_fixed ? axis->size : ften_min(axis->size, axis->length));
            if (axis->may_grow && even_size(axis, parts[a] + 1) &&
                (longest < 0 || axis->size >= axes[longest].size))
                longest = a;
        }
        if (samples <= USUAL_SAMPLES || longest < 0)
            return;
        parts[longest]++;
    }
}

/* The earliest start from which a tile of that size gets to `end`. */
static int64_t start_to_reach(const ften_tiling *axis, int64_t end, int64_t size)
{
    int64_t start = round_up(end - size, axis->alignment);
    return axis->is_fixed ? ften_clamp(axis->length - size, 0, start) : start;
}

static ften_status place_tiles(ften_tiling *axis, char name, ften_error *error)
{
    axis->last_start = start_to_reach(axis, needed(axis).end, axis->size);
    bool takes_one = axis->last_start <= axis->start - axis->halo;
    axis->first_start = takes_one ? axis->last_start : needed(axis).start;
    axis->stride = round_down(axis->size - 2 * axis->halo, axis->alignment);
    axis->count = 1;
    if (axis->first_start == axis->last_start && (axis->may_grow || axis->size >= axis->length))
        return FTEN_OK;
    if (!axis->stride)
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "a tile's size includes its halo on both sides, so a halo of %" PRId64
                         " leaves nothing of %" PRId64 " samples along %c; %s",
                         axis->halo, axis->size, name,
                         axis->is_fixed ? "the model fixes that size, so shorten the halo, or "
                                          "export the model with free axes"
                                        : "make the tile larger");
    axis->count += round_up(axis->last_start - axis->first_start, axis->stride) / axis->stride;
    return FTEN_OK;
}

ften_status ften_plan_tiles(ften_tiling axes[3], ften_error *error)
{
    for (int a = 0; a < 3; a++)
        settle_alignment(&axes[a]);
    choose_sizes(axes);
    for (int a = 0; a < 3; a++)
        FTEN_TRY(place_tiles(&axes[a], "xyz"[a], error));
    return FTEN_OK;
}

static range range_from(const ften_tiling *axis, int64_t start, int64_t size)
{
    return (range){start, axis->is_fixed ? start + size : ften_min(start + size, axis->length)};
}

static range range_of(const ften_tiling *axis, int64_t index)
{
    return range_from(axis, ften_min(axis->first_start + index * axis->stride, axis->last_start),
                      axis->size);
}

/* Where a tile's core starts: in the middle of its overlap with the one before. */
static int64_t cut_before(const ften_tiling *axis, int64_t index)
{
    if (index == 0 || index == axis->count)
        return index ? axis->end : axis->start;
    int64_t middle = (range_of(axis, index).start + range_of(axis, index - 1).end) / 2;
    return round_down(middle, axis->grain);
}

static void set_ranges(ften_tile *tile, int axis, range box, range core)
{
    ften_set_range(&tile->box, axis, box.start, box.end - 1);
    ften_set_range(&tile->core, axis, core.start, core.end - 1);
}

int64_t ften_tile_count(const ften_tiling axes[3])
{
    return axes[0].count * axes[1].count * axes[2].count;
}

ften_tile ften_tile_at(const ften_tiling axes[3], int64_t index)
{
    ften_tile tile;
    for (int a = 0; a < 3; index /= axes[a++].count) {
        int64_t i = index % axes[a].count;
        set_ranges(&tile, a, range_of(&axes[a], i),
                   (range){cut_before(&axes[a], i), cut_before(&axes[a], i + 1)});
    }
    return tile;
}

/* The least that a tile beside this cut sees past it; INT64_MAX if they see all there is. */
static int64_t margin_at(const ften_tiling *axis, int64_t index)
{
    int64_t cut = cut_before(axis, index), margin = INT64_MAX;
    if (index < axis->count && range_of(axis, index).start > 0)
        margin = cut - range_of(axis, index).start;
    if (index > 0 && range_of(axis, index - 1).end < axis->length)
        margin = ften_min(margin, range_of(axis, index - 1).end - cut);
    return margin;
}

/* The cut with the least margin, or -1. Of equals the most central, where the data is seldom blank,
 * and one with wanted samples on both sides. */
static int64_t weakest_cut(const ften_tiling *axis)
{
    int64_t best = -1, least_margin = INT64_MAX, least_distance = 0;
    for (int64_t i = 0; i <= axis->count; i++) {
        int64_t margin = margin_at(axis, i);
        int64_t distance = llabs(2 * cut_before(axis, i) - axis->length) +
                           (i == 0 || i == axis->count ? axis->length : 0);
        if (margin < least_margin || (margin == least_margin && distance < least_distance)) {
            best = i;
            least_margin = margin;
            least_distance = distance;
        }
    }
    return best;
}

static void lay_across(const ften_tiling *axis, int64_t index, range *box, range *core)
{
    int64_t margin = margin_at(axis, index), step = axis->alignment;
    int64_t size = round_up(2 * margin + ften_max(CHECKED_SAMPLES, 2 * step), step);
    if (axis->is_fixed || (!axis->may_grow && size > axis->size))
        size = axis->size;
    /* Between tiles that are one step apart, only half a step gives another. */
    if (size == axis->size && axis->stride == step && step % (2 * axis->grain) == 0)
        step /= 2;
    int64_t start = round_down(cut_before(axis, index) - size / 2 + step / 2, step);
    *box = range_from(axis, ften_min(start, start_to_reach(axis, axis->length, size)), size);
    /* Where there is no room for another tile, this still takes one answer from past the cut. */
    margin = ften_max(axis->halo, margin - axis->grain);
    *core = (range){ften_max(axis->start, box->start ? box->start + margin : 0),
                    ften_min(axis->end, box->end < axis->length ? box->end - margin : box->end)};
}

unsigned ften_tile_across_seams(const ften_tiling axes[3], ften_tile *tile)
{
    unsigned seams = 0;
    for (int a = 0; a < 3; a++) {
        const ften_tiling *axis = &axes[a];
        /* Slices do not overlap, and no tile can lie across two. */
        int64_t index = axis->size > axis->grain ? weakest_cut(axis) : -1;
        int64_t middle = axis->count / 2;
        range box = range_of(axis, middle);
        range core = {cut_before(axis, middle), cut_before(axis, middle + 1)};
        if (index >= 0)
            lay_across(axis, index, &box, &core);
        seams |= (unsigned)(index >= 0) << a;
        set_ranges(tile, a, box, core);
    }
    return ften_extent_is_empty(&tile->core) ? 0 : seams;
}

ften_extent ften_samples_read(const ften_tiling axes[3])
{
    ften_tile across;
    ften_tile_across_seams(axes, &across);
    ften_extent all = ften_extent_join(ften_tile_at(axes, 0).box, across.box);
    all = ften_extent_join(all, ften_tile_at(axes, ften_tile_count(axes) - 1).box);
    return ften_extent_meet(
        all, (ften_extent){{0, axes[0].length - 1, 0, axes[1].length - 1, 0, axes[2].length - 1}});
}
