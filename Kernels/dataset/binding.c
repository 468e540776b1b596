#include "dataset/binding.h"

#include "dataset/association.h"
#include "dataset/meshes.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "fieldtensor/language.h"
#include "program/program.h"
#include "program/rows.h"
#include "program/site.h"

#include <inttypes.h>
#include <string.h>

/* Counts of pieces. */
enum {
    BOUND,
    RUNNING, /* bound, with samples */
    LACKING, /* with samples, but without an array of the program */
    COUNTS
};

static ften_status raise_fault(ften_execution *execution, const ften_error *fault)
{
    execution->error = *fault;
    return fault->status;
}

/* An array called `time` that the host cannot lend must give its error, not the built-in's value.
 */
static ften_status check_nothing_stands_in(ften_execution *execution, ften_program_cache *programs,
                                           ften_association association,
                                           const ften_field_list *fields)
{
    ften_field_type *as_if_usable = NULL;
    for (int i = 0; i < fields->count; i++) {
        if (fields->sources[i].association != association ||
            !ften_array_of_field(execution, fields, i)->why_unusable)
            continue;
        if (!as_if_usable) {
            FTEN_TAKE(execution, as_if_usable, fields->count);
            memcpy(as_if_usable, fields->types, (size_t)fields->count * sizeof *as_if_usable);
        }
        as_if_usable[i] = (ften_field_type){
            .name = fields->types[i].name, .dtype = FTEN_FLOAT64, .components = 1};
    }
    ften_compiled compiled = {0};
    if (as_if_usable)
        FTEN_TRY(ften_program_cache_compile(execution, programs, association, as_if_usable,
                                            fields->count, &compiled));
    for (int i = 0; compiled.program && i < fields->count; i++)
        if (fields->types[i].role == FTEN_FIELD_UNUSABLE &&
            ften_program_reads_field(compiled.program, i))
            return ften_fail(&execution->error, FTEN_BAD_PROGRAM, "\"%s\" %s",
                             fields->types[i].name, fields->types[i].why_unusable);
    return FTEN_OK;
}

/* A piece that is no surface lacks `normal`, as it might lack an array. */
static ften_status require_surface(ften_execution *execution, int piece, ften_compiled *compiled)
{
    int dimension;
    FTEN_TRY(ften_find_dimension(execution, piece, &dimension));
    if (dimension != 2)
        *compiled = (ften_compiled){.fault = compiled->program->lowered.unless_surface};
    return FTEN_OK;
}

static ften_status bind_pieces(ften_execution *execution, ften_program_cache *programs,
                               ften_binding *binding, int64_t counts[COUNTS],
                               const ften_error **complaint)
{
    const ften_dataset *dataset = execution->dataset;
    ften_association association = binding->association;
    FTEN_TAKE(execution, binding->pieces, dataset->piece_count);
    for (int i = 0; i < dataset->piece_count; i++) {
        ften_field_list fields;
        ften_compiled compiled;
        FTEN_TRY(ften_list_fields(execution, i, association, &fields));
        FTEN_TRY(ften_program_cache_compile(execution, programs, association, fields.types,
                                            fields.count, &compiled));
        bool has_samples = ften_count_samples(&dataset->pieces[i].mesh, association) > 0;
        if (compiled.program && has_samples && ften_program_reads_normals(compiled.program))
            FTEN_TRY(require_surface(execution, i, &compiled));
        if (compiled.program) {
            FTEN_TRY(check_nothing_stands_in(execution, programs, association, &fields));
            binding->pieces[binding->piece_count++] =
                (ften_bound_piece){i, compiled.program, fields, has_samples};
            counts[BOUND]++;
            counts[RUNNING] += has_samples;
        } else if (compiled.fault->status != FTEN_UNKNOWN_NAME) {
            return raise_fault(execution, compiled.fault);
        } else if (has_samples) {
            *complaint = counts[LACKING]++ ? *complaint : compiled.fault;
        } else if (!*complaint && dataset->pieces[i].data[association].count) {
            /* A clip that leaves nothing leaves no arrays either, which is not the program's fault.
             */
            *complaint = compiled.fault;
        }
    }
    return FTEN_OK;
}

/* An empty piece that lacks an array is a fault only if the program runs nowhere. */
static ften_status answer_for_lacking_pieces(ften_execution *execution, const int64_t all[COUNTS],
                                             bool lacks_here, const ften_error *complaint,
                                             bool is_table)
{
    bool nothing_runs = !all[RUNNING] && (all[LACKING] || !all[BOUND]);
    if (!nothing_runs && !all[LACKING])
        return FTEN_OK;
    ften_list complaints;
    FTEN_TRY(ften_ranks_gather(execution, (void *)complaint,
                               complaint && (lacks_here || !all[LACKING]), sizeof *complaint,
                               &complaints));
    if (!complaints.count)
        return FTEN_OK;
    complaint = complaints.items;
    if (nothing_runs)
        return raise_fault(execution, complaint);
    return ften_report_warning(
        execution, "%" PRId64 " of %" PRId64 " blocks lack an array of the program and %s: %s",
        all[LACKING], all[LACKING] + all[RUNNING],
        is_table ? "are left out" : "pass through unchanged", complaint->message);
}

static ften_status check_reductions_agree(ften_execution *execution, const ften_binding *binding)
{
    /* The first signature of this rank, and one that differs from it if there is any. */
    uint64_t *signatures;
    FTEN_TAKE(execution, signatures, 2);
    int count = 0;
    for (int i = 0; i < binding->piece_count && count < 2; i++) {
        uint64_t signature = ften_program_reduction_signature(binding->pieces[i].program);
        if (ften_has_say(binding, &binding->pieces[i]) && (!count || signature != signatures[0]))
            signatures[count++] = signature;
    }
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, signatures, count, sizeof *signatures, &all));
    signatures = all.items;
    for (int i = 1; i < all.count; i++)
        if (signatures[i] != signatures[0])
            return ften_fail(
                &execution->error, FTEN_BAD_PROGRAM,
                "a field reduction cannot span these blocks: its arrays differ between "
                "them in their number of components, or are field data in only some");
    return FTEN_OK;
}

ften_status ften_bind_program(ften_execution *execution, ften_program_cache *programs,
                              const ften_calculation *calculation, ften_binding *binding)
{
    *binding =
        (ften_binding){.association = calculation->association == FTEN_ON_CELLS ? FTEN_CELL_DATA
                                                                                : FTEN_POINT_DATA};
    FTEN_TRY(ften_program_cache_select(execution, programs, calculation));
    /* With nothing to compile against, this still finds a syntax error. */
    if (!execution->dataset->piece_count)
        FTEN_TRY(ften_text_inspect(calculation->program, &calculation->options,
                                   &(ften_text_needs){0}, &execution->error));
    if (calculation->association == FTEN_ON_EITHER)
        FTEN_TRY(ften_choose_association(execution, programs, &binding->association));

    int64_t counts[COUNTS] = {0};
    const ften_error *complaint = NULL;
    FTEN_TRY(bind_pieces(execution, programs, binding, counts, &complaint));
    bool lacks_here = counts[LACKING] > 0;
    FTEN_TRY(ften_ranks_sum(execution, counts, COUNTS));
    FTEN_TRY(
        answer_for_lacking_pieces(execution, counts, lacks_here, complaint, calculation->is_table));
    binding->has_samples = counts[RUNNING] > 0;
    return check_reductions_agree(execution, binding);
}

ften_status ften_report_program(ften_execution *execution, const ften_binding *binding,
                                const ften_program *program, bool list_outputs, void *const *values)
{
    ften_dataset_report *report = execution->report;
    report->precision = (ften_dtype)ften_max(report->precision, ften_program_precision(program));
    for (int i = 0; i < ften_program_warning_count(program); i++)
        FTEN_TRY(ften_report_warning(execution, "%s", ften_program_warning(program, i)));
    if (program->rows) {
        for (int i = 0; list_outputs && i < program->rows->output_count; i++) {
            const ften_lowered_output *output = &program->rows->outputs[i];
            FTEN_TRY(
                ften_report_output(execution, (ften_reported_output){output->name, FTEN_FIELD_DATA,
                                                                     output->components, NULL}));
        }
        return FTEN_OK;
    }
    for (int i = 0; list_outputs && i < ften_program_output_count(program); i++) {
        const ften_output *output = ften_program_output(program, i);
        ften_reported_output reported = {output->name, binding->association, output->components,
                                         NULL};
        if (output->is_uniform) {
            reported.association = FTEN_FIELD_DATA;
            reported.values = values ? values[i] : NULL;
        }
        FTEN_TRY(ften_report_output(execution, reported));
    }
    return FTEN_OK;
}
