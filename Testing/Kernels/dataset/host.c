#include "host.h"

#include "dataset/arrays.h"

#include <stdlib.h>
#include <string.h>

static int place_of(const host_arrays *arrays, const char *name)
{
    return ften_find_array(&(ften_array_list){arrays->descriptions, arrays->count}, name);
}

static void put(host_arrays *arrays, ften_array description, void *values)
{
    int place = place_of(arrays, description.name);
    if (place < 0 && (place = arrays->count++) == HOST_MOST_ARRAYS)
        abort();
    arrays->descriptions[place] = description;
    arrays->values[place] = values;
}

static host_arrays *inputs_of(test_host *host, int piece, ften_association association)
{
    return piece == FTEN_WHOLE_DATASET ? &host->dataset_inputs : &host->inputs[piece][association];
}

static host_arrays *outputs_of(test_host *host, int piece, ften_association association)
{
    return piece == FTEN_WHOLE_DATASET ? &host->dataset_outputs
                                       : &host->outputs[piece][association];
}

static const char *keep(test_host *host, const char *text)
{
    return ften_arena_copy_text(&host->arena, text, strlen(text));
}

static ften_status lend_array(void *context, int piece, ften_association association, int array,
                              ften_loan *loan, ften_error *error)
{
    (void)error;
    const host_arrays *arrays = inputs_of(context, piece, association);
    const ften_array *lent = &arrays->descriptions[array];
    for (int c = 0; c < lent->components; c++)
        loan->components[c] =
            (ften_view){.data = (char *)arrays->values[array] + c * ften_dtype_size(lent->dtype),
                        .dtype = lent->dtype,
                        .shape = {1, {lent->tuples}, {lent->components}}};
    return FTEN_OK;
}

static ften_status lend_positions(void *context, int piece, ften_loan *loan, ften_error *error)
{
    const ften_view *positions = ((test_host *)context)->positions[piece];
    if (positions->dtype == FTEN_NO_DTYPE)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "the piece has no positions");
    memcpy(loan->components, positions, 3 * sizeof *positions);
    return FTEN_OK;
}

static ften_status lend_cells(void *context, int piece, ften_cells *cells, ften_error *error)
{
    (void)error;
    *cells = ((test_host *)context)->cells[piece];
    return FTEN_OK;
}

static ften_status crop(void *context, int piece, const ften_extent *points, ften_error *error)
{
    (void)error;
    ((test_host *)context)->output_extents[piece] = *points;
    return FTEN_OK;
}

/* It keeps no component names, and only the units that the library has as static text. */
static ften_status add_array(void *context, int piece, ften_association association,
                             const ften_array *array, ften_device device, void **data,
                             ften_error *error)
{
    (void)device;
    test_host *host = context;
    ften_array kept = *array;
    kept.name = keep(host, array->name);
    kept.component_names = NULL;
    *data = ften_arena_allocate(&host->arena, (size_t)(array->tuples * array->components),
                                ften_dtype_size(array->dtype));
    if (!kept.name || !*data)
        return ften_fail_memory(error);
    put(outputs_of(host, piece, association), kept, *data);
    return FTEN_OK;
}

static ften_status set_text(void *context, int piece, const char *name, const char *text,
                            ften_error *error)
{
    test_host *host = context;
    const ften_array kept = {.name = keep(host, name), .text = text ? keep(host, text) : NULL};
    if (!kept.name || (text && !kept.text))
        return ften_fail_memory(error);
    put(outputs_of(host, piece, FTEN_FIELD_DATA), kept, NULL);
    return FTEN_OK;
}

void host_start(test_host *host, ften_dataset_kind kind)
{
    memset(host, 0, sizeof *host);
    host->dataset = (ften_dataset){.kind = kind,
                                   .pieces = host->pieces,
                                   .host = {.context = host,
                                            .lend_array = lend_array,
                                            .lend_positions = lend_positions,
                                            .lend_cells = lend_cells,
                                            .crop = crop,
                                            .add_array = add_array,
                                            .set_text = set_text}};
}

void host_release(test_host *host)
{
    ften_dataset_report_release(&host->report);
    ften_arena_release(&host->arena);
}

ften_mesh host_image(ften_extent points)
{
    return (ften_mesh){.kind = FTEN_MESH_IMAGE,
                       .extent = points,
                       .spacing = {1, 1, 1},
                       .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
}

int host_add_piece(test_host *host, ften_mesh mesh)
{
    int piece = host->dataset.piece_count++;
    if (piece == HOST_MOST_PIECES)
        abort();
    host->pieces[piece].mesh = mesh;
    host->output_extents[piece] = mesh.extent;
    return piece;
}

static void put_input(test_host *host, int piece, int association, ften_array array, void *values)
{
    host_arrays *arrays = inputs_of(host, piece, association);
    put(arrays, array, values);
    *(piece == FTEN_WHOLE_DATASET ? &host->dataset.field_data
                                  : &host->pieces[piece].data[association]) =
        (ften_array_list){arrays->descriptions, arrays->count};
}

void *host_add_input(test_host *host, int piece, ften_association association, const char *name,
                     ften_dtype dtype, int components)
{
    int64_t tuples = association == FTEN_FIELD_DATA
                         ? 1
                         : ften_count_samples(&host->pieces[piece].mesh, association);
    void *values =
        ften_arena_allocate(&host->arena, (size_t)(tuples * components), ften_dtype_size(dtype));
    put_input(host, piece, association, (ften_array){name, dtype, components, .tuples = tuples},
              values);
    return values;
}

const void *host_output(const test_host *host, int piece, ften_association association,
                        const char *name)
{
    const host_arrays *arrays = outputs_of((test_host *)host, piece, association);
    int place = place_of(arrays, name);
    return place < 0 ? NULL : arrays->values[place];
}

void host_pass_on(test_host *host)
{
    for (int piece = 0; piece < host->dataset.piece_count; piece++)
        for (int association = 0; association < 3; association++) {
            host_arrays *made = &host->outputs[piece][association];
            for (int i = 0; i < made->count; i++)
                put_input(host, piece, association, made->descriptions[i], made->values[i]);
            made->count = 0;
        }
}
