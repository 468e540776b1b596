/* Reads every position and cell of a mesh, so that nothing after it has to doubt them. */
#include "mesh/box.h"
#include "mesh/element.h"
#include "mesh/ranges.h"

#include <inttypes.h>
#include <pthread.h>

#define REFUSE_CELL(error, cell, format, ...)                                                      \
    ften_fail(error, FTEN_BAD_ARGUMENT, "cell %" PRId64 " of the mesh " format, cell, ##__VA_ARGS__)

typedef struct survey {
    pthread_mutex_t lock;
    int64_t first_bad;   /* or INT64_MAX; the lowest, so that the message is always the same */
    unsigned dimensions; /* a bit for each that a valid cell has */
    double level;        /* the z of the first valid point */
    ften_mesh_summary *summary;
} survey;

static bool list_is_within(const ften_index_lists *lists, int64_t number)
{
    if (number < 0 || number >= ften_view_length(&lists->offsets) - 1)
        return false;
    int64_t first = ften_view_index(&lists->offsets, number);
    int64_t end = ften_view_index(&lists->offsets, number + 1);
    return 0 <= first && first <= end && end <= ften_view_length(&lists->indices) &&
           end - first <= INT32_MAX;
}

static inline ften_status check_points(const ften_open_mesh *mesh, int64_t cell,
                                       ften_indices points, ften_error *error)
{
    int64_t count = mesh->counts[FTEN_POINT_DATA];
    for (int64_t i = 0; i < points.count; i++)
        if ((uint64_t)ften_index(points, i) >= (uint64_t)count)
            return REFUSE_CELL(error, cell,
                               "uses point %" PRId64 ", which is out of range: there are %" PRId64
                               " points",
                               ften_index(points, i), count);
    return FTEN_OK;
}

static bool faces_are_within(const ften_cells *cells, int64_t cell)
{
    if (ften_view_length(&cells->cell_faces.offsets)) {
        if (!list_is_within(&cells->cell_faces, cell))
            return false;
        ften_indices faces = ften_index_list(&cells->cell_faces, cell);
        for (int64_t i = 0; i < faces.count; i++)
            if (!list_is_within(&cells->face_points, ften_index(faces, i)))
                return false;
        return faces.count > 0;
    }
    int64_t length = ften_view_length(&cells->face_stream);
    int64_t place = cell < ften_view_length(&cells->face_starts)
                        ? ften_view_index(&cells->face_starts, cell)
                        : -1;
    if (place < 0 || place >= length)
        return false;
    int64_t face_count = ften_view_index(&cells->face_stream, place++);
    for (int64_t i = 0; i < face_count; i++) {
        int64_t count = place < length ? ften_view_index(&cells->face_stream, place++) : -1;
        if (count < 0 || count > length - place)
            return false;
        place += count;
    }
    return face_count > 0;
}

static ften_status check_polyhedron(const ften_open_mesh *mesh, const ften_cell *cell,
                                    ften_error *error)
{
    if (!faces_are_within(&mesh->data.cells, cell->number))
        return REFUSE_CELL(error, cell->number,
                           "is a polyhedron whose faces are missing or out of range");
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face);) {
        if (!face.corners.count)
            return REFUSE_CELL(error, cell->number, "has a face without points");
        FTEN_TRY(check_points(mesh, cell->number, face.corners, error));
    }
    return FTEN_OK;
}

static inline bool has_right_count(const ften_open_mesh *mesh, const ften_cell *cell)
{
    int degrees[3];
    if (cell->traits->point_count)
        return cell->points.count == cell->traits->point_count;
    if (cell->traits->basis != FTEN_NO_BASIS)
        return ften_cell_degrees(mesh, cell, degrees) != FTEN_NO_BASIS;
    if (cell->type == FTEN_QUADRATIC_POLYGON && cell->points.count % 2)
        return false;
    return cell->points.count > 0 || cell->type == FTEN_EMPTY_CELL;
}

static inline ften_status check_cell(const ften_open_mesh *mesh, int64_t number, ften_cell *cell,
                                     ften_error *error)
{
    int64_t place = number;
    const ften_cell_list *list = ften_list_of_cell(mesh, &place);
    if (!list_is_within(&list->points, place))
        return REFUSE_CELL(error, number,
                           "has offsets that fall, or lie outside its list of points");
    int type = list->family == FTEN_CELLS_TYPED ? list->types[place] : FTEN_EMPTY_CELL;
    if (type >= FTEN_CELL_TYPE_COUNT || !ften_cell_types[type].name)
        return REFUSE_CELL(error, number, "has the unknown cell type %d", type);
    ften_get_cell(mesh, number, cell);
    if (!has_right_count(mesh, cell))
        return REFUSE_CELL(error, number, "has %" PRId64 " points, which does not suit its %s, %s",
                           cell->points.count,
                           cell->traits->basis && !cell->traits->point_count ? "degrees or type"
                                                                             : "type",
                           cell->traits->name);
    FTEN_TRY(check_points(mesh, number, cell->points, error));
    return type == FTEN_POLYHEDRON ? check_polyhedron(mesh, cell, error) : FTEN_OK;
}

static void note_bad(survey *found, int64_t sample)
{
    pthread_mutex_lock(&found->lock);
    if (sample < found->first_bad)
        found->first_bad = sample;
    pthread_mutex_unlock(&found->lock);
}

static bool check_cell_range(const ften_open_mesh *mesh, void *context, ften_sample_range cells)
{
    survey *found = context;
    bool has_type[FTEN_CELL_TYPE_COUNT] = {0}, has_long_cells = false;
    unsigned dimensions = 0;
    ften_point_span span = {INT64_MAX, -1};
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        if (check_cell(mesh, number, &cell, NULL) != FTEN_OK) {
            note_bad(found, number);
            return true;
        }
        has_type[cell.type] = true;
        has_long_cells |= cell.points.count > UINT8_MAX;
        for (int64_t i = 0; i < cell.points.count; i++) {
            span.lowest = ften_min(span.lowest, ften_index(cell.points, i));
            span.highest = ften_max(span.highest, ften_index(cell.points, i));
        }
        if (cell.type != FTEN_EMPTY_CELL && !ften_is_invalid(mesh, FTEN_CELL_DATA, number))
            dimensions |= 1U << cell.traits->dimension;
    }
    found->summary->spans[cells.first / FTEN_RANGE_LENGTH] = span;
    pthread_mutex_lock(&found->lock);
    for (int type = 0; type < FTEN_CELL_TYPE_COUNT; type++)
        found->summary->has_type[type] |= has_type[type];
    found->summary->has_long_cells |= has_long_cells;
    found->dimensions |= dimensions;
    pthread_mutex_unlock(&found->lock);
    return true;
}

static bool is_finite(ften_vec position)
{
    return isfinite(position.x) && isfinite(position.y) && isfinite(position.z);
}

static bool check_point_range(const ften_open_mesh *mesh, void *context, ften_sample_range points)
{
    survey *found = context;
    bool is_level = true;
    for (int64_t point = points.first; point < points.end; point++) {
        if (ften_is_invalid(mesh, FTEN_POINT_DATA, point))
            continue;
        ften_vec position = ften_position(mesh, point);
        if (!is_finite(position)) {
            note_bad(found, point);
            break;
        }
        is_level &= position.z == found->level;
    }
    pthread_mutex_lock(&found->lock);
    found->summary->is_level &= is_level;
    pthread_mutex_unlock(&found->lock);
    return true;
}

/* The first sample whose invalidity is as asked, or else the count. */
static int64_t first_sample(const ften_open_mesh *mesh, ften_association association,
                            bool is_invalid)
{
    if (!mesh->data.invalid[association].bytes)
        return is_invalid ? mesh->counts[association] : 0;
    int64_t sample = 0;
    while (sample < mesh->counts[association] &&
           ften_is_invalid(mesh, association, sample) != is_invalid)
        sample++;
    return sample;
}

/* The points along an image's or a rectilinear mesh's three first edges stand for all. */
static void check_axes(const ften_open_mesh *mesh, survey *found)
{
    int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= mesh->lengths[axis++])
        for (int64_t i = 0; i < mesh->lengths[axis]; i++) {
            ften_vec position = ften_position(mesh, i * stride);
            found->summary->is_level &= position.z == found->level;
            if (!is_finite(position))
                note_bad(found, i * stride);
        }
}

static ften_status check_positions(const ften_open_mesh *mesh, survey *found, ften_error *error)
{
    int64_t count = mesh->counts[FTEN_POINT_DATA];
    int64_t first_valid = first_sample(mesh, FTEN_POINT_DATA, false);
    if (first_valid == count)
        return FTEN_OK;
    found->level = ften_position(mesh, first_valid).z;
    if (mesh->data.mesh.kind == FTEN_MESH_IMAGE || mesh->data.mesh.kind == FTEN_MESH_RECTILINEAR)
        check_axes(mesh, found);
    else
        FTEN_TRY(ften_for_ranges(mesh, count, check_point_range, found, error));
    if (found->first_bad == INT64_MAX)
        return FTEN_OK;
    ften_vec at = ften_position(mesh, found->first_bad);
    return ften_fail(error, FTEN_BAD_ARGUMENT,
                     "the position of point %" PRId64 " of the mesh is %s", found->first_bad,
                     isnan(at.x) || isnan(at.y) || isnan(at.z) ? "NaN" : "infinite");
}

static ften_status check_cells(const ften_open_mesh *mesh, survey *found, ften_error *error)
{
    int64_t count = mesh->counts[FTEN_CELL_DATA];
    ften_cell cell;
    if (mesh->data.mesh.kind == FTEN_MESH_UNSTRUCTURED) {
        FTEN_TRY(ften_for_ranges(mesh, count, check_cell_range, found, error));
        return found->first_bad == INT64_MAX ? FTEN_OK
                                             : check_cell(mesh, found->first_bad, &cell, error);
    }
    if (count) {
        ften_get_cell(mesh, 0, &cell);
        found->summary->has_type[cell.type] = true;
        if (first_sample(mesh, FTEN_CELL_DATA, false) < count)
            found->dimensions = 1U << cell.traits->dimension;
    }
    return FTEN_OK;
}

ften_status ften_check_mesh_content(ften_open_mesh *mesh, const void *request,
                                    ften_product *product, ften_error *error)
{
    (void)request;
    ften_mesh_summary *summary = ften_product_allocate(product, 1, sizeof *summary, error);
    if (!summary)
        return FTEN_NO_MEMORY;
    *summary =
        (ften_mesh_summary){.is_level = true, .lowest_dimension = -1, .highest_dimension = -1};
    if (mesh->data.mesh.kind == FTEN_MESH_UNSTRUCTURED) {
        summary->spans =
            ften_product_allocate(product, ften_range_count(mesh->counts[FTEN_CELL_DATA]),
                                  sizeof(ften_point_span), error);
        if (!summary->spans)
            return FTEN_NO_MEMORY;
    }
    survey found = {.lock = PTHREAD_MUTEX_INITIALIZER, .first_bad = INT64_MAX, .summary = summary};
    ften_status status = check_positions(mesh, &found, error);
    if (status == FTEN_OK)
        status = check_cells(mesh, &found, error);
    pthread_mutex_destroy(&found.lock);
    for (int i = 0; i < 2; i++)
        summary->has_invalid[i] = first_sample(mesh, i, true) < mesh->counts[i];
    if (found.dimensions) {
        summary->lowest_dimension = __builtin_ctz(found.dimensions);
        summary->highest_dimension = 31 - __builtin_clz(found.dimensions);
    }
    summary->has_one_dimension = true;
    for (int type = 0; type < FTEN_CELL_TYPE_COUNT; type++)
        if (summary->has_type[type] &&
            ften_cell_types[type].dimension != summary->highest_dimension)
            summary->has_one_dimension = false;
    return status;
}
