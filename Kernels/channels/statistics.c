/* On the CPU the statistics have a loop of their own: it needs no compiler, and keeps pace with
 * memory from the first call on. */
#include "channels/statistics.h"

#include "channels/stack.h"
#include "mesh/box.h"
#include "support/error.h"
#include "tensor/layout.h"
#include "tensor/walk.h"

#include <math.h>
#include <stdlib.h>

/* The mean is counted from one of the samples, so that merging blocks keeps its digits. */
typedef struct running {
    ften_statistics statistics;
    double pivot;
} running;

/* A lane's destination is never written: it is the mask, if there is one. */
typedef struct measuring {
    ften_walk walk;
    uint8_t skip_bits;
    running *parts; /* for each part, one per channel */
} measuring;

void ften_statistics_merge(ften_statistics *totals, const ften_statistics *partials, int count)
{
    for (int channel = 0; channel < count; channel++) {
        ften_statistics *total = &totals[channel];
        const ften_statistics *more = &partials[channel];
        if (total->count == 0) {
            *total = *more;
        } else if (more->count > 0) {
            double step = more->mean - total->mean;
            double share = more->count / (total->count + more->count);
            total->squares += more->squares + step * step * total->count * share;
            total->mean += step * share;
            total->count += more->count;
            total->min = more->min < total->min ? more->min : total->min;
            total->max = more->max > total->max ? more->max : total->max;
        }
    }
}

static void add_sums(running *total, ften_sums sums, double pivot, int count)
{
    if (total->statistics.count == 0)
        total->pivot = pivot;
    double mean = sums.sum / count;
    ften_statistics block = {count, (pivot - total->pivot) + mean, sums.squares - sums.sum * mean,
                             sums.min, sums.max};
    ften_statistics_merge(&total->statistics, &block, 1);
}

/* `keep` is null, or says which samples count. */
static void add_block(const ften_loops *loops, ften_dtype dtype, const void *values,
                      const bool *keep, int count, uintptr_t ahead, running *total)
{
    _Alignas(64) double reals[FTEN_WALK_BLOCK];
    if (dtype != FTEN_FLOAT32 && dtype != FTEN_FLOAT64) {
        ften_to_reals(values, dtype, reals, FTEN_FLOAT64, count);
        values = reals;
        ahead = (uintptr_t)reals;
    }
    bool is_double = dtype != FTEN_FLOAT32;
    if (!keep) {
        double pivot = is_double ? *(const double *)values : *(const float *)values;
        ften_sums sums = loops->sum[is_double](values, count, pivot, ahead);
        if (!isnan(sums.sum)) {
            add_sums(total, sums, pivot, count);
            return;
        }
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        double value = is_double ? ((const double *)values)[i] : ((const float *)values)[i];
        reals[kept] = value;
        kept += !isnan(value) && (!keep || keep[i]);
    }
    if (kept)
        add_sums(total, loops->sum[true](reals, kept, reals[0], ahead), reals[0], kept);
}

/* False if every sample of the block counts. */
static bool read_mask(const measuring *job, const ften_lane_block *block, bool *keep)
{
    if (!job->skip_bits)
        return false;
    const ften_view *mask = &job->walk.lanes->destination;
    const uint8_t *bytes = (const uint8_t *)ften_view_address(mask, block->corner);
    int64_t stride = mask->shape.strides[mask->shape.rank - 1];
    const uint8_t bits = job->skip_bits;
    const int length = block->length;
    uint8_t seen = 0;
    for (int i = 0; i < length; i++) {
        keep[i] = !(bytes[i * stride] & bits);
        seen |= bytes[i * stride];
    }
    return seen & bits;
}

static void measure_part(void *context, int part, int64_t *at, int64_t count)
{
    const measuring *job = context;
    const ften_walk *walk = &job->walk;
    running *totals = job->parts + (size_t)part * (size_t)walk->count;
    ften_planes planes;
    bool keep[FTEN_WALK_BLOCK];
    for (; count > 0; count--, ften_shape_next(&walk->blocks, at)) {
        ften_lane_block block = ften_walk_block(walk, at);
        bool skips = read_mask(job, &block, keep);
        for (int lane = 0; lane < walk->count; lane++)
            add_block(ften_best_loops(), walk->lanes[lane].source.dtype,
                      ften_walk_read(walk, lane, &block, &planes), skips ? keep : NULL,
                      block.length, ften_walk_ahead(walk, lane, &block), &totals[lane]);
    }
}

static void merge_parts(const running *parts, int part_count, int count,
                        ften_statistics *statistics)
{
    for (int channel = 0; channel < count; channel++) {
        running total = {0};
        for (int part = 0; part < part_count; part++) {
            running more = parts[(size_t)part * (size_t)count + (size_t)channel];
            if (total.statistics.count == 0)
                total.pivot = more.pivot;
            more.statistics.mean += more.pivot - total.pivot;
            ften_statistics_merge(&total.statistics, &more.statistics, 1);
        }
        total.statistics.mean += total.pivot;
        ften_statistics_merge(&statistics[channel], &total.statistics, 1);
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
