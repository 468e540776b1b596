/* Running one job, slab by slab. */
#include "engines/cuda/blocks.h"
#include "engines/cuda/placement.h"

enum {
    MOST_INSTRUCTIONS = 50000, /* the compiler would take minutes */
    FOLD = 16,
    FETCHED_THREADS = 256
};

typedef struct sweep {
    const ften_job *job;
    ften_cuda_call call;
    ften_cuda_layout layout;
    ften_placement placement;
    ften_pass_arguments *arguments; /* the scratch buffer up to its tallies, on the host */
    ften_extent tabled;             /* the slab that the tables there are for */
    ften_partial *fetched;
} sweep;

static void put_real(const sweep *s, void *reals, int64_t index, double value)
{
    if (s->job->pass->real == FTEN_FLOAT32)
        ((float *)reals)[index] = (float)value;
    else
        ((double *)reals)[index] = value;
}

static ften_status prepare_arguments(sweep *s, ften_error *error)
{
    const ften_job *job = s->job;
    const ften_placement *placement = &s->placement;
    ften_cuda_layout *layout = &s->layout;
    s->arguments = ften_arena_allocate(&layout->arena, (size_t)placement->tallies_offset, 1);
    s->fetched = FTEN_NEW(&layout->arena, ften_partial, FETCHED_THREADS * layout->reduction_count);
    if (!s->arguments || !s->fetched)
        return ften_fail_memory(error);
    ften_pass_arguments *arguments = s->arguments;
    CUdeviceptr scratch = ften_buffer_memory(placement->scratch);
    arguments->tables = scratch + placement->tables_offset;
    arguments->rounded = scratch + placement->flag_offset;
    arguments->tallies = scratch + placement->tallies_offset;
    arguments->table_pitch = ften_table_pitch(layout, placement->shape);
    arguments->skip_bits = job->skip_bits;
    for (int axis = 0; axis < 3; axis++) {
        arguments->origin[axis] = ften_first(&layout->whole, axis);
        arguments->size[axis] = ften_length(&layout->whole, axis);
    }
    void *uniforms = &arguments->arrays[ften_max(layout->array_count, 1)];
    for (int i = 0; i < job->pass->uniform_count; i++)
        put_real(s, uniforms, i, job->uniforms[i]);
    return FTEN_OK;
}

static void fill_tables(sweep *s, const ften_extent *slab)
{
    const ften_pass *pass = s->job->pass;
    int64_t row = 0;
    for (const ften_load *load = pass->loads; load < pass->loads + pass->load_count; load++) {
        if (load->kind == FTEN_LOAD_COLUMN)
            continue;
        int64_t first = ften_first(slab, load->axis), length = ften_length(slab, load->axis);
        bool is_filled =
            first == ften_first(&s->tabled, load->axis) && ften_length(&s->tabled, load->axis);
        for (int64_t i = 0; i < length && !is_filled; i++)
            put_real(s, (char *)s->arguments + s->placement.tables_offset, row + i,
                     ften_job_axis_value(s->job, load, first + i));
        row += s->arguments->table_pitch;
    }
    s->tabled = *slab;
}

static ften_status launch_slab(sweep *s, int64_t number, ften_launch *launch, ften_error *error)
{
    const ften_cuda_layout *layout = &s->layout;
    ften_extent slab = ften_slab(layout, s->placement.shape, number);
    ften_placement_describe(&s->placement, number, s->arguments);
    fill_tables(s, &slab);
    CUdeviceptr scratch = ften_buffer_memory(s->placement.scratch);
    bool by_value = ften_pass_arguments_bytes(layout) <= FTEN_PARAMETER_BYTES;
    ften_host_box box = ften_host_box_of_bytes(s->arguments, s->placement.tallies_offset);
    if (layout->table_count || layout->reads_wide_integers || !by_value)
        FTEN_TRY(ften_upload(s->call.transfers, scratch, &box, error));
    FTEN_TRY(ften_uploads_precede_kernels(s->call.transfers, error));

    int64_t threads[3] = {ften_length(&slab, 0), ften_length(&slab, 1), ften_length(&slab, 2)};
    threads[layout->copy_axis] = (threads[layout->copy_axis] + layout->copies - 1) / layout->copies;
    FTEN_TRY(ften_launch_over(threads, s->placement.most_blocks, launch, error));
    return ften_module_launch(s->call.module, "ft_pass", launch,
                              by_value ? (void *)s->arguments : &scratch, error);
}

/* Queues the kernels that leave few enough tallies to fetch. */
static ften_status fold_tallies(sweep *s, int64_t *threads, ften_error *error)
{
    int64_t each = s->layout.reduction_count;
    while (each && *threads > FETCHED_THREADS) {
        int64_t kept = (*threads + FOLD - 1) / FOLD;
        ften_fold_arguments fold = {s->arguments->tallies, kept * each, *threads * each};
        ften_launch launch;
        FTEN_TRY(ften_launch_over((int64_t[]){fold.kept, 1, 1}, INT64_MAX, &launch, error));
        FTEN_TRY(ften_module_launch(s->call.module, "ft_fold", &launch, &fold, error));
        *threads = kept;
    }
    return FTEN_OK;
}

/* Fetches the slab's tallies and flag. That also finishes the downloads of the slab before. */
static ften_status collect(sweep *s, int64_t threads, ften_error *error)
{
    int rounded = 0;
    ften_host_box flag =
        ften_host_box_of_bytes(&rounded, s->layout.reads_wide_integers ? sizeof rounded : 0);
    ften_host_box tallies = ften_host_box_of_bytes(s->fetched, threads * s->layout.reduction_count *
                                                                   (int64_t)sizeof *s->fetched);
    FTEN_TRY(ften_download(s->call.transfers, &flag, s->arguments->rounded, error));
    FTEN_TRY(ften_download(s->call.transfers, &tallies, s->arguments->tallies, error));
    FTEN_TRY(ften_downloads_finish(s->call.transfers, error));
    s->job->report->rounded_integers |= rounded != 0;
    const ften_partial *next = s->fetched;
    for (int64_t thread = 0; s->layout.reduction_count && thread < threads; thread++)
        for (int store = 0; store < s->job->pass->store_count; store++)
            if (s->job->pass->stores[store].kind == FTEN_STORE_REDUCTION)
                ften_partials_merge(&s->job->partials[store], next++, 1);
    return FTEN_OK;
}

/* With two windows, the next slab goes up and the last comes down while this one is computed. */
static ften_status run_slab(sweep *s, int64_t number, int64_t count, ften_error *error)
{
    const ften_placement *placement = &s->placement;
    bool overlaps = placement->window_count > 1;
    if (!overlaps)
        FTEN_TRY(ften_downloads_finish(s->call.transfers, error));
    if (!overlaps || number == 0)
        FTEN_TRY(ften_placement_send(placement, number, error));
    ften_launch launch;
    FTEN_TRY(launch_slab(s, number, &launch, error));
    int64_t threads = ften_launch_thread_count(&launch);
    FTEN_TRY(fold_tallies(s, &threads, error));
    if (overlaps && number + 1 < count)
        FTEN_TRY(ften_placement_send(placement, number + 1, error));
    FTEN_TRY(FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM));
    FTEN_TRY(collect(s, threads, error));
    return ften_placement_fetch(placement, number, error);
}

static ften_status run_slabs(sweep *s, ften_error *error)
{
    FTEN_TRY(ften_placement_make(&s->placement, error));
    FTEN_TRY(prepare_arguments(s, error));
    int64_t count = ften_slab_count(&s->layout, s->placement.shape);
    for (int64_t number = 0; number < count; number++) {
        FTEN_TRY(run_slab(s, number, count, error));
        s->call.progress.fraction = (double)(number + 1) / (double)count;
        FTEN_TRY(ften_progress_tell(&s->call.progress, error));
    }
    return ften_arrays_finish(&s->call, s->layout.arrays, s->layout.array_count, error);
}

static ften_status run(ften_cuda_session *session, sweep *s, ften_error *error)
{
    char *source;
    FTEN_TRY(ften_cuda_layout_make(s->job, &s->layout, error));
    FTEN_TRY(ften_cuda_source(&s->layout, &source, error));
    FTEN_TRY(
        ften_cuda_call_begin(session, source, s->job->options, s->job->report, &s->call, error));
    return ften_cuda_call_end(&s->call, run_slabs(s, error), error);
}

ften_status ften_cuda_run(ften_cuda_session *session, const ften_job *job, ften_error *error)
{
    if (job->pass->instruction_count > MOST_INSTRUCTIONS)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "a GPU kernel can have %d operations, and this program needs %d",
                         MOST_INSTRUCTIONS, job->pass->instruction_count);
    sweep s = {.job = job, .tabled = FTEN_EMPTY_EXTENT};
    s.placement = (ften_placement){.layout = &s.layout, .call = &s.call};
    ften_status status = run(session, &s, error);
    ften_placement_release(&s.placement);
    ften_cuda_layout_release(&s.layout);
    return status;
}
