#include "channels/selection.h"

#include "dataset/arrays.h"
#include "dataset/ranks.h"
#include "dataset/report.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WHOLE_ARRAY = -1
};

typedef struct location {
    int array; /* -1 if it is not there */
    int component;
} location;

/* Where each name is in the point or cell data of one piece. */
typedef struct lookup {
    location *locations;
    int found_count;
} lookup;

/* How many pieces with samples have all the arrays, how many do not, and how many of any size do.
 */
enum {
    HAVING,
    LACKING,
    SELECTED,
    TALLY_COUNT
};

static ften_recorded_array recorded(const ften_array *array)
{
    return (ften_recorded_array){array->name,       array->dtype,
                                 array->components, array->component_names,
                                 array->vtk_type,   NULL};
}

static ften_status locate_component(ften_execution *execution, const ften_array_list *list,
                                    const ften_name_table *table, const char *name, location *found)
{
    for (const char *bar = strchr(name, '_'); bar && found->array < 0; bar = strchr(bar + 1, '_')) {
        const char *prefix, **names;
        FTEN_TRY(ften_print_text(execution, &prefix, "%.*s", (int)(bar - name), name));
        int index = ften_name_table_find(table, prefix);
        if (index < 0)
            continue;
        const ften_recorded_array array = recorded(&list->arrays[index]);
        FTEN_TRY(ften_name_channels(&array, 1, &execution->arena, &names, &execution->error));
        for (int c = array.components - 1; c >= 0; c--)
            if (strcmp(names[c], name) == 0)
                *found = (location){index, c};
    }
    return FTEN_OK;
}

static ften_status look_up(ften_execution *execution, const ften_array_choice *choice, int piece,
                           ften_association association, lookup *result)
{
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    ften_name_table table;
    FTEN_TRY(ften_name_table_of(execution, list, &table));
    FTEN_TAKE(execution, result->locations, choice->count);
    for (int i = 0; i < choice->count; i++) {
        const char *name = choice->names[i];
        location *found = &result->locations[i];
        *found = (location){*name ? ften_name_table_find(&table, name) : -1, WHOLE_ARRAY};
        if (list->count)
            FTEN_TRY(locate_component(execution, list, &table, name, found));
        result->found_count += found->array >= 0;
    }
    return FTEN_OK;
}

static ften_status check_names(ften_execution *execution, const ften_array_choice *choice)
{
    ften_name_table seen;
    FTEN_TRY(ften_name_table_create(execution, choice->count, &seen));
    for (int i = 0; i < choice->count; i++) {
        if (!choice->names[i])
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "an array's name is null");
        if (!ften_name_table_add(&seen, choice->names[i], i))
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "Arrays names \"%s\" twice",
                             choice->names[i]);
    }
    return FTEN_OK;
}

/* Collective. `lookups` has the points and the cells of each piece. */
static ften_status choose_association(ften_execution *execution, const ften_array_choice *choice,
                                      lookup (*lookups)[2], ften_association *association)
{
    int64_t most[2] = {0};
    for (int piece = 0; piece < execution->dataset->piece_count; piece++)
        for (int place = FTEN_POINT_DATA; place <= FTEN_CELL_DATA; place++) {
            lookup *found = &lookups[piece][place];
            FTEN_TRY(look_up(execution, choice, piece, (ften_association)place, found));
            most[place] = ften_max(most[place], found->found_count);
        }
    bool is_cells = choice->association == FTEN_ON_CELLS;
    if (choice->association == FTEN_ON_EITHER) {
        FTEN_TRY(ften_ranks_max(execution, &most[FTEN_POINT_DATA]));
        FTEN_TRY(ften_ranks_max(execution, &most[FTEN_CELL_DATA]));
        is_cells = most[FTEN_CELL_DATA] > most[FTEN_POINT_DATA];
    }
    *association = is_cells ? FTEN_CELL_DATA : FTEN_POINT_DATA;
    return FTEN_OK;
}

static ften_status explain_lack(const ften_selection *selection, const ften_array_choice *choice,
                                int piece, const lookup found[2], const char **complaint)
{
    ften_association association = selection->association;
    ften_association other = ften_other_association(association);
    int missing = 0;
    while (found[association].locations[missing].array >= 0)
        missing++;
    ften_text text = {0};
    ften_text_append(&text, "there is no %s array \"%s\"", ften_association_name(association),
                     choice->names[missing]);
    const ften_array_list *list = ften_arrays_of(selection->execution, piece, association);
    if (found[other].locations[missing].array >= 0)
        ften_text_append(&text, "; it is %s data", ften_association_name(other));
    else
        for (int i = 0, listed = 0; i < list->count && text.length < FTEN_MESSAGE_SIZE; i++)
            if (list->arrays[i].name)
                ften_text_append(&text, "%s \"%s\"", listed++ ? "," : "; there are",
                                 list->arrays[i].name);
    char *finished;
    FTEN_TRY(ften_text_finish(&text, &finished, &selection->execution->error));
    ften_status status = ften_print_text(selection->execution, complaint, "%s", finished);
    free(finished);
    return status;
}

static ften_status check_array(const ften_selection *selection, const ften_array *array,
                               int64_t samples)
{
    ften_error *error = &selection->execution->error;
    if (array->dtype == FTEN_NO_DTYPE || array->components < 1)
        return ften_fail(error, FTEN_BAD_TYPE, "the array \"%s\" does not hold numbers",
                         array->name);
    if (array->tuples != samples)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the array \"%s\" has %" PRId64 " tuples for %" PRId64 " %ss", array->name,
                         array->tuples, samples, ften_association_name(selection->association));
    if (array->why_unusable)
        return ften_fail(error, FTEN_BAD_TYPE, "the array \"%s\" %s", array->name,
                         array->why_unusable);
    return FTEN_OK;
}

static ften_status take_piece(const ften_selection *selection, const ften_array_choice *choice,
                              const location *locations, ften_selected_piece *taken)
{
    ften_execution *execution = selection->execution;
    const ften_array_list *list = ften_arrays_of(execution, taken->piece, selection->association);
    FTEN_TRY(ften_record_fields_of(execution, taken->piece, &taken->fields));
    FTEN_TAKE(execution, taken->arrays, choice->count);
    FTEN_TAKE(execution, taken->sources, choice->count);
    for (int i = 0; i < choice->count; i++) {
        const ften_array *source = &list->arrays[locations[i].array];
        FTEN_TRY(check_array(selection, source, taken->samples));
        bool is_whole = locations[i].component == WHOLE_ARRAY;
        taken->sources[i] = is_whole ? source : NULL;
        taken->arrays[i] = is_whole ? recorded(source)
                                    : (ften_recorded_array){choice->names[i], source->dtype, 1,
                                                            .vtk_type = source->vtk_type};
        taken->channel_count += taken->arrays[i].components;
    }
    FTEN_TAKE(execution, taken->channels, taken->channel_count);
    ften_view *channel = taken->channels;
    for (int i = 0; i < choice->count; channel += taken->arrays[i++].components) {
        const ften_field *field;
        FTEN_TRY(ften_borrow_array(execution, taken->piece, selection->association,
                                   locations[i].array, &field));
        memcpy(channel, field->components + ften_max(locations[i].component, 0),
               (size_t)taken->arrays[i].components * sizeof *channel);
    }
    return FTEN_OK;
}

/* Collective. An empty piece often has no arrays, which is a fault only if no piece has any. */
static ften_status complain(ften_execution *execution, int64_t tally[TALLY_COUNT],
                            const char *of_full_piece, const char *of_empty_piece)
{
    FTEN_TRY(ften_ranks_sum(execution, tally, TALLY_COUNT));
    if (!tally[LACKING] && tally[SELECTED])
        return FTEN_OK;
    const char *own = tally[LACKING] ? of_full_piece : of_empty_piece;
    ften_list all;
    FTEN_TRY(ften_ranks_gather_texts(execution, &(ften_list){&own, own != NULL, 1}, &all));
    if (!all.count)
        return FTEN_OK;
    const char *first = *(const char **)all.items;
    if (!tally[HAVING])
        return ften_fail(&execution->error, FTEN_UNKNOWN_NAME, "%s", first);
    return ften_report_warning(
        execution, "%" PRId64 " of %" PRId64 " blocks lack an array and are left out: %s",
        tally[LACKING], tally[LACKING] + tally[HAVING], first);
}

ften_status ften_select(ften_execution *execution, const ften_array_choice *choice,
                        ften_selection *selection)
{
    const ften_dataset *dataset = execution->dataset;
    *selection = (ften_selection){.execution = execution, .array_count = choice->count};
    lookup(*lookups)[2];
    FTEN_TAKE(execution, lookups, dataset->piece_count);
    FTEN_TAKE(execution, selection->pieces, dataset->piece_count);
    FTEN_TAKE(execution, selection->active, dataset->piece_count);
    FTEN_TRY(ften_record_fields_of(execution, FTEN_WHOLE_DATASET, &selection->dataset_fields));
    FTEN_TRY(check_names(execution, choice));
    FTEN_TRY(choose_association(execution, choice, lookups, &selection->association));

    int64_t tally[TALLY_COUNT] = {0};
    const char *of_full_piece = NULL, *of_empty_piece = NULL;
    for (int piece = 0; piece < dataset->piece_count; piece++) {
        const lookup *found = &lookups[piece][selection->association];
        int64_t samples = ften_count_samples(&dataset->pieces[piece].mesh, selection->association);
        bool is_complete = found->found_count == choice->count;
        const char **complaint = samples ? &of_full_piece : &of_empty_piece;
        tally[is_complete ? HAVING : LACKING] += samples > 0;
        selection->active[piece] = is_complete && samples > 0;
        if (is_complete) {
            ften_selected_piece *taken = &selection->pieces[selection->piece_count++];
            *taken = (ften_selected_piece){.piece = piece, .samples = samples};
            FTEN_TRY(take_piece(selection, choice, found->locations, taken));
        } else if (!*complaint) {
            FTEN_TRY(explain_lack(selection, choice, piece, lookups[piece], complaint));
        }
    }
    tally[SELECTED] = selection->piece_count;
    return complain(execution, tally, of_full_piece, of_empty_piece);
}
