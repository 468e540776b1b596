#include "dataset/steps.h"

#include "dataset/ranks.h"
#include "dataset/validity.h"
#include "mesh/open_mesh.h"

#include <string.h>

typedef struct visit {
    ften_frame *outer;
    const int *supplies;
    int supply_count;
    ften_step_reader *read;
    void *context;
} visit;

int64_t ften_count_of_result(const ften_frame *frame, const ften_task *task, int index)
{
    if (!ften_has_say(&frame->binding, task->bound))
        return 0;
    const ften_supply *supply = ften_program_supply(task->program, index);
    return supply->is_sampled ? ften_sample_count(&task->site.samples[supply->space].piece.extent)
                              : 1;
}

void ften_read_doubles(const ften_view *view, int64_t first, int count, double *values)
{
    int64_t stride = view->shape.strides[0];
    if (view->dtype == FTEN_FLOAT32) {
        const float *from = (const float *)view->data + first * stride;
        for (int i = 0; i < count; i++)
            values[i] = from[i * stride];
    } else if (view->dtype == FTEN_FLOAT64) {
        const double *from = (const double *)view->data + first * stride;
        for (int i = 0; i < count; i++)
            values[i] = from[i * stride];
    } else {
        for (int i = 0; i < count; i++)
            values[i] = ften_view_value(view, first + i);
    }
}

/* The stride at which a view's elements follow each other, or false if there is none. */
static bool find_one_stride(const ften_shape *shape, int64_t *stride)
{
    int64_t count = 1;
    *stride = 0;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (count == 1)
            *stride = shape->strides[axis];
        else if (shape->extents[axis] > 1 && shape->strides[axis] != count * *stride)
            return false;
        count *= shape->extents[axis];
    }
    return true;
}

static ften_status line_up(ften_execution *execution, const ften_view *views, int components,
                           bool is_uniform, int64_t count, const ften_view **lined_up)
{
    ften_view *lines;
    FTEN_TAKE(execution, lines, components);
    for (int c = 0; c < components; c++) {
        int64_t stride;
        lines[c] = (ften_view){.data = views[c].data, .dtype = views[c].dtype};
        if (!find_one_stride(&views[c].shape, &stride) || views[c].device.kind != FTEN_CPU) {
            FTEN_TRY(ften_flatten_view(execution, &views[c], views[c].dtype,
                                       (const void **)&lines[c].data));
            stride = 1;
        }
        lines[c].shape = (ften_shape){1, {count}, {is_uniform ? 0 : stride}};
    }
    *lined_up = lines;
    return FTEN_OK;
}

static ften_status find_invalid(ften_execution *execution, const ften_task *task, ften_space space,
                                ften_sample_mask *invalid)
{
    const ften_structure *structure = &task->site.samples[space].structure;
    if (ften_mesh_is_structured(&task->placed->mesh))
        *invalid = (ften_sample_mask){structure->invalid, structure->invalid_bits};
    else if (task->site.mesh)
        *invalid = task->site.mesh->data.invalid[space];
    else
        return ften_find_invalid(execution, task->bound->piece, (ften_association)space, invalid);
    return FTEN_OK;
}

static ften_status read_supply(ften_frame *frame, const visit *asked, int index)
{
    ften_execution *execution = frame->execution;
    ften_arguments *arguments;
    ften_step_values *all;
    FTEN_TRY(ften_compute_arguments(frame, index, &arguments));
    FTEN_TAKE(execution, all, frame->task_count);
    for (int i = 0; i < frame->task_count; i++) {
        const ften_arguments *own = &arguments[i];
        ften_step_values *values = &all[i];
        values->count = ften_count_of_result(frame, &frame->tasks[i], index);
        if (!values->count)
            continue;
        values->components = own->supply->components;
        FTEN_TRY(line_up(execution, own->values[0], values->components, own->is_uniform[0],
                         values->count, &values->values));
        if (own->values[1])
            FTEN_TRY(line_up(execution, own->values[1], 1, own->is_uniform[1], values->count,
                             &values->mask));
        if (own->supply->is_sampled)
            FTEN_TRY(
                find_invalid(execution, &frame->tasks[i], own->supply->space, &values->invalid));
    }
    FTEN_TRY(asked->read(execution, index, all, asked->context));
    ften_release_arguments(frame, arguments);
    return FTEN_OK;
}

static ften_status read_supplies(ften_frame *frame, const visit *asked)
{
    for (int i = 0; i < asked->supply_count; i++)
        FTEN_TRY(read_supply(frame, asked, asked->supplies[i]));
    return FTEN_OK;
}

static ften_status refuse_step(const ften_frame *frame, const ften_frame *other,
                               const char *difference)
{
    return ften_fail(&frame->execution->error, FTEN_BAD_SHAPE,
                     "time functions need the same samples at every step, but steps %d and %d %s; "
                     "resample all steps onto one mesh first",
                     frame->execution->dataset->timeline.step,
                     other->execution->dataset->timeline.step, difference);
}

static ften_status check_same_samples(const ften_frame *frame, const ften_frame *other)
{
    if (frame->task_count != other->task_count ||
        frame->binding.association != other->binding.association)
        return refuse_step(frame, other, "have the program's arrays on different blocks");
    for (int i = 0; i < frame->task_count; i++) {
        const ften_task *a = &frame->tasks[i];
        const ften_task *b = &other->tasks[i];
        ften_space space = a->program->space;
        if (a->placed->group != b->placed->group)
            return refuse_step(frame, other, "have the program's arrays on different blocks");
        if (ften_program_reduction_signature(a->program) !=
            ften_program_reduction_signature(b->program))
            return refuse_step(frame, other, "have arrays with different numbers of components");
        for (ften_space each = FTEN_SPACE_POINTS; each <= FTEN_SPACE_CELLS; each++) {
            const ften_extent *here = &a->site.samples[each].piece.extent;
            const ften_extent *there = &b->site.samples[each].piece.extent;
            if ((each != space && !a->fields[each]) || ften_extent_equal(*here, *there))
                continue;
            const char *difference;
            FTEN_TRY(ften_print_text(frame->execution, &difference, "have the %ss %s and %s",
                                     ften_association_name((ften_association)each),
                                     ften_extent_name(*here).text, ften_extent_name(*there).text));
            return refuse_step(frame, other, difference);
        }
    }
    return FTEN_OK;
}

/* What does not vary from sample to sample may come from any samples. */
static bool any_is_sampled(const visit *asked)
{
    for (int i = 0; i < asked->supply_count; i++)
        if (asked->outer->supplies[asked->supplies[i]].needs_same_samples)
            return true;
    return false;
}

/* The program fits the step that is shown, so a bare message would puzzle. */
static ften_status name_step(ften_execution *execution, ften_status status)
{
    ften_error named;
    bool is_final = execution->rank_count == 1 || execution->all_know_of_failure;
    if (is_final && (status == FTEN_UNKNOWN_NAME || status == FTEN_BAD_PROGRAM)) {
        ften_describe(&named, status, "at step %d: %s", execution->dataset->timeline.step,
                      execution->error.message);
        memcpy(execution->error.message, named.message, sizeof named.message);
    }
    return status;
}

static ften_status visit_step(ften_execution *execution, void *context)
{
    const visit *asked = context;
    const ften_frame *outer = asked->outer;
    ften_frame frame;
    FTEN_TRY(name_step(execution,
                       ften_open_frame(execution, outer->session, outer->calculation, &frame)));
    if (any_is_sampled(asked))
        FTEN_TRY(check_same_samples(&frame, outer));
    else if (frame.task_count != outer->task_count ||
             frame.needs.supply_count != outer->needs.supply_count)
        return refuse_step(&frame, outer, "have the program's arrays on different blocks");
    frame.supplies = outer->supplies;
    FTEN_TAKE(execution, frame.is_supplied, frame.needs.supply_count);
    return read_supplies(&frame, asked);
}

ften_status ften_read_step(ften_frame *frame, int step, const int *supplies, int supply_count,
                           ften_step_reader *read, void *context)
{
    ften_execution *execution = frame->execution;
    const ften_timeline *timeline = &execution->dataset->timeline;
    visit asked = {frame, supplies, supply_count, read, context};
    const ften_dataset *lent = execution->dataset;
    if (step != timeline->step)
        FTEN_TRY(timeline->lend_step(timeline->context, step, &lent, &execution->error));
    int64_t is_missing = !lent;
    FTEN_TRY(ften_ranks_max(execution, &is_missing));
    if (is_missing || !lent) {
        execution->report->wanted_step = step;
        return ften_fail(&execution->error, FTEN_WANTS_STEP, "step %d is wanted", step);
    }
    ften_dataset dataset = *lent;
    dataset.demand = execution->dataset->demand;
    dataset.timeline = *timeline;
    dataset.timeline.step = step;
    dataset.timeline.time = timeline->step_times[step];
    return ften_execute_within(execution, &dataset, visit_step, &asked);
}
