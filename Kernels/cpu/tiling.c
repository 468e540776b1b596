#include "cpu/tiling.h"

#include "cpu/row_memory.h"

#include <string.h>

enum {
    LONGEST_ROW_BYTES = 2560,
    LINE_ROW_BYTES = 1024,
    SHORTEST_GOOD_ROW = 16,
    BAND_ROWS = 16, /* a band of three planes stays in the second-level cache */
    SLAB_PLANES = 32,
    SCRATCH_BYTES = 4 << 20, /* per thread; rows get shorter to fit */
    TILE_COST = 1 << 21,
    FEWEST_TILE_SAMPLES = 2048,
    MOST_TILE_SAMPLES = 65536
};

bool ften_column_is_linear(const ften_column *column)
{
    int64_t expected = column->strides[0];
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = ften_length(&column->extent, axis);
        if (length > 1 && column->strides[axis] != expected)
            return false;
        expected *= length;
    }
    return true;
}

static bool is_line_over(const ften_column *column, const ften_extent *region)
{
    return !column->data ||
           (memcmp(&column->extent, region, sizeof *region) == 0 && ften_column_is_linear(column));
}

static bool is_one_line(const ften_job *job)
{
    const ften_pass *pass = job->pass;
    bool is_line =
        ften_extent_contains(&job->owned, &job->region) && is_line_over(&job->skip, &job->region);
    for (int i = 0; i < pass->load_count; i++) {
        is_line &= pass->loads[i].kind == FTEN_LOAD_COLUMN;
        for (int axis = 0; axis < 3; axis++)
            is_line &= !pass->loads[i].taps[axis].offset && !pass->loads[i].taps[axis].inward;
    }
    for (int i = 0; i < pass->instruction_count; i++)
        is_line &= pass->instructions[i].kind != FTEN_DO_GATHER;
    for (int i = 0; i < pass->column_count; i++)
        is_line &= is_line_over(&job->columns[i], &job->region);
    for (int i = 0; i < pass->store_count; i++)
        is_line &= is_line_over(&job->targets[i], &job->region);
    return is_line;
}

static const ften_column *over_line(const ften_column *columns, int count, ften_extent line,
                                    ften_arena *arena)
{
    ften_column *copies = FTEN_NEW(arena, ften_column, count);
    for (int i = 0; copies && i < count; i++) {
        copies[i] = columns[i];
        copies[i].extent = line;
    }
    return copies;
}

static bool straighten(ften_job *job, ften_arena *arena)
{
    ften_extent line = {{0, ften_sample_count(&job->region) - 1}};
    job->region = job->owned = job->grid.whole = job->skip.extent = line;
    job->columns = over_line(job->columns, job->pass->column_count, line, arena);
    job->targets = over_line(job->targets, job->pass->store_count, line, arena);
    return job->columns && job->targets;
}

/* Rows run along x unless it is too short to fill vectors and another axis is much longer. */
static void choose_axes(const ften_extent *region, int axes[3])
{
    int along = 0;
    for (int axis = 1; axis < 3; axis++)
        if (ften_length(region, along) < SHORTEST_GOOD_ROW &&
            ften_length(region, axis) >= 2 * ften_length(region, along))
            along = axis;
    axes[FTEN_ALONG] = along;
    axes[FTEN_ACROSS] = along == 0 ? 1 : 0;
    axes[FTEN_THROUGH] = along == 2 ? 1 : 2;
}

void ften_strip_ring(const ften_tiling *tiling, const ften_strip *strip, int ring[2])
{
    ring[0] = strip->high[FTEN_ACROSS] - strip->low[FTEN_ACROSS] + 1;
    ring[1] = strip->high[FTEN_THROUGH] - strip->low[FTEN_THROUGH] + 1;
    /* A row that the next plane reads again must outlast the whole band. */
    if (ring[1] > 1)
        ring[0] += (int)tiling->tile_lengths[FTEN_ACROSS] - 1;
}

/* The length of each of the fewest equal parts that are no longer than `most`. */
static int64_t even_part(int64_t length, int64_t most)
{
    return ften_divide_up(length, ften_divide_up(length, ften_max(most, 1)));
}

static void choose_row_length(ften_tiling *tiling, int64_t length, int64_t longest_bytes)
{
    int64_t rows = 1 + tiling->job.pass->store_count;
    for (int i = 0; i < tiling->strips.strip_count; i++) {
        int ring[2];
        ften_strip_ring(tiling, &tiling->strips.strips[i], ring);
        rows += (int64_t)ring[0] * ring[1] * tiling->strips.strips[i].column_count;
    }
    int64_t grain = FTEN_ROW_GRAIN / tiling->kit->real_bytes;
    int64_t grains =
        ften_clamp(SCRATCH_BYTES / rows, FTEN_ROW_GRAIN, longest_bytes) / FTEN_ROW_GRAIN;
    tiling->row_length = ften_round_up(even_part(length, grains * grain), grain);
    tiling->row_bytes = tiling->row_length * tiling->kit->real_bytes;
}

static void cut(ften_tiling *tiling)
{
    int64_t lengths[3];
    for (int way = 0; way < 3; way++)
        lengths[way] = ften_length(&tiling->job.region, tiling->axes[way]);
    bool reuses_planes = false;
    for (int i = 0; i < tiling->strips.strip_count; i++) {
        const ften_strip *strip = &tiling->strips.strips[i];
        reuses_planes |= strip->high[FTEN_THROUGH] > strip->low[FTEN_THROUGH];
    }
    int64_t samples =
        ften_clamp(TILE_COST / tiling->job.pass->cost, FEWEST_TILE_SAMPLES, MOST_TILE_SAMPLES);
    int64_t *tile = tiling->tile_lengths;
    bool is_line = lengths[FTEN_ACROSS] == 1 && lengths[FTEN_THROUGH] == 1;

    tile[FTEN_ACROSS] = even_part(lengths[FTEN_ACROSS], BAND_ROWS);
    choose_row_length(tiling, lengths[FTEN_ALONG], is_line ? LINE_ROW_BYTES : LONGEST_ROW_BYTES);
    int64_t rows = ften_divide_up(samples, tiling->row_length);
    tile[FTEN_ALONG] = tiling->row_length * (is_line ? rows : 1);
    if (!reuses_planes)
        tile[FTEN_ACROSS] = even_part(lengths[FTEN_ACROSS], rows);
    tile[FTEN_THROUGH] =
        even_part(lengths[FTEN_THROUGH], reuses_planes ? SLAB_PLANES : rows / tile[FTEN_ACROSS]);

    tiling->tile_count = 1;
    for (int way = 0; way < 3; way++) {
        tiling->tile_counts[way] = ften_divide_up(lengths[way], tile[way]);
        tiling->tile_count *= tiling->tile_counts[way];
    }
}

bool ften_tiling_init(ften_tiling *tiling, const ften_job *job, ften_arena *arena)
{
    *tiling = (ften_tiling){.job = *job, .kit = ften_kit_for(job->pass->real)};
    if (is_one_line(job) && !straighten(&tiling->job, arena))
        return false;
    choose_axes(&tiling->job.region, tiling->axes);
    if (!ften_strips_arrange(&tiling->strips, job->pass, tiling->axes, arena))
        return false;
    cut(tiling);
    return true;
}

void ften_tile_bounds(const ften_tiling *tiling, int64_t tile, int64_t first[3], int64_t last[3])
{
    for (int way = 0; way < 3; way++) {
        int axis = tiling->axes[way];
        int64_t length = tiling->tile_lengths[way];
        first[way] =
            ften_first(&tiling->job.region, axis) + tile % tiling->tile_counts[way] * length;
        last[way] = ften_min(first[way] + length - 1, ften_last(&tiling->job.region, axis));
        tile /= tiling->tile_counts[way];
    }
}
