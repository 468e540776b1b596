#include "mesh/cells.h"

#include "mesh/box.h"

void ften_get_structured_cell(const ften_open_mesh *mesh, int64_t number, ften_cell *cell)
{
    static const int types[] = {FTEN_VERTEX, FTEN_LINE, FTEN_QUAD, FTEN_HEXAHEDRON};
    int64_t first = 0, stride = 1, steps[3] = {0};
    int dimension = 0;
    for (int axis = 0; axis < 3; stride *= mesh->lengths[axis++]) {
        int64_t cell_count = mesh->lengths[axis] - 1;
        if (cell_count < 1)
            continue;
        steps[dimension++] = stride;
        first += number % cell_count * stride;
        number /= cell_count;
    }
    int64_t base[] = {first, first + steps[0], first + steps[0] + steps[1], first + steps[1]};
    for (int i = 0; i < 4; i++) {
        cell->corners[i] = base[i];
        cell->corners[4 + i] = base[i] + steps[2];
    }
    cell->type = types[dimension];
    cell->points = (ften_indices){cell->corners, 1 << dimension, true};
}

int ften_polydata_type(ften_cell_family family, int64_t point_count)
{
    if (!point_count)
        return FTEN_EMPTY_CELL;
    switch (family) {
    case FTEN_CELLS_VERTICES:
        return FTEN_POLY_VERTEX;
    case FTEN_CELLS_LINES:
        return point_count == 2 ? FTEN_LINE : FTEN_POLY_LINE;
    case FTEN_CELLS_POLYGONS:
        return point_count == 3 ? FTEN_TRIANGLE : point_count == 4 ? FTEN_QUAD : FTEN_POLYGON;
    default:
        return FTEN_STRIP;
    }
}

bool ften_cell_is_whole(const ften_open_mesh *mesh, const ften_cell *cell)
{
    for (int64_t i = 0; mesh->summary.has_invalid[FTEN_POINT_DATA] && i < cell->points.count; i++)
        if (ften_is_invalid(mesh, FTEN_POINT_DATA, ften_index(cell->points, i)))
            return false;
    return !ften_is_invalid(mesh, FTEN_CELL_DATA, cell->number);
}

static bool next_polyhedron_face(const ften_cells *cells, int64_t cell, int64_t number,
                                 ften_face *face)
{
    if (ften_view_length(&cells->cell_faces.offsets)) {
        ften_indices faces = ften_index_list(&cells->cell_faces, cell);
        if (number < faces.count)
            face->corners = ften_index_list(&cells->face_points, ften_index(faces, number));
        return number < faces.count;
    }
    int64_t start = ften_view_index(&cells->face_starts, cell);
    if (number >= ften_view_index(&cells->face_stream, start))
        return false;
    int64_t place = number ? face->stream_place : start + 1;
    int64_t count = ften_view_index(&cells->face_stream, place);
    face->corners = ften_indices_in(&cells->face_stream, place + 1, count);
    face->stream_place = place + 1 + count;
    return true;
}

static bool set_edge(ften_face *face, const ften_cell *cell, int64_t from, int64_t to)
{
    face->tabled[0] = ften_index(cell->points, from);
    face->tabled[1] = ften_index(cell->points, to);
    face->corners = (ften_indices){face->tabled, 2, true};
    return true;
}

bool ften_next_face(const ften_open_mesh *mesh, const ften_cell *cell, ften_face *face)
{
    int64_t number = face->next++, count = cell->points.count;
    switch (cell->traits->outline) {
    case FTEN_POINT_SET:
        return false;
    case FTEN_POLYHEDRON:
        return next_polyhedron_face(&mesh->data.cells, cell->number, number, face);
    case FTEN_POLY_LINE:
        face->tabled[0] = ften_index(cell->points, number ? count - 1 : 0);
        face->corners = (ften_indices){face->tabled, 1, true};
        return number < 2;
    case FTEN_STRIP:
        return number < count &&
               set_edge(face, cell, ften_max(number - 1, 0), ften_min(number + 1, count - 1));
    case FTEN_POLYGON:
        count /= cell->type == FTEN_QUADRATIC_POLYGON ? 2 : 1;
        return number < count && set_edge(face, cell, number, (number + 1) % count);
    default: {
        const uint8_t *row = ften_face_tables[cell->traits->outline][number];
        for (int i = 0; i < row[0]; i++)
            face->tabled[i] = ften_index(cell->points, row[1 + i]);
        face->corners = (ften_indices){face->tabled, row[0], true};
        return row[0];
    }
    }
}

ften_vec ften_mean_position(const ften_open_mesh *mesh, ften_indices points)
{
    ften_vec first = ften_position(mesh, ften_index(points, 0)), sum = {0};
    for (int64_t i = 1; i < points.count; i++)
        sum = ften_vec_add(sum, ften_offset(mesh, ften_index(points, i), first));
    return ften_vec_step(first, 1 / (double)points.count, sum);
}
