/* Lending each volume the values on the surface blocks that bound it. Every rank learns all patch
 * faces, since a reader may give a volume and its walls to different ranks. */
#include "dataset/frame.h"
#include "dataset/meshes.h"
#include "dataset/ranks.h"
#include "mesh/patches.h"
#include "mesh/values.h"

#include <string.h>

typedef struct patches {
    ften_frame *frame;
    ften_list names;      /* of the arrays that derivatives read on patches */
    ften_list components; /* of each, as int */
    int width;            /* their sum */
    ften_list faces;      /* of ften_patch_face */
    ften_list values;     /* `width` doubles for each */
} patches;

static bool is_volume(const ften_task *task)
{
    return task->site.kind == FTEN_MESH_UNSTRUCTURED && task->site.mesh &&
           ften_mesh_highest_dimension(task->site.mesh) == 3;
}

static bool is_read_on_patches(const ften_task *task, int field)
{
    return task->bound->fields.sources[field].association == FTEN_CELL_DATA &&
           ften_program_reads_field_in(task->program, field, FTEN_SPACE_PATCHES);
}

/* Collective. The first volume of all speaks for the others. */
static ften_status list_arrays(patches *self, bool *has_volume)
{
    ften_execution *execution = self->frame->execution;
    const ften_task *volume = NULL;
    FTEN_FOR_EACH_TASK (task, self->frame)
        volume = !volume && is_volume(task) ? task : volume;
    int speaker;
    FTEN_TRY(ften_first_rank(execution, volume, &speaker));
    *has_volume = speaker >= 0;
    ften_list names = {0}, components = {0};
    for (int i = 0; volume && speaker == execution->rank && i < volume->bound->fields.count; i++) {
        if (!is_read_on_patches(volume, i))
            continue;
        FTEN_TRY(FTEN_APPEND(execution, &names, volume->bound->fields.types[i].name));
        FTEN_TRY(FTEN_APPEND(execution, &components, volume->bound->fields.types[i].components));
    }
    FTEN_TRY(ften_ranks_gather_texts(execution, &names, &self->names));
    return ften_ranks_gather(execution, components.items, components.count, sizeof(int),
                             &self->components);
}

/* The place in the piece's cell data of the array of that number, or -1 if it has none that fits.
 */
static int find_array(const patches *self, int piece, int number)
{
    const ften_dataset_piece *described = &self->frame->execution->dataset->pieces[piece];
    const ften_array_list *list = &described->data[FTEN_CELL_DATA];
    int index = ften_find_array(list, ((const char **)self->names.items)[number]);
    const ften_array *array = index < 0 ? NULL : &list->arrays[index];
    return array && array->dtype && !array->why_unusable &&
                   array->components == ((int *)self->components.items)[number] &&
                   array->tuples == ften_count_samples(&described->mesh, FTEN_CELL_DATA)
               ? index
               : -1;
}

/* Collective. An array that only the volume has must not keep the others from their walls. */
static ften_status keep_arrays_of_surfaces(patches *self, const ften_list *surfaces)
{
    ften_list found = {0};
    ften_execution *execution = self->frame->execution;
    for (int number = 0; number < self->names.count; number++) {
        bool has = false;
        FTEN_FOR_EACH (const int, piece, *surfaces)
            has |= find_array(self, *piece, number) >= 0;
        if (has)
            FTEN_TRY(FTEN_APPEND(execution, &found, number));
    }
    FTEN_TRY(ften_ranks_gather(execution, found.items, found.count, sizeof(int), &found));
    const char **names = self->names.items;
    int *components = self->components.items;
    int kept = 0;
    for (int number = 0; number < self->names.count; number++) {
        bool has = false;
        FTEN_FOR_EACH (const int, other, found)
            has |= *other == number;
        if (!has)
            continue;
        names[kept] = names[number];
        self->width += components[kept++] = components[number];
    }
    self->names.count = self->components.count = kept;
    return FTEN_OK;
}

static ften_status add_faces(patches *self, int piece, const ften_patch_face *faces, int64_t count)
{
    ften_execution *execution = self->frame->execution;
    void *added;
    double *values;
    FTEN_TRY(ften_lengthen(execution, &self->faces, count, sizeof *faces, &added));
    memcpy(added, faces, (size_t)count * sizeof *faces);
    FTEN_TRY(ften_lengthen(execution, &self->values, count * self->width, sizeof *values,
                           (void **)&values));
    for (int number = 0; number < self->names.count; number++) {
        const ften_field *field;
        FTEN_TRY(ften_borrow_array(execution, piece, FTEN_CELL_DATA,
                                   find_array(self, piece, number), &field));
        for (int c = 0; c < ((int *)self->components.items)[number]; c++, values++)
            for (int64_t i = 0; i < count; i++)
                values[i * self->width] = ften_view_value(&field->components[c], faces[i].cell);
    }
    return FTEN_OK;
}

static ften_status offer_piece(patches *self, int piece)
{
    ften_execution *execution = self->frame->execution;
    for (int number = 0; number < self->names.count; number++)
        if (find_array(self, piece, number) < 0)
            return FTEN_OK;
    ften_mesh_data data;
    ften_open_mesh *surface;
    const ften_patch_face *faces;
    int64_t count;
    FTEN_TRY(ften_borrow_mesh(execution, piece, &data));
    FTEN_TRY(ften_open_mesh_of(execution, &data, self->frame->session->meshes, &surface));
    FTEN_TRY(ften_mesh_patch_faces(surface, &faces, &count, &execution->error));
    return count ? add_faces(self, piece, faces, count) : FTEN_OK;
}

/* The faces' values of a field, in the type that the volume's program was compiled for. Leaves the
 * field empty if the patches do not have it. */
static ften_status pick_values(const patches *self, const ften_field_type *type,
                               const ften_patch_match *match, ften_field *field)
{
    ften_execution *execution = self->frame->execution;
    const int *components = self->components.items;
    int number = 0;
    int column = 0;
    while (number < self->names.count &&
           strcmp(((char **)self->names.items)[number], type->name) != 0)
        column += components[number++];
    if (number == self->names.count || components[number] != type->components)
        return FTEN_OK;
    int64_t count = match->samples.count;
    double *picked;
    FTEN_TRY(
        ften_take_buffer(execution, count * type->components, sizeof *picked, (void **)&picked));
    for (int64_t i = 0; i < count; i++)
        memcpy(picked + i * type->components,
               (double *)self->values.items + (int64_t)match->faces[i] * self->width + column,
               (size_t)type->components * sizeof *picked);
    ften_view all = {
        .data = picked, .dtype = FTEN_FLOAT64, .shape = {1, {count * type->components}, {1}}};
    const void *converted;
    FTEN_TRY(ften_flatten_view(execution, &all, type->dtype, &converted));
    return ften_view_tuples(execution, (void *)converted, type->dtype, type->components, count,
                            &field->components);
}

static ften_status count_own_faces(ften_execution *execution, const ften_task *task)
{
    const uint8_t *flags;
    FTEN_TRY(ften_borrow_ghost_flags(execution, task->bound->piece, FTEN_CELL_DATA, &flags));
    for (int64_t i = 0; i < task->site.patches->count; i++) {
        int32_t cell = task->site.patches->cells[i];
        execution->report->patch_faces +=
            cell < task->placed->mesh.cell_count && !(flags && flags[cell] & FTEN_GHOST_DUPLICATE);
    }
    return FTEN_OK;
}

static ften_status lend_to(const patches *self, const ften_patch_index *index, ften_task *task)
{
    ften_execution *execution = self->frame->execution;
    const ften_field_list *listed = &task->bound->fields;
    ften_patch_match *match;
    ften_field *fields, *positions;
    FTEN_TAKE(execution, match, 1);
    FTEN_TRY(ften_mesh_match_patches(task->site.mesh, index, match, &execution->error));
    if (!match->samples.count)
        return FTEN_OK;
    bool *lacks, takes;
    FTEN_TAKE(execution, fields, listed->count + ften_program_supply_count(task->program));
    FTEN_TAKE(execution, lacks, listed->count);
    for (int i = 0; i < listed->count; i++) {
        if (!is_read_on_patches(task, i))
            continue;
        FTEN_TRY(pick_values(self, &listed->types[i], match, &fields[i]));
        lacks[i] = !fields[i].components;
    }
    FTEN_TRY(ften_program_takes_patches(task->program, lacks, &takes, &execution->error));
    if (!takes)
        return FTEN_OK;
    FTEN_TAKE(execution, positions, 1);
    FTEN_TRY(ften_view_tuples(execution, (void *)match->samples.positions, FTEN_FLOAT64, 3,
                              match->samples.count, &positions->components));
    task->fields[FTEN_SPACE_PATCHES] = fields;
    task->site.patches = &match->samples;
    task->site.patches_lack = lacks;
    task->site.samples[FTEN_SPACE_PATCHES].piece = (ften_piece){
        .extent = ften_list_extent(match->samples.count), .fields = fields, .positions = positions};
    return count_own_faces(execution, task);
}

static void free_index(void *index)
{
    ften_patch_index_free(index);
}

ften_status ften_join_patches(ften_frame *frame)
{
    ften_execution *execution = frame->execution;
    patches self = {.frame = frame};
    bool has_volume;
    FTEN_TRY(list_arrays(&self, &has_volume));
    if (!has_volume)
        return FTEN_OK;
    ften_list surfaces = {0};
    for (int piece = 0, dimension; piece < execution->dataset->piece_count; piece++) {
        FTEN_TRY(ften_find_dimension(execution, piece, &dimension));
        if (dimension == 2)
            FTEN_TRY(FTEN_APPEND(execution, &surfaces, piece));
    }
    FTEN_TRY(keep_arrays_of_surfaces(&self, &surfaces));
    FTEN_FOR_EACH (const int, piece, surfaces)
        FTEN_TRY(offer_piece(&self, *piece));
    FTEN_TRY(ften_ranks_gather(execution, self.faces.items, self.faces.count,
                               sizeof(ften_patch_face), &self.faces));
    FTEN_TRY(ften_ranks_gather(execution, self.values.items, self.values.count, sizeof(double),
                               &self.values));
    if (!self.faces.count)
        return FTEN_OK;
    ften_patch_index *index;
    FTEN_TRY(
        ften_patch_index_create(self.faces.items, self.faces.count, &index, &execution->error));
    FTEN_TRY(ften_release_later(execution, free_index, index));
    FTEN_FOR_EACH_TASK (task, frame)
        if (is_volume(task))
            FTEN_TRY(lend_to(&self, index, task));
    return FTEN_OK;
}
