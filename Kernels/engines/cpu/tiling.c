#include "engines/cpu/tiling.h"

#include "engines/cpu/row_memory.h"

#include <string.h>

enum {
    LONGEST_ROW_BYTES = 2560,
    /* Along one line, short rows keep memory and arithmetic busy together. */
    LINE_BYTES_PER_TURN = 4096,
    SHORTEST_LINE_ROW_BYTES = 512,
    COST_OF_A_BUSY_PASS = 64,
    SHORTEST_GOOD_ROW = 16,
    BAND_BYTES = 400 << 10, /* the planes of a band stay in the second-level cache */
    MOST_BAND_ROWS = 64,
    SLAB_PLANES = 32,
    THINNEST_TILE = 8, /* across and through; thinner ones read too much twice */
    TILES_PER_THREAD = 4,
    TILES_FOR_ANY_THREADS = 128,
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

ften_ring_size ften_ring_size_of(const ften_tiling *tiling, const ften_strip *strip)
{
    int across = strip->high[FTEN_ACROSS] - strip->low[FTEN_ACROSS];
    int through = strip->high[FTEN_THROUGH] - strip->low[FTEN_THROUGH];
    int plane_slots = through ? (int)tiling->tile_lengths[FTEN_ACROSS] + across : 0;
    return (ften_ring_size){through * plane_slots + across + 1, plane_slots};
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
        const ften_strip *strip = &tiling->strips.strips[i];
        rows += (int64_t)ften_ring_size_of(tiling, strip).slots * strip->column_count;
    }
    int64_t grain = FTEN_ROW_GRAIN / tiling->kit->real_bytes;
    int64_t grains =
        ften_clamp(SCRATCH_BYTES / rows, FTEN_ROW_GRAIN, longest_bytes) / FTEN_ROW_GRAIN;
    tiling->row_length = ften_round_up(even_part(length, grains * grain), grain);
    tiling->row_bytes = tiling->row_length * tiling->kit->real_bytes;
}

static int64_t line_row_bytes(const ften_pass *pass)
{
    int64_t bytes = LINE_BYTES_PER_TURN / (pass->column_count + pass->store_count);
    return ften_max(bytes, SHORTEST_LINE_ROW_BYTES * (pass->cost > COST_OF_A_BUSY_PASS ? 2 : 1));
}

/* How many rows must stay in cache for each row of a band; 0 if no plane is read twice. */
static int64_t rows_kept(const ften_strips *strips)
{
    int64_t rows = 0;
    for (const ften_strip *strip = strips->strips; strip < strips->strips + strips->strip_count;
         strip++)
        rows +=
            (int64_t)(strip->high[FTEN_THROUGH] - strip->low[FTEN_THROUGH]) * strip->column_count;
    return rows;
}

/* Tiles as thick as the cache allows, but enough of them. */
static void cut_slabs(ften_tiling *tiling, const int64_t lengths[3], int64_t kept, int64_t wanted)
{
    int64_t *tile = tiling->tile_lengths;
    int64_t row_bytes = ften_min(lengths[FTEN_ALONG] * tiling->kit->real_bytes, LONGEST_ROW_BYTES);
    int64_t most[3] = {LONGEST_ROW_BYTES / tiling->kit->real_bytes,
                       ften_clamp(BAND_BYTES / ((kept + tiling->job.pass->store_count) * row_bytes),
                                  THINNEST_TILE, MOST_BAND_ROWS),
                       SLAB_PLANES};
    for (;;) {
        int64_t count = 1;
        for (int way = 0; way < 3; way++)
            count *= ften_divide_up(lengths[way], most[way]);
        int thicker = most[FTEN_ACROSS] > most[FTEN_THROUGH] ? FTEN_ACROSS : FTEN_THROUGH;
        if (count >= wanted || most[thicker] / 2 < THINNEST_TILE)
            break;
        most[thicker] /= 2;
    }
    for (int way = FTEN_ACROSS; way <= FTEN_THROUGH; way++)
        tile[way] = even_part(lengths[way], most[way]);
    choose_row_length(tiling, lengths[FTEN_ALONG], LONGEST_ROW_BYTES);
    tile[FTEN_ALONG] = tiling->row_length;
}

/* Tiles of about equal cost, as near to consecutive memory as rows allow. */
static void cut_runs(ften_tiling *tiling, const int64_t lengths[3])
{
    const ften_pass *pass = tiling->job.pass;
    int64_t *tile = tiling->tile_lengths;
    bool is_line = lengths[FTEN_ACROSS] == 1 && lengths[FTEN_THROUGH] == 1;
    choose_row_length(tiling, lengths[FTEN_ALONG],
                      is_line ? line_row_bytes(pass) : LONGEST_ROW_BYTES);
    int64_t samples = ften_clamp(TILE_COST / pass->cost, FEWEST_TILE_SAMPLES, MOST_TILE_SAMPLES);
    int64_t rows = ften_divide_up(samples, tiling->row_length);
    tile[FTEN_ALONG] = tiling->row_length * (is_line ? rows : 1);
    tile[FTEN_ACROSS] = even_part(lengths[FTEN_ACROSS], rows);
    tile[FTEN_THROUGH] = even_part(lengths[FTEN_THROUGH], rows / tile[FTEN_ACROSS]);
}

static void cut(ften_tiling *tiling, int threads)
{
    int64_t lengths[3];
    for (int way = 0; way < 3; way++)
        lengths[way] = ften_length(&tiling->job.region, tiling->axes[way]);
    int64_t kept = rows_kept(&tiling->strips);
    int64_t wanted = ften_pass_reduces(tiling->job.pass) ? TILES_FOR_ANY_THREADS
                                                         : (int64_t)TILES_PER_THREAD * threads;
    if (kept)
        cut_slabs(tiling, lengths, kept, wanted);
    else
        cut_runs(tiling, lengths);

    tiling->tile_count = 1;
    for (int way = 0; way < 3; way++) {
        tiling->tile_counts[way] = ften_divide_up(lengths[way], tiling->tile_lengths[way]);
        tiling->tile_count *= tiling->tile_counts[way];
    }
}

bool ften_tiling_init(ften_tiling *tiling, const ften_job *job, int threads, ften_arena *arena)
{
    *tiling = (ften_tiling){.job = *job, .kit = ften_kit_for(job->pass->real)};
    if (is_one_line(job) && !straighten(&tiling->job, arena))
        return false;
    choose_axes(&tiling->job.region, tiling->axes);
    if (!ften_strips_arrange(&tiling->strips, job->pass, tiling->axes, arena))
        return false;
    cut(tiling, threads);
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
