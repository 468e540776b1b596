/* The records and types of a selection's channels. */
#include "channels/selection.h"

#include "dataset/ranks.h"
#include "dataset/report.h"

#include <string.h>

enum {
    MIXED_VTK_TYPES = -1
};

/* Of one array, over some pieces. All zero is no pieces. */
typedef struct array_kind {
    int components;
    int vtk_type;
    unsigned dtypes; /* a bit for each */
} array_kind;

ften_status ften_selected_record_text(const ften_selection *selection,
                                      const ften_selected_piece *piece, int array,
                                      const char **text)
{
    const ften_record_fields *holders[] = {&piece->fields, &selection->dataset_fields};
    *text = NULL;
    for (int i = 0; piece->sources[array] && !*text && i < 2; i++)
        FTEN_TRY(ften_find_record_text(holders[i], selection->association,
                                       piece->arrays[array].name, text));
    return FTEN_OK;
}

static bool is_like(const ften_selected_piece *a, const ften_selected_piece *b, int array_count)
{
    for (int i = 0; i < array_count; i++) {
        const char *first = a->record_texts[i], *second = b->record_texts[i];
        if (first != second && (!first || !second || strcmp(first, second) != 0))
            return false;
    }
    return ften_recorded_arrays_alike(a->arrays, b->arrays, array_count);
}

static ften_status describe(const ften_selection *selection, const ften_json_codec *json,
                            ften_selected_piece *piece)
{
    ften_execution *execution = selection->execution;
    ften_recorded_array *arrays;
    ften_channel_record *record;
    FTEN_TAKE(execution, arrays, selection->array_count);
    FTEN_TAKE(execution, record, 1);
    for (int i = 0; i < selection->array_count; i++) {
        const char *text = piece->record_texts[i];
        arrays[i] = piece->arrays[i];
        ften_status status =
            text ? ften_read_record_of(execution, json, text, &arrays[i], &arrays[i].record)
                 : FTEN_OK;
        if (status == FTEN_BAD_FILE)
            status = ften_report_warning(execution, "%s; the array is taken without it",
                                         execution->error.message);
        FTEN_TRY(status);
    }
    piece->record = record;
    return ften_record_unscaled(arrays, selection->array_count, &execution->arena, record,
                                &execution->error);
}

ften_status ften_describe_selected(ften_selection *selection, const ften_json_codec *json)
{
    for (int p = 0; p < selection->piece_count; p++) {
        ften_selected_piece *piece = &selection->pieces[p];
        FTEN_TAKE(selection->execution, piece->record_texts, selection->array_count);
        for (int i = 0; i < selection->array_count; i++)
            FTEN_TRY(ften_selected_record_text(selection, piece, i, &piece->record_texts[i]));
        if (p > 0 && is_like(piece - 1, piece, selection->array_count))
            piece->record = piece[-1].record;
        else
            FTEN_TRY(describe(selection, json, piece));
    }
    return FTEN_OK;
}

static void join_types(array_kind *all, array_kind more)
{
    if (more.dtypes)
        all->vtk_type =
            !all->dtypes || all->vtk_type == more.vtk_type ? more.vtk_type : MIXED_VTK_TYPES;
    all->dtypes |= more.dtypes;
}

static ften_status join_kinds(array_kind *all, array_kind more, const char *name, ften_error *error)
{
    if (all->dtypes && more.dtypes && all->components != more.components)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the array \"%s\" has %d components in one block and %d in another", name,
                         all->components, more.components);
    all->components = more.dtypes ? more.components : all->components;
    join_types(all, more);
    return FTEN_OK;
}

ften_status ften_find_common_channels(const ften_selection *selection,
                                      const ften_array_choice *choice, ften_common_channels *common)
{
    ften_execution *execution = selection->execution;
    int count = selection->array_count;
    array_kind *own, *joined, overall = {0};
    FTEN_TAKE(execution, own, count);
    FTEN_TAKE(execution, joined, count);
    for (int p = 0; p < selection->piece_count; p++)
        for (int i = 0; i < count; i++) {
            const ften_recorded_array *array = &selection->pieces[p].arrays[i];
            const array_kind kind = {array->components, array->vtk_type, 1U << array->dtype};
            FTEN_TRY(join_kinds(&own[i], kind, choice->names[i], &execution->error));
        }
    ften_list all;
    FTEN_TRY(ften_ranks_gather(execution, own, count, sizeof *own, &all));
    for (int i = 0; count > 0 && i < all.count; i++)
        FTEN_TRY(join_kinds(&joined[i % count], ((array_kind *)all.items)[i],
                            choice->names[i % count], &execution->error));

    *common = (ften_common_channels){0};
    for (int i = 0; i < count; i++) {
        common->count += joined[i].components;
        join_types(&overall, joined[i]);
    }
    ften_dtype dtypes[FTEN_COMPLEX128];
    int dtype_count = 0;
    for (int dtype = FTEN_BOOL; dtype <= FTEN_COMPLEX128; dtype++)
        if (overall.dtypes >> dtype & 1)
            dtypes[dtype_count++] = (ften_dtype)dtype;
    common->vtk_type = overall.vtk_type == MIXED_VTK_TYPES ? 0 : overall.vtk_type;
    common->dtype = ften_stack_dtype(dtypes, dtype_count, false);
    common->scaled = ften_stack_dtype(dtypes, dtype_count, true);
    return FTEN_OK;
}
