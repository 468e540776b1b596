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

static ften_status take_indices(ften_execution *execution, int64_t count, int64_t **indices,
                                ften_view *view)
{
    FTEN_TRY(ften_take_buffer(execution, count, sizeof **indices, (void **)indices));
    *view = (ften_view){.data = *indices, .dtype = FTEN_INT64, .shape = {1, {count}, {1}}};
    return FTEN_OK;
}

static ften_status join_cells(ften_execution *execution, const ften_open_mesh *own,
                              const ften_ghost_cells *ghosts, ften_cells *cells)
{
    cell_writer writer = {0};
    write_cells(&writer, own, ghosts);
    ften_cell_list *list = cells->lists;
    FTEN_TRY(ften_take_buffer(execution, writer.cell_count, 1, (void **)&writer.types));
    *cells = (ften_cells){.lists = {{.count = writer.cell_count, .types = writer.types}}};
    FTEN_TRY(
        take_indices(execution, writer.cell_count + 1, &writer.offsets, &list->points.offsets));
    FTEN_TRY(take_indices(execution, writer.point_count, &writer.points, &list->points.indices));
    if (writer.stream_length) {
        FTEN_TRY(
            take_indices(execution, writer.stream_length, &writer.stream, &cells->face_stream));
        FTEN_TRY(
            take_indices(execution, writer.cell_count, &writer.face_starts, &cells->face_starts));
    }
    writer.offsets[0] = 0;
    write_cells(&writer, own, ghosts);
    return FTEN_OK;
}

static ften_status join_positions(ften_execution *execution, const ften_open_mesh *own,
                                  const ften_ghost_cells *ghosts, ften_mesh_data *grown)
{
    ften_point_position *positions;
    FTEN_TRY(ften_take_buffer(execution, grown->mesh.point_count, sizeof *positions,
                              (void **)&positions));
    int64_t count = 0;
    for (; count < own->counts[FTEN_POINT_DATA]; count++)
        positions[count] = ften_position_of_point(own, count);
    FTEN_FOR_EACH (const ften_point_position, position, ghosts->positions)
        positions[count++] = *position;
    execution->report->bytes_copied += count * (int64_t)sizeof *positions;
    const ften_view *views;
    FTEN_TRY(ften_view_tuples(execution, positions, FTEN_FLOAT64, 3, count, &views));
    memcpy(grown->positions, views, sizeof grown->positions);
    return FTEN_OK;
}

static ften_status join_values(ften_execution *execution, const ften_list *arrays,
                               const char *added, int64_t own_count, int64_t count)
{
    FTEN_TRY(ften_widen_carried(execution, arrays, count));
    ften_extent own = ften_list_extent(own_count);
    FTEN_FOR_EACH (const ften_carried_array, array, *arrays)
        ften_copy_samples(array->own, array->components, own, own, array->filled, own);
    for (int64_t sample = own_count; sample < count; sample++) {
        FTEN_FOR_EACH (const ften_carried_array, array, *arrays) {
            int64_t size = ften_tuple_bytes(array);
            memcpy((char *)array->filled + sample * size, added, (size_t)size);
            added += size;
        }
    }
    return FTEN_OK;
}

ften_status ften_grow_mesh(ften_execution *execution, const ften_open_mesh *own,
                           const ften_ghost_cells *ghosts, ften_mesh_data *grown)
{
    grown->mesh.point_count = own->counts[FTEN_POINT_DATA] + ghosts->positions.count;
    grown->mesh.cell_count = own->counts[FTEN_CELL_DATA] + ghosts->cell_types.count;
    FTEN_TRY(join_cells(execution, own, ghosts, &grown->cells));
    FTEN_TRY(join_positions(execution, own, ghosts, grown));
    for (ften_association each = FTEN_POINT_DATA; each <= FTEN_CELL_DATA; each++)
        FTEN_TRY(join_values(execution, &ghosts->arrays[each], ghosts->values[each].items,
                             own->counts[each], ften_count_samples(&grown->mesh, each)));
    return FTEN_OK;
}
