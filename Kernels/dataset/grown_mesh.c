/* A piece's own cells and its ghost cells as one mesh. */
#include "dataset/ghost_cells.h"

#include "mesh/cells.h"

#include <string.h>

/* It counts while its arrays are null, and then writes. */
typedef struct cell_writer {
    uint8_t *types;
    int64_t *offsets, *points, *face_starts, *stream;
    int64_t cell_count, point_count, stream_length;
} cell_writer;

int64_t ften_write_face_stream(const ften_open_mesh *mesh, const ften_cell *cell, int64_t *words)
{
    if (cell->type != FTEN_POLYHEDRON)
        return 0;
    int64_t length = 1;
    int64_t face_count = 0;
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face); face_count++) {
        for (int64_t i = -1; words && i < face.corners.count; i++)
            words[length + 1 + i] = i < 0 ? face.corners.count : ften_index(face.corners, i);
        length += 1 + face.corners.count;
    }
    if (words)
        words[0] = face_count;
    return length;
}

static void write_cell(cell_writer *self, int type, ften_indices points, int64_t stream_length)
{
    if (self->types) {
        self->types[self->cell_count] = (uint8_t)type;
        for (int64_t i = 0; i < points.count; i++)
            self->points[self->point_count + i] = ften_index(points, i);
        self->offsets[self->cell_count + 1] = self->point_count + points.count;
    }
    if (self->face_starts)
        self->face_starts[self->cell_count] = stream_length ? self->stream_length : -1;
    self->cell_count++;
    self->point_count += points.count;
    self->stream_length += stream_length;
}

static void write_cells(cell_writer *self, const ften_open_mesh *own,
                        const ften_ghost_cells *ghosts)
{
    self->cell_count = self->point_count = self->stream_length = 0;
    for (int64_t number = 0; number < own->counts[FTEN_CELL_DATA]; number++) {
        ften_cell cell;
        ften_get_cell(own, number, &cell);
        int64_t *stream = self->stream ? self->stream + self->stream_length : NULL;
        write_cell(self, cell.type, cell.points, ften_write_face_stream(own, &cell, stream));
    }
    const int64_t *words = ghosts->cell_words.items;
    FTEN_FOR_EACH (const uint8_t, type, ghosts->cell_types) {
        if (self->stream)
            memcpy(self->stream + self->stream_length, words + 2 + words[0], (size_t)words[1] * 8);
        write_cell(self, *type, (ften_indices){words + 2, words[0], true}, words[1]);
        words += 2 + words[0] + words[1];
    }
}

/* Makes the cells use the originals of twins. `originals` has an entry for each point. */
static void join_twins(const cell_writer *cells, const ften_list *twins, int64_t point_count,
                       int32_t *originals)
{
    for (int32_t point = 0; point < point_count; point++)
        originals[point] = point;
    FTEN_FOR_EACH (const ften_twin, twin, *twins)
        originals[twin->point] = twin->original;
    for (int64_t i = 0; i < cells->point_count; i++)
        cells->points[i] = originals[cells->points[i]];
    for (int64_t *word = cells->stream; word && word < cells->stream + cells->stream_length;)
        for (int64_t faces = *word++; faces > 0; faces--)
            for (int64_t corners = *word++; corners > 0; corners--, word++)
                *word = originals[*word];
}

/* Takes `count` indices from the front of `*room`. */
static int64_t *take_indices(int64_t **room, int64_t count, ften_view *view)
{
    *view = (ften_view){.data = *room, .dtype = FTEN_INT64, .shape = {1, {count}, {1}}};
    *room += count;
    return view->data;
}

static ften_status join_cells(const ften_open_mesh *own, const ften_ghost_cells *ghosts,
                              ften_mesh_data *grown, ften_product *product, ften_error *error)
{
    cell_writer writer = {0};
    write_cells(&writer, own, ghosts);
    int64_t count = writer.cell_count,
            face_words = writer.stream_length ? writer.stream_length + count : 0;
    writer.types = ften_product_allocate(product, count, 1, error);
    int64_t *room =
        ften_product_allocate(product, count + 1 + writer.point_count + face_words, 8, error);
    if (!writer.types || !room)
        return FTEN_NO_MEMORY;
    ften_cell_list *list = grown->cells.lists;
    *list = (ften_cell_list){.count = count, .types = writer.types};
    writer.offsets = take_indices(&room, count + 1, &list->points.offsets);
    writer.points = take_indices(&room, writer.point_count, &list->points.indices);
    if (face_words) {
        writer.stream = take_indices(&room, writer.stream_length, &grown->cells.face_stream);
        writer.face_starts = take_indices(&room, count, &grown->cells.face_starts);
    }
    writer.offsets[0] = 0;
    write_cells(&writer, own, ghosts);
    if (!ghosts->twins.count)
        return FTEN_OK;
    int32_t *originals = malloc((size_t)grown->mesh.point_count * sizeof *originals);
    if (!originals)
        return ften_fail_memory(error);
    join_twins(&writer, &ghosts->twins, grown->mesh.point_count, originals);
    free(originals);
    return FTEN_OK;
}

static ften_status join_positions(const ften_open_mesh *own, const ften_ghost_cells *ghosts,
                                  ften_mesh_data *grown, ften_product *product, ften_error *error)
{
    ften_point_position *positions =
        ften_product_allocate(product, grown->mesh.point_count, sizeof *positions, error);
    if (!positions)
        return FTEN_NO_MEMORY;
    int64_t count = 0;
    for (; count < own->counts[FTEN_POINT_DATA]; count++)
        positions[count] = ften_position_of_point(own, count);
    FTEN_FOR_EACH (const ften_point_position, position, ghosts->positions)
        positions[count++] = *position;
    for (int axis = 0; axis < 3; axis++)
        grown->positions[axis] = (ften_view){
            .data = positions->at + axis, .dtype = FTEN_FLOAT64, .shape = {1, {count}, {3}}};
    return FTEN_OK;
}

/* Copies the items to the front of `*room`. */
static void *keep(char **room, const ften_list *list, size_t size)
{
    void *kept = *room;
    if (list->count)
        memcpy(kept, list->items, (size_t)list->count * size);
    *room += (size_t)list->count * size;
    return kept;
}

ften_status ften_make_grown_mesh(ften_open_mesh *own, const void *request, ften_product *product,
                                 ften_error *error)
{
    const ften_ghost_cells *ghosts = request;
    const ften_list *sources = ghosts->sources;
    size_t bytes = ((size_t)sources[0].count + sources[1].count) * sizeof(ften_sample_source) +
                   ghosts->twins.count * sizeof(ften_twin);
    ften_grown_mesh *grown = ften_product_allocate(product, 1, sizeof *grown + bytes, error);
    if (!grown)
        return FTEN_NO_MEMORY;
    *grown = (ften_grown_mesh){.twins.count = ghosts->twins.count};
    if (!ghosts->cell_types.count && !ghosts->twins.count)
        return FTEN_OK;
    char *room = (char *)(grown + 1);
    for (int i = 0; i < 2; i++)
        grown->sources[i] = keep(&room, &sources[i], sizeof(ften_sample_source));
    grown->twins.items = keep(&room, &ghosts->twins, sizeof(ften_twin));
    grown->data.mesh =
        (ften_mesh){.kind = FTEN_MESH_UNSTRUCTURED,
                    .point_count = own->counts[FTEN_POINT_DATA] + sources[FTEN_POINT_DATA].count,
                    .cell_count = own->counts[FTEN_CELL_DATA] + sources[FTEN_CELL_DATA].count};
    FTEN_TRY(join_cells(own, ghosts, &grown->data, product, error));
    return join_positions(own, ghosts, &grown->data, product, error);
}
