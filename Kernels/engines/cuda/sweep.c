#include "engines/cuda/sweep.h"

#include "engines/cuda/blocks.h"
#include "engines/cuda/module.h"
#include "engines/cuda/placement.h"
#include "support/threads.h"

#include <stdlib.h>

enum {
    MOST_INSTRUCTIONS = 50000, /* the compiler would take minutes */
    BLOCKS_PER_MULTIPROCESSOR = 8,
    FOLD = 16,
    FETCHED_THREADS = 256
};

typedef struct sweep {
    const ften_job *job;
    ften_cuda_layout layout;
    ften_placement placement;
    ften_module *module;
    int64_t most_blocks;
    /* The arguments, the tables and the flag, laid out as at the start of `scratch`. */
    ften_pass_arguments *arguments;
    int64_t tables_offset;
    int64_t flag_offset;
    int64_t upload_bytes;
    CUdeviceptr scratch;
    ften_partial *fetched;
} sweep;

static ften_status compile(sweep *s, ften_error *error)
{
    const ften_run_options *options = s->job->options;
    char *source;
    FTEN_TRY(ften_cuda_source(&s->layout, &source, error));
    if (options->show_source)
        options->show_source(options->context, source);
    ften_status status =
        ften_module_acquire(s->placement.gpu, source, &s->placement.progress, &s->module, error);
    free(source);
    return status;
}

static void put_real(const sweep *s, void *reals, int64_t index, double value)
{
    if (s->job->pass->real == FTEN_FLOAT32)
        ((float *)reals)[index] = (float)value;
    else
        ((double *)reals)[index] = value;
}

static ften_status cover(const sweep *s, const int64_t shape[3], ften_launch *launch,
                         ften_error *error)
{
    int64_t elements[3] = {shape[0], shape[1], shape[2]};
    int axis = s->layout.copy_axis;
    elements[axis] = (elements[axis] + s->layout.copies - 1) / s->layout.copies;
    return ften_launch_over(elements, s->most_blocks, launch, error);
}

/* With reductions, a launch has just enough threads to fill the device, for each leaves tallies. */
static int64_t limit_blocks(sweep *s)
{
    const int64_t *shape = s->placement.shape;
    int64_t block_bytes = ften_block_tally_bytes(&s->layout);
    s->most_blocks = INT64_MAX;
    if (!block_bytes)
        return 0;
    int64_t busy = (int64_t)BLOCKS_PER_MULTIPROCESSOR * s->placement.gpu->multiprocessors;
    int64_t useful = shape[0] * shape[1] * shape[2] / FTEN_BLOCK_THREADS + 1;
    s->most_blocks = ften_clamp(s->placement.tally_room / block_bytes, 1, ften_min(busy, useful));
    return s->most_blocks * block_bytes;
}

static ften_status prepare_arguments(sweep *s, ften_error *error)
{
    const ften_job *job = s->job;
    ften_cuda_layout *layout = &s->layout;
    int64_t pitch = ften_table_pitch(layout, s->placement.shape);
    int64_t table_bytes = layout->table_count * pitch * (int64_t)ften_dtype_size(job->pass->real);
    s->tables_offset = ften_align_up(ften_pass_arguments_bytes(layout));
    s->flag_offset = s->tables_offset + table_bytes;
    s->upload_bytes = ften_align_up(s->flag_offset + (int64_t)sizeof(int));
    s->arguments = ften_arena_allocate(&layout->arena, (size_t)s->upload_bytes, 1);
    s->fetched = FTEN_NEW(&layout->arena, ften_partial, FETCHED_THREADS * layout->reduction_count);
    if (!s->arguments || !s->fetched)
        return ften_fail_memory(error);
    FTEN_TRY(ften_workspace_scratch(s->placement.workspace, s->upload_bytes + limit_blocks(s),
                                    &s->scratch, error));

    ften_pass_arguments *arguments = s->arguments;
    arguments->tables = s->scratch + s->tables_offset;
    arguments->rounded = s->scratch + s->flag_offset;
    arguments->tallies = s->scratch + s->upload_bytes;
    arguments->table_pitch = pitch;
    arguments->skip_bits = job->skip_bits;
    for (int axis = 0; axis < 3; axis++) {
        int64_t origin = arguments->origin[axis] = ften_first(&layout->whole, axis);
        int64_t size = arguments->size[axis] = ften_length(&layout->whole, axis);
        arguments->owned_first[axis] =
            ften_clamp(ften_first(&layout->owned, axis) - origin, 0, size);
        arguments->owned_last[axis] =
            ften_clamp(ften_last(&layout->owned, axis) - origin, -1, size);
    }
    void *uniforms = &arguments->arrays[ften_max(layout->array_count, 1)];
    for (int i = 0; i < job->pass->uniform_count; i++)
        put_real(s, uniforms, i, job->uniforms[i]);
    return FTEN_OK;
}

static ften_status send_arguments(sweep *s, const ften_extent *slab, ften_error *error)
{
    const ften_pass *pass = s->job->pass;
    for (int axis = 0; axis < 3; axis++) {
        s->arguments->first[axis] = ften_first(slab, axis) - s->arguments->origin[axis];
        s->arguments->last[axis] = ften_last(slab, axis) - s->arguments->origin[axis];
    }
    int64_t row = 0;
    for (const ften_load *load = pass->loads; load < pass->loads + pass->load_count; load++) {
        if (load->kind == FTEN_LOAD_COLUMN)
            continue;
        for (int64_t i = 0; i < ften_length(slab, load->axis); i++)
            put_real(s, (char *)s->arguments + s->tables_offset, row + i,
                     ften_job_axis_value(s->job, load, ften_first(slab, load->axis) + i));
        row += s->arguments->table_pitch;
    }
    if (!row && !s->layout.reads_wide_integers && ften_pass_arguments_go_by_value(&s->layout))
        return FTEN_OK;
    ften_host_box box = ften_host_box_of_bytes(s->arguments, s->upload_bytes);
    return ften_upload(s->placement.workspace, s->scratch, &box, &s->placement.progress, error);
}

static ften_status fetch(sweep *s, void *destination, CUdeviceptr source, int64_t bytes,
                         ften_error *error)
{
    ften_host_box box = ften_host_box_of_bytes(destination, bytes);
    return ften_download(s->placement.workspace, &box, source, &s->placement.progress, error);
}

static ften_status collect_tallies(sweep *s, int64_t threads, ften_error *error)
{
    int64_t each = s->layout.reduction_count;
    while (threads > FETCHED_THREADS) {
        int64_t kept = (threads + FOLD - 1) / FOLD;
        ften_fold_arguments fold = {s->arguments->tallies, kept * each, threads * each};
        ften_launch launch;
        FTEN_TRY(ften_launch_over((int64_t[]){fold.kept, 1, 1}, INT64_MAX, &launch, error));
        FTEN_TRY(ften_module_launch(s->module, "ft_fold", &launch, &fold, error));
        threads = kept;
    }
    FTEN_TRY(fetch(s, s->fetched, s->arguments->tallies,
                   threads * each * (int64_t)sizeof *s->fetched, error));
    const ften_partial *next = s->fetched;
    for (int64_t thread = 0; thread < threads; thread++)
        for (int store = 0; store < s->job->pass->store_count; store++)
            if (s->job->pass->stores[store].kind == FTEN_STORE_REDUCTION)
                ften_partials_merge(&s->job->partials[store], next++, 1);
    return FTEN_OK;
}

static ften_status run_slab(sweep *s, const ften_extent *slab, ften_error *error)
{
    FTEN_TRY(ften_placement_send(&s->placement, slab, s->arguments->arrays, error));
    FTEN_TRY(send_arguments(s, slab, error));
    int64_t shape[3] = {ften_length(slab, 0), ften_length(slab, 1), ften_length(slab, 2)};
    ften_launch launch;
    FTEN_TRY(cover(s, shape, &launch, error));
    void *parameter =
        ften_pass_arguments_go_by_value(&s->layout) ? (void *)s->arguments : &s->scratch;
    FTEN_TRY(ften_module_launch(s->module, "ft_pass", &launch, parameter, error));
    if (s->layout.reduction_count)
        FTEN_TRY(collect_tallies(s, ften_launch_thread_count(&launch), error));
    if (s->layout.reads_wide_integers) {
        int rounded = 0;
        FTEN_TRY(fetch(s, &rounded, s->arguments->rounded, sizeof rounded, error));
        s->job->report->rounded_integers |= rounded != 0;
    }
    FTEN_TRY(ften_placement_fetch(&s->placement, error));
    return FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM);
}

static ften_status run(sweep *s, ften_error *error)
{
    const ften_run_options *options = s->job->options;
    ften_placement *placement = &s->placement;
    FTEN_TRY(ften_cuda_layout_make(s->job, &s->layout, error));
    FTEN_TRY(compile(s, error));
    FTEN_TRY(ften_workspace_acquire(placement->gpu,
                                    ften_thread_count(options->threads, options->node_rank_count),
                                    &placement->workspace, error));
    FTEN_TRY(ften_placement_make(placement, error));
    FTEN_TRY(prepare_arguments(s, error));
    int64_t count = ften_slab_count(&s->layout, placement->shape);
    for (int64_t number = 0; number < count; number++) {
        ften_extent slab = ften_slab(&s->layout, placement->shape, number);
        FTEN_TRY(run_slab(s, &slab, error));
        placement->progress.fraction = (double)(number + 1) / (double)count;
        FTEN_TRY(ften_progress_tell(&placement->progress, error));
    }
    return FTEN_OK;
}

ften_status ften_cuda_sweep(const ften_gpu *gpu, ften_device_cache *session_cache,
                            const ften_job *job, ften_error *error)
{
    if (job->pass->instruction_count > MOST_INSTRUCTIONS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "a GPU kernel can have %d operations, and this program needs %d",
                         MOST_INSTRUCTIONS, job->pass->instruction_count);
    sweep s = {.job = job};
    s.placement = (ften_placement){.layout = &s.layout,
                                   .gpu = gpu,
                                   .session_cache = session_cache,
                                   .progress = {job->options}};
    ften_status status = run(&s, error);
    ften_workspace_release(s.placement.workspace);
    ften_placement_release(&s.placement);
    ften_module_release(s.module);
    ften_cuda_layout_release(&s.layout);
    return status;
}
