/* The median of a box, by networks of comparisons for many samples at once. The box's rows are
 * sorted against each other first, which all windows along x share; each then merges its own. */
#include "engines/filters/network.h"
#include "engines/filters/rows.h"

#include "support/error.h"

#include <math.h>

enum {
    GROUP = 8, /* vectors of results that go through the network together */
    GROUP_WIDTH = GROUP * FT_LANES,
    TILE_WIDTH = 512
};

typedef struct median {
    const ften_filter_plan *plan;
    ften_network sort;   /* of the rows; empty where windows have invalid samples to balance */
    ften_network select; /* within a window */
    int64_t window;      /* along x */
    int64_t row_count;   /* of the box */
    int64_t pitch;
} median;

typedef real group[GROUP];

/* Items are groups of vectors, `pitch` reals apart. */
FT_INLINE void run_network(const ften_network *network, scalar *items, int64_t pitch,
                           const int vectors)
{
    uint16_t(*const end)[2] = network->pairs + network->count;
    for (uint16_t(*pair)[2] = network->pairs; pair < end; pair++) {
        real *low = (real *)(items + (*pair)[0] * pitch);
        real *high = (real *)(items + (*pair)[1] * pitch);
        for (int v = 0; v < vectors; v++) {
            real a = low[v];
            real b = high[v];
            low[v] = lesser(a, b);
            high[v] = greater(b, a);
        }
    }
}

/* Invalid samples become +inf and -inf in turn, which leaves the median of the valid ones in the
 * middle: the upper one, if their number is even. Returns where there is a valid one. */
static lane_bits balance_invalid(const median *self, const scalar *validity, group *box, int64_t v)
{
    real filler = ft_splat(INFINITY);
    lane_bits has_valid = {0};
    for (int64_t i = 0; i < self->window; i++)
        for (int64_t r = 0; r < self->row_count; r++, box++) {
            lane_bits is_valid = AT(validity + r * self->pitch + i + v * FT_LANES) != 0;
            (*box)[v] = ft_select(is_valid, (*box)[v], filler);
            filler = ft_select(is_valid, filler, -filler);
            has_valid |= is_valid;
        }
    return has_valid;
}

/* `line` is NaN where any row is, and receives the results. */
static void select_medians(const median *self, const scalar *rows, const scalar *validity,
                           group *box, scalar *line)
{
    const int64_t window = self->window;
    const int64_t row_count = self->row_count;
    const int64_t pitch = self->pitch;
    for (int64_t i = 0; i < window; i++)
        for (int64_t r = 0; r < row_count; r++)
            for (int64_t v = 0; v < GROUP; v++)
                box[i * row_count + r][v] = AT(rows + r * pitch + i + v * FT_LANES);
    lane_bits has_valid[GROUP];
    for (int64_t v = 0; v < GROUP; v++)
        has_valid[v] = validity ? balance_invalid(self, validity, box, v) : ~(lane_bits){0};
    run_network(&self->select, (scalar *)box, GROUP_WIDTH, GROUP);
    for (int64_t v = 0; v < GROUP; v++) {
        real result = ft_select(has_valid[v], box[self->select.middle][v], ft_splat(0));
        for (int64_t i = 0; i < window; i++)
            result -= AT(line + i + v * FT_LANES);
        AT(line + v * FT_LANES) = result;
    }
}

/* Comparisons lose a NaN, so `line` notes it: NaN where a row has one, else 0. */
static void sort_rows(const median *self, scalar *rows, scalar *line, int64_t count)
{
    for (int64_t i = 0; i < count; i += FT_LANES) {
        lane_bits has_nan = {0};
        for (int64_t r = 0; r < self->row_count; r++)
            has_nan |= is_nan(AT(rows + r * self->pitch + i));
        AT(line + i) = ft_select(has_nan, ft_splat(NAN), ft_splat(0));
    }
    int64_t done = 0;
    for (; done + GROUP_WIDTH <= count; done += GROUP_WIDTH)
        run_network(&self->sort, rows + done, self->pitch, GROUP);
    for (; done < count; done += FT_LANES)
        run_network(&self->sort, rows + done, self->pitch, 1);
}

static void filter_row(const void *context, int64_t index, void *scratch)
{
    const median *self = context;
    const ften_filter_plan *plan = self->plan;
    const int *radii = plan->job.filter.radii;
    const int64_t across = (plan->lengths[0] - 1) / TILE_WIDTH + 1;
    const int64_t x = index % across * TILE_WIDTH;
    const int64_t y = index / across % plan->lengths[1];
    const int64_t z = index / across / plan->lengths[1];
    const int64_t width = ften_min(TILE_WIDTH, plan->lengths[0] - x);
    const int64_t count = width + self->window - 1;
    group *box = scratch;
    scalar *line = (scalar *)(box + self->window * self->row_count);
    scalar *rows = line + self->pitch;
    scalar *validity = plan->job.invalid.data ? rows + self->row_count * self->pitch : NULL;
    for (int64_t r = 0; r < self->row_count; r++) {
        int64_t j = ften_filter_source(plan, 1, y - radii[1] + r % (2 * radii[1] + 1));
        int64_t k = ften_filter_source(plan, 2, z - radii[2] + r / (2 * radii[1] + 1));
        load_row(plan, VALUES, x - radii[0], count, j, k, rows + r * self->pitch);
        if (validity)
            load_row(plan, VALIDITY, x - radii[0], count, j, k, validity + r * self->pitch);
    }
    sort_rows(self, rows, line, count);
    for (int64_t i = 0; i < width; i += GROUP_WIDTH)
        select_medians(self, rows + i, validity ? validity + i : NULL, box, line + i);
    copy(place_in(plan, &plan->job.target, x, y, z), plan->job.target.strides[0], line, 1, width);
}

ften_filter_runner FT_SWEEP_NAME(median);

ften_status FT_SWEEP_NAME(median)(ften_filter_plan *plan, ften_error *error)
{
    const int *radii = plan->job.filter.radii;
    const int64_t *lengths = plan->lengths;
    median self = {.plan = plan,
                   .window = 2 * radii[0] + 1,
                   .row_count = (int64_t)(2 * radii[1] + 1) * (2 * radii[2] + 1)};
    self.pitch =
        round_up(ften_min(lengths[0], TILE_WIDTH), GROUP_WIDTH) + round_up(self.window, FT_LANES);
    int64_t box_size = self.window * self.row_count;
    /* Which of 0 and -0 is chosen depends on the networks, so all pieces choose them alike. */
    int run = plan->job.has_invalid ? 1 : (int)self.row_count;
    if (!ften_network_merge(&self.sort, run, 1, &plan->arena) ||
        !ften_network_median(&self.select, (int)box_size / run, run, &plan->arena))
        return ften_fail_memory(error);
    int64_t reals = box_size * GROUP_WIDTH + (2 * self.row_count + 1) * self.pitch;
    return ften_filter_sweep(plan, ((lengths[0] - 1) / TILE_WIDTH + 1) * lengths[1] * lengths[2],
                             reals * FT_REAL_BYTES, filter_row, &self, error);
}
