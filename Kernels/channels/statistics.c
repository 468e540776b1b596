/* On the CPU the channels go straight to the engines' tallies: that needs no compiler, and keeps
 * pace with memory from the first call on. */
#include "channels/statistics.h"

#include "channels/stack.h"
#include "engines/cpu/kit.h"
#include "engines/tally.h"
#include "mesh/box.h"
#include "support/error.h"
#include "tensor/layout.h"
#include "tensor/walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPREAD,
    EXTREMES,
    TALLIES
};

typedef struct description {
    ften_partial partials[TALLIES];
} description;

/* A lane's destination is never written: it is the mask, if there is one. */
typedef struct measuring {
    ften_walk walk;
    uint8_t skip_bits;
    description *parts; /* for each part, one per channel */
} measuring;

static description description_of(const ften_statistics *statistics)
{
    return (description){{[SPREAD] = {{[FTEN_TALLY_COUNT] = statistics->count,
                                       [FTEN_TALLY_PIVOT] = statistics->mean,
                                       [FTEN_TALLY_SQUARES] = statistics->squares}},
                          [EXTREMES] = {{[FTEN_TALLY_COUNT] = statistics->count,
                                         [FTEN_TALLY_MIN] = statistics->min,
                                         [FTEN_TALLY_MAX] = statistics->max}}}};
}

static void add_description(ften_statistics *statistics, const description *more)
{
    description total = description_of(statistics);
    ften_partials_merge(total.partials, more->partials, TALLIES);
    const double *spread = total.partials[SPREAD].state;
    const double *extremes = total.partials[EXTREMES].state;
    double scale = ften_tally_scale(spread[FTEN_TALLY_RANGE]);
    *statistics = (ften_statistics){spread[FTEN_TALLY_COUNT],
                                    spread[FTEN_TALLY_PIVOT] + spread[FTEN_TALLY_MEAN],
                                    spread[FTEN_TALLY_SQUARES] / scale / scale,
                                    extremes[FTEN_TALLY_MIN], extremes[FTEN_TALLY_MAX]};
}

void ften_statistics_merge(ften_statistics *totals, const ften_statistics *partials, int count)
{
    for (int channel = 0; channel < count; channel++) {
        description more = description_of(&partials[channel]);
        add_description(&totals[channel], &more);
    }
}

/* What must not count becomes NaN, which tallies skip. */
static void add_block(const measuring *job, int lane, const ften_lane_block *block,
                      ften_planes *planes, description *total)
{
    const ften_walk *walk = &job->walk;
    ften_dtype dtype = walk->lanes[lane].source.dtype;
    ften_dtype real = dtype == FTEN_FLOAT32 ? FTEN_FLOAT32 : FTEN_FLOAT64;
    const ften_kit *kit = ften_kit_for(real);
    const void *values = ften_walk_read(walk, lane, block, planes);
    int grain = FTEN_ROW_GRAIN / kit->real_bytes;
    int padding = -block->length & (grain - 1);
    _Alignas(64) char reals[FTEN_WALK_BLOCK * sizeof(double)];
    if (dtype != real || padding || job->skip_bits) {
        (void)ften_to_reals(values, dtype, reals, real, block->length);
        kit->rows->fill(reals + (size_t)block->length * kit->real_bytes, padding, NAN);
        values = reals;
    }
    const ften_view *mask = &walk->lanes->destination;
    if (job->skip_bits)
        kit->rows->blank(reals, block->length,
                         (const uint8_t *)ften_view_address(mask, block->corner),
                         mask->shape.strides[mask->shape.rank - 1], job->skip_bits);
    description more;
    kit->describe(values, block->length + padding, ften_walk_ahead(walk, lane, block),
                  more.partials);
    ften_partials_merge(total->partials, more.partials, TALLIES);
}

static void measure_part(void *context, int part, int64_t *at, int64_t count)
{
    const measuring *job = context;
    const ften_walk *walk = &job->walk;
    description *totals = job->parts + (size_t)part * (size_t)walk->count;
    ften_planes planes;
    for (; count > 0; count--, ften_shape_next(&walk->blocks, at)) {
        ften_lane_block block = ften_walk_block(walk, at);
        for (int lane = 0; lane < walk->count; lane++)
            add_block(job, lane, &block, &planes, &totals[lane]);
    }
}

static void merge_parts(const description *parts, int part_count, int count,
                        ften_statistics *statistics)
{
    for (int channel = 0; channel < count; channel++) {
        description total = {0};
        for (int part = 0; part < part_count; part++)
            ften_partials_merge(total.partials,
                                parts[(size_t)part * (size_t)count + (size_t)channel].partials,
                                TALLIES);
        add_description(&statistics[channel], &total);
    }
}

static ften_status measure_on_cpu(ften_lane *lanes, int count, uint8_t skip_bits,
                                  ften_statistics *statistics, const ften_run_options *options,
                                  ften_report *report, ften_error *error)
{
    measuring job = {.skip_bits = skip_bits};
    ften_lanes_simplify(lanes, count);
    FTEN_TRY(ften_walk_create(lanes, count, &job.walk, error));
    int parts = ften_walk_part_count(&job.walk);
    job.parts = calloc((size_t)parts * (size_t)count, sizeof *job.parts);
    ften_status status = job.parts
                             ? ften_walk_run(&job.walk, measure_part, &job, options, report, error)
                             : ften_fail_memory(error);
    if (status == FTEN_OK)
        merge_parts(job.parts, parts, count, statistics);
    free(job.parts);
    ften_walk_release(&job.walk);
    return status;
}

static ften_status crop_to_owned(const ften_sample_filter *filter, ften_view *view,
                                 ften_error *error)
{
    const int64_t *owned = filter->owned_extent ? filter->owned_extent->bounds : NULL;
    for (int bound = 0; owned && bound < 6; bound += 2) {
        int64_t length = ften_range_length(owned[bound], owned[bound + 1]);
        int64_t first = 0;
        if ((length &&
             __builtin_sub_overflow(owned[bound], filter->extent.bounds[bound], &first)) ||
            ften_view_slice(view, 2 - bound / 2, first, length, view, NULL) != FTEN_OK)
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the owned extent reaches outside the extent of the channels");
        if (!length)
            break;
    }
    return FTEN_OK;
}

static ften_status make_lanes(const ften_view *channels, int count,
                              const ften_sample_filter *filter, ften_lane *lanes, ften_error *error)
{
    ften_shape samples;
    FTEN_TRY(ften_view_check(channels, error));
    if (filter->owned_extent)
        FTEN_TRY(ften_extent_shape(&filter->extent, &samples, error));
    else
        samples = ften_shape_contiguous(ften_channels_shape(channels, count, &channels->shape));
    ften_view mask = {(void *)filter->skip, FTEN_UINT8, {FTEN_CPU, 0}, samples};
    if (filter->skip)
        FTEN_TRY(crop_to_owned(filter, &mask, error));
    for (int index = 0; index < count; index++) {
        ften_view *channel = &lanes[index].source;
        FTEN_TRY(ften_channel_spread(channels, index, &samples, channel, error));
        if (ften_dtype_is_complex(channel->dtype))
            return ften_fail(error, FTEN_BAD_TYPE, "channel %d is complex: measure its parts",
                             index);
        if (!ften_device_equal(channel->device, channels->device))
            return ften_fail(error, FTEN_BAD_ARGUMENT, "the channels lie on different devices");
        FTEN_TRY(crop_to_owned(filter, channel, error));
        lanes[index].destination = filter->skip ? mask : *channel;
    }
    return FTEN_OK;
}

ften_status ften_statistics_add(const ften_view *channels, int count,
                                const ften_sample_filter *filter, ften_statistics *statistics,
                                const ften_run_options *options, ften_report *report,
                                ften_error *error)
{
    if (count < 1)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "there are no channels");
    ften_device device;
    FTEN_TRY(ften_choose_device(options, channels->device, &device, error));
    const ften_sample_filter everything = {0};
    const ften_run_options defaults = {0};
    ften_report unread = {0};
    filter = filter ? filter : &everything;
    options = options ? options : &defaults;
    report = report ? report : &unread;

    ften_lane *lanes = calloc((size_t)count, sizeof *lanes);
    ften_status status =
        lanes ? make_lanes(channels, count, filter, lanes, error) : ften_fail_memory(error);
    if (status == FTEN_OK && ften_shape_size(&lanes->source.shape) > 0) {
        if (device.kind == FTEN_CPU && channels->device.kind == FTEN_CPU)
            status = measure_on_cpu(lanes, count, filter->skip ? filter->skip_bits : 0, statistics,
                                    options, report, error);
        else
            status = ften_statistics_by_program(channels, count, filter, statistics, options,
                                                report, error);
    }
    free(lanes);
    return status;
}
