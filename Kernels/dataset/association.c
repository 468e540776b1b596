#include "dataset/association.h"

#include "dataset/fields.h"
#include "dataset/name_table.h"
#include "dataset/ranks.h"
#include "dataset/report.h"

/* What a piece says. The strongest vote of all pieces and ranks decides. */
typedef enum vote {
    INDIFFERENT,
    CELL_FAULT_SAYS_MORE,
    READS_CELL_ARRAYS,
    READS_POINT_ARRAYS
} vote;

typedef struct attempt {
    ften_compiled compiled;
    bool reads_own_array;  /* one that the other association lacks */
    const char *ambiguous; /* an array that it reads, and that the other association has too */
} attempt;

static ften_status try_on(ften_execution *execution, ften_program_cache *programs, int piece,
                          ften_association association, attempt *result)
{
    ften_field_list fields;
    ften_name_table others;
    FTEN_TRY(ften_list_fields(execution, piece, association, &fields));
    FTEN_TRY(ften_program_cache_compile(execution, programs, association, fields.types,
                                        fields.count, &result->compiled));
    FTEN_TRY(ften_name_table_of(
        execution, ften_arrays_of(execution, piece, ften_other_association(association)), &others));
    for (int i = 0; result->compiled.program && i < fields.count; i++) {
        const ften_field_type *field = &fields.types[i];
        if (field->role != FTEN_FIELD_SAMPLED ||
            !ften_program_reads_field(result->compiled.program, i))
            continue;
        if (ften_name_table_find(&others, field->name) < 0)
            result->reads_own_array = true;
        else if (!result->ambiguous)
            result->ambiguous = field->name;
    }
    return FTEN_OK;
}

/* The attempt that found its names, or else more of them, had the right arrays. */
static bool says_more(const ften_error *fault, const ften_error *other)
{
    return other->status == FTEN_UNKNOWN_NAME &&
           (fault->status != FTEN_UNKNOWN_NAME || fault->line > other->line ||
            (fault->line == other->line && fault->column > other->column));
}

/* Compiling for points proves little: a cell array's name may be a built-in or field data there. */
static vote vote_of(const attempt *points, const attempt *cells)
{
    const ften_error *fault = points->compiled.fault;
    if (cells->compiled.program && (fault || cells->reads_own_array))
        return READS_CELL_ARRAYS;
    if (fault && cells->compiled.fault && says_more(cells->compiled.fault, fault))
        return CELL_FAULT_SAYS_MORE;
    return points->reads_own_array || points->ambiguous ? READS_POINT_ARRAYS : INDIFFERENT;
}

ften_status ften_choose_association(ften_execution *execution, ften_program_cache *programs,
                                    ften_association *association)
{
    int64_t strongest = INDIFFERENT;
    for (int i = 0; i < execution->dataset->piece_count && strongest != READS_POINT_ARRAYS; i++) {
        attempt points = {0}, cells = {0};
        FTEN_TRY(try_on(execution, programs, i, FTEN_POINT_DATA, &points));
        if (ften_arrays_of(execution, i, FTEN_CELL_DATA)->count)
            FTEN_TRY(try_on(execution, programs, i, FTEN_CELL_DATA, &cells));
        vote cast = vote_of(&points, &cells);
        strongest = ften_max(strongest, cast);
        if (cast == READS_POINT_ARRAYS && !points.reads_own_array && cells.compiled.program) {
            const char *note;
            FTEN_TRY(ften_print_text(
                execution, &note, "\"%s\" is on both points and cells, and the points were taken",
                points.ambiguous));
            FTEN_TRY(ften_report_note(execution, note));
        }
    }
    FTEN_TRY(ften_ranks_max(execution, &strongest));
    *association = strongest == READS_CELL_ARRAYS || strongest == CELL_FAULT_SAYS_MORE
                       ? FTEN_CELL_DATA
                       : FTEN_POINT_DATA;
    return FTEN_OK;
}
