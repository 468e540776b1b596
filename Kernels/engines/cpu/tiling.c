#include "engines/cpu/tiling.h"

#include "engines/cpu/kernel_source.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Of the reals of a line. One that is copied whole must stay in the first-level cache. */
    LINE_BYTES = 16384,
    COPIED_LINE_BYTES = 1024,
    REDUCED_LINE_BYTES = 4096,
    LONGEST_UNCUT_ROW_BYTES = 2560,
    SCRATCH_BYTES = 4 << 20, /* per thread; lines get shorter to fit */
    SHORTEST_GOOD_LINE = 32, /* samples; shorter rows are worth copying together */
    BAND_BYTES = 512 << 10,  /* the planes of a band stay in the second-level cache */
    SLAB_PLANES = 64,
    THINNEST_TILE = 8, /* across and through; thinner ones read too much twice */
    TILES_PER_THREAD = 16,
    TILES_FOR_ANY_THREADS = 128,
    TILE_COST = 1 << 21,
    FEWEST_TILE_SAMPLES = 2048,
    MOST_TILE_SAMPLES = 65536
};

/* Whether its samples follow each other, x fastest, `strides[0]` apart. */
static bool is_linear(const ften_column *column)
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

static bool is_row_over(const ften_column *column, const ften_extent *region)
{
    return !column->data ||
           (memcmp(&column->extent, region, sizeof *region) == 0 && is_linear(column));
}

static bool has_taps(const ften_pass *pass)
{
    for (int i = 0; i < pass->load_count; i++)
        for (int axis = 0; axis < 3; axis++)
            if (pass->loads[i].taps[axis].offset || pass->loads[i].taps[axis].inward)
                return true;
    return false;
}

static bool is_one_row(const ften_job *job)
{
    const ften_pass *pass = job->pass;
    bool is_row = ften_extent_contains(&job->owned, &job->region) &&
                  is_row_over(&job->skip, &job->region) && !has_taps(pass) &&
                  !ften_pass_gathers(pass);
    for (int i = 0; i < pass->load_count; i++)
        is_row &= pass->loads[i].kind == FTEN_LOAD_COLUMN;
    for (int i = 0; i < pass->column_count; i++)
        is_row &= is_row_over(&job->columns[i], &job->region);
    for (int i = 0; i < pass->store_count; i++)
        is_row &= is_row_over(&job->targets[i], &job->region);
    return is_row;
}

static const ften_column *over_row(const ften_column *columns, int count, ften_extent row,
                                   ften_arena *arena)
{
    ften_column *copies = FTEN_NEW(arena, ften_column, count);
    for (int i = 0; copies && i < count; i++) {
        copies[i] = columns[i];
        copies[i].extent = row;
    }
    return copies;
}

static bool straighten(ften_job *job, ften_arena *arena)
{
    ften_extent row = {{0, ften_sample_count(&job->region) - 1}};
    job->region = job->owned = job->grid.whole = job->skip.extent = row;
    job->columns = over_row(job->columns, job->pass->column_count, row, arena);
    job->targets = over_row(job->targets, job->pass->store_count, row, arena);
    return job->columns && job->targets;
}

static void move_to_front(int axes[3], int direction)
{
    for (; direction > 0; direction--) {
        int moved = axes[direction];
        axes[direction] = axes[direction - 1];
        axes[direction - 1] = moved;
    }
}

/* Rows run along x, unless a stencil's input is transposed or lines would be too short. */
static void choose_axes(const ften_job *job, int axes[3])
{
    const ften_extent *region = &job->region;
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = axis;
    const int64_t *strides = job->pass->column_count ? job->columns->strides : NULL;
    if (strides && has_taps(job->pass))
        for (int i = 1; i < 3; i++)
            if (strides[i] && llabs(strides[i]) < llabs(strides[axes[0]]))
                move_to_front(axes, i);
    const int order[3] = {axes[0], axes[1], axes[2]};
    int placed = 0;
    for (int is_flat = 0; is_flat < 2; is_flat++)
        for (int i = 0; i < 3; i++)
            if ((ften_length(region, order[i]) == 1) == is_flat)
                axes[placed++] = order[i];
    int64_t line = ften_length(region, axes[FTEN_ALONG]);
    if (!ften_pass_gathers(job->pass))
        line *= ften_length(region, axes[FTEN_ACROSS]);
    int longest = 1 + (ften_length(region, axes[2]) > ften_length(region, axes[1]));
    if (line < SHORTEST_GOOD_LINE && ften_length(region, axes[longest]) >= 2 * line)
        move_to_front(axes, longest);
}

bool ften_tiling_orient(ften_tiling *tiling, const ften_job *job, ften_arena *arena)
{
    *tiling = (ften_tiling){.job = *job, .kit = ften_kit_for(job->pass->real)};
    if (is_one_row(job) && !straighten(&tiling->job, arena))
        return false;
    choose_axes(&tiling->job, tiling->axes);
    for (int direction = 0; direction < 3; direction++)
        tiling->region[direction] =
            (ften_range){ften_first(&tiling->job.region, tiling->axes[direction]),
                         ften_last(&tiling->job.region, tiling->axes[direction])};
    return true;
}

ften_range ften_plain_range(const ften_tiling *tiling, const ften_input *input, int direction)
{
    int axis = tiling->axes[direction];
    ften_tap tap = input->taps[direction];
    const ften_extent *held = &input->tuples->columns->extent;
    const ften_extent *whole = &tiling->job.grid.whole;
    ften_range plain = {ften_first(held, axis) - tap.offset, ften_last(held, axis) - tap.offset};
    if (tap.inward) {
        plain.first = ften_max(plain.first, ften_first(whole, axis) + tap.inward);
        plain.last = ften_min(plain.last, ften_last(whole, axis) - tap.inward);
    }
    return plain;
}

int64_t ften_position_in(const ften_job *job, const ften_column *column, int axis, int64_t position)
{
    int64_t first = ften_first(&column->extent, axis);
    int64_t last = ften_last(&column->extent, axis);
    if (position >= first && position <= last)
        return position;
    position = ften_border_map(job->borders[axis], position, ften_first(&job->grid.whole, axis),
                               ften_last(&job->grid.whole, axis));
    return ften_clamp(position, first, last);
}

/* The length of each of the fewest equal parts that are no longer than `most`. */
static int64_t even_part(int64_t length, int64_t most)
{
    return ften_divide_up(length, ften_divide_up(length, ften_max(most, 1)));
}

static void cut_lines(ften_tiling *tiling, const int64_t lengths[3])
{
    const ften_pass *pass = tiling->job.pass;
    const ften_accesses *accesses = &tiling->accesses;
    int64_t real_bytes = tiling->kit->real_bytes;
    int64_t grain = tiling->grain =
        (accesses->is_compiled ? ften_kernel_grain(pass) : FTEN_ROW_GRAIN) / real_bytes;
    bool copies_lines = accesses->converts || (!accesses->is_compiled && has_taps(pass));
    int64_t wanted = ften_pass_reduces(pass) ? REDUCED_LINE_BYTES
                     : copies_lines          ? COPIED_LINE_BYTES
                                             : LINE_BYTES;
    wanted /= real_bytes;
    /* A load may bring the other components of its tuple along. */
    int64_t fitting = SCRATCH_BYTES / real_bytes / (3 * pass->load_count + pass->store_count);
    fitting = ften_max(fitting / grain, 1) * grain;
    bool is_one_row = lengths[FTEN_ACROSS] == 1 && lengths[FTEN_THROUGH] == 1;
    int64_t longest =
        ften_min(fitting, ften_max(wanted, is_one_row ? 0 : LONGEST_UNCUT_ROW_BYTES / real_bytes));
    int64_t length = lengths[FTEN_ALONG];
    tiling->row_length = ften_min(length, ften_round_up(even_part(length, longest), grain));
    tiling->line_rows = 1;
    if (!ften_pass_gathers(pass) && tiling->row_length == length &&
        (accesses->rows_run_on || length < SHORTEST_GOOD_LINE))
        tiling->line_rows = ften_clamp(ften_min(wanted, fitting) / length, 1, lengths[FTEN_ACROSS]);
    tiling->line_capacity = ften_round_up(tiling->row_length * tiling->line_rows, grain);

    tiling->plain_rows = tiling->region[FTEN_ACROSS];
    for (int i = 0; i < accesses->input_count; i++) {
        ften_range plain = ften_plain_range(tiling, &accesses->inputs[i], FTEN_ACROSS);
        tiling->plain_rows.first = ften_max(tiling->plain_rows.first, plain.first);
        tiling->plain_rows.last = ften_min(tiling->plain_rows.last, plain.last);
    }
}

/* Tiles as thick as the cache allows, but enough of them. */
static void cut_slabs(ften_tiling *tiling, const int64_t lengths[3], int threads)
{
    const ften_pass *pass = tiling->job.pass;
    int64_t wanted = ften_pass_reduces(pass) ? TILES_FOR_ANY_THREADS
                     : threads > 1           ? (int64_t)TILES_PER_THREAD * threads
                                             : 1;
    int64_t sample_bytes =
        tiling->accesses.kept_bytes + (int64_t)pass->store_count * tiling->kit->real_bytes;
    int64_t thinnest[3] = {0, ften_max(THINNEST_TILE, 2 * tiling->line_rows), THINNEST_TILE};
    int64_t most[3] = {
        tiling->row_length,
        ften_max(BAND_BYTES / sample_bytes / tiling->row_length, thinnest[FTEN_ACROSS]),
        SLAB_PLANES};
    for (;;) {
        int64_t count = 1;
        for (int direction = 0; direction < 3; direction++)
            count *= ften_divide_up(lengths[direction], most[direction]);
        int thicker =
            most[FTEN_ACROSS] / thinnest[FTEN_ACROSS] > most[FTEN_THROUGH] / thinnest[FTEN_THROUGH]
                ? FTEN_ACROSS
                : FTEN_THROUGH;
        if (count >= wanted || most[thicker] / 2 < thinnest[thicker])
            break;
        most[thicker] /= 2;
    }
    tiling->tile_lengths[FTEN_ALONG] = tiling->row_length;
    for (int direction = FTEN_ACROSS; direction <= FTEN_THROUGH; direction++)
        tiling->tile_lengths[direction] = even_part(lengths[direction], most[direction]);
}

/* Tiles of about equal cost, in consecutive memory. */
static void cut_runs(ften_tiling *tiling, const int64_t lengths[3])
{
    int64_t *tile = tiling->tile_lengths;
    int64_t samples =
        ften_clamp(TILE_COST / tiling->job.pass->cost, FEWEST_TILE_SAMPLES, MOST_TILE_SAMPLES);
    tile[FTEN_ALONG] = ften_min(lengths[FTEN_ALONG], ften_round_up(samples, tiling->row_length));
    int64_t rows = ften_round_up(ften_divide_up(samples, tile[FTEN_ALONG]), tiling->line_rows);
    tile[FTEN_ACROSS] = ften_min(lengths[FTEN_ACROSS], rows);
    tile[FTEN_THROUGH] = even_part(lengths[FTEN_THROUGH], rows / tile[FTEN_ACROSS]);
}

void ften_tiling_cut(ften_tiling *tiling, int threads)
{
    int64_t lengths[3];
    for (int direction = 0; direction < 3; direction++)
        lengths[direction] = ften_length(&tiling->job.region, tiling->axes[direction]);
    cut_lines(tiling, lengths);
    if (tiling->accesses.kept_bytes)
        cut_slabs(tiling, lengths, threads);
    else
        cut_runs(tiling, lengths);
    tiling->tile_count = 1;
    for (int direction = 0; direction < 3; direction++) {
        tiling->tile_counts[direction] =
            ften_divide_up(lengths[direction], tiling->tile_lengths[direction]);
        tiling->tile_count *= tiling->tile_counts[direction];
    }
}

void ften_tile_bounds(const ften_tiling *tiling, int64_t tile, ften_range bounds[3])
{
    for (int direction = 0; direction < 3; direction++) {
        ften_range region = tiling->region[direction];
        int64_t length = tiling->tile_lengths[direction];
        int64_t first = region.first + tile % tiling->tile_counts[direction] * length;
        bounds[direction] = (ften_range){first, first + ften_min(length - 1, region.last - first)};
        tile /= tiling->tile_counts[direction];
    }
}
