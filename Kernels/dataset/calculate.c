/* A calculation from its binding to its report. */
#include "dataset/outputs.h"
#include "dataset/report.h"
#include "dataset/supplies.h"
#include "dataset/table.h"
#include "program/seam.h"

typedef struct request {
    ften_session *session;
    const ften_calculation *calculation;
    ften_table *table; /* null unless one is asked for */
} request;

static ften_status warn_of_repeated_plane(ften_execution *execution, const ften_task *task)
{
    const ften_piece *points = &task->site.samples[FTEN_SPACE_POINTS].piece;
    const char *warning = points->grid ? ften_repeated_plane_warning(task->program, points) : NULL;
    return warning ? ften_report_warning(execution, "%s", warning) : FTEN_OK;
}

/* They are a table's program's one output, which the host does not see. */
static ften_status keep_single_values(ften_execution *execution, const ften_task *task,
                                      ften_task_run *run)
{
    *run = (ften_task_run){task->program, NULL, ften_home_of_task(task), &task->computed};
    FTEN_TAKE(execution, run->outputs, 1);
    return ften_take_buffer(execution, task->program->outputs->components, sizeof(double),
                            run->outputs);
}

static ften_status calculate(ften_execution *execution, void *context)
{
    const request *asked = context;
    ften_calculation calculation = *asked->calculation;
    calculation.is_table = asked->table;
    /* A table's rows are replaced, not the single values that go into them. */
    calculation.options.replace_invalid &= !asked->table;
    ften_frame frame;
    FTEN_TRY(ften_open_frame(execution, asked->session, &calculation, &frame));
    FTEN_TRY(ften_supply_values(&frame));
    ften_task_run *runs;
    FTEN_TAKE(execution, runs, frame.task_count);
    for (int i = 0; i < frame.task_count; i++)
        FTEN_TRY(asked->table ? keep_single_values(execution, &frame.tasks[i], &runs[i])
                              : ften_add_outputs(&frame, &frame.tasks[i], &runs[i]));
    FTEN_TRY(ften_run_tasks(&frame, runs, frame.needs.supply_count, frame.needs.supply_count + 1));
    if (!asked->table)
        FTEN_TRY(ften_fill_ghost_results(&frame, runs));
    const ften_task_run *first = NULL;
    for (int i = 0; i < frame.task_count; i++) {
        if (!ften_has_say(&frame.binding, frame.tasks[i].bound))
            continue;
        FTEN_TRY(ften_report_program(execution, &frame.binding, runs[i].program,
                                     !first && !asked->table, runs[i].outputs));
        FTEN_TRY(warn_of_repeated_plane(execution, &frame.tasks[i]));
        first = first ? first : &runs[i];
    }
    return asked->table ? ften_make_table(&frame, runs, &asked->calculation->options, asked->table)
                        : ften_share_single_values(&frame, first);
}

static ften_status preview(ften_execution *execution, void *context)
{
    const request *asked = context;
    ften_binding binding;
    FTEN_TRY(ften_bind_program(execution, &asked->session->programs, asked->calculation, &binding));
    for (int i = 0; i < binding.piece_count; i++) {
        const ften_program *program = binding.pieces[i].program;
        const ften_mesh *mesh = &execution->dataset->pieces[binding.pieces[i].piece].mesh;
        if (!ften_mesh_is_structured(mesh) && program->lowered.unless_image)
            return ften_raise_kept(program->lowered.unless_image, &execution->error);
        FTEN_TRY(ften_report_program(execution, &binding, program, i == 0, NULL));
    }
    return FTEN_OK;
}

static ften_status run_request(request asked, const ften_dataset *dataset,
                               const ften_run_options *options, ften_dataset_report *report,
                               ften_error *error)
{
    ften_session brief = {0};
    asked.session = asked.session ? asked.session : &brief;
    ften_status status = ften_execute(dataset, options, calculate, &asked, report, error);
    ften_session_end_call(asked.session, status);
    ften_session_release(&brief);
    return status;
}

ften_status ften_dataset_calculate(ften_session *session, const ften_dataset *dataset,
                                   const ften_calculation *calculation,
                                   const ften_run_options *options, ften_dataset_report *report,
                                   ften_error *error)
{
    return run_request((request){session, calculation, NULL}, dataset, options, report, error);
}

ften_status ften_dataset_tabulate(ften_session *session, const ften_dataset *dataset,
                                  const ften_calculation *calculation,
                                  const ften_run_options *options, ften_table *table,
                                  ften_dataset_report *report, ften_error *error)
{
    *table = (ften_table){0};
    ften_status status =
        run_request((request){session, calculation, table}, dataset, options, report, error);
    if (status != FTEN_OK)
        ften_table_release(table);
    return status;
}

ften_status ften_dataset_preview(const ften_dataset *dataset, const ften_calculation *calculation,
                                 ften_dataset_report *report, ften_error *error)
{
    ften_session brief = {0};
    ften_status status =
        ften_execute(dataset, NULL, preview, &(request){&brief, calculation, NULL}, report, error);
    ften_session_release(&brief);
    return status;
}
