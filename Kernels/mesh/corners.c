#include "mesh/corners.h"

#include "fieldtensor/memory.h"
#include "mesh/gradient.h"
#include "mesh/links.h"

#include <pthread.h>
#include <string.h>

enum {
    MOST_CORNERS = 80, /* at one point; three times as many must fit a byte */
    SLOT_BITS = 10,
    NO_PLACE = UINT8_MAX
};

/* Places in a cell. Face i lies between edges i and i + 1. */
typedef struct corner_shape {
    uint8_t ends[3];
    uint8_t faces[3];
    uint8_t opposites[3]; /* across each face; NO_PLACE in a triangle */
    bool is_plain;
} corner_shape;

static corner_shape corner_shapes[FTEN_PYRAMID + 1][8];

/* A solid's faces are wound alike, so the edge by which one comes to a corner is that by which the
 * next leaves. */
static void trace_corner(int type, int place, corner_shape *shape)
{
    int turn = 0, end = NO_PLACE;
    for (int face = 0; turn < 3; face = ften_face_tables[type][face + 1][0] ? face + 1 : 0) {
        int count = ften_face_tables[type][face][0];
        const uint8_t *ring = ften_face_tables[type][face] + 1;
        const uint8_t *own = memchr(ring, place, count);
        if (!own || (turn && ring[(own - ring + 1) % count] != end))
            continue;
        shape->ends[turn] = ring[(own - ring + 1) % count];
        shape->faces[turn] = face;
        shape->opposites[turn++] = count == 4 ? ring[(own - ring + 2) % 4] : NO_PLACE;
        end = ring[(own - ring + count - 1) % count];
    }
    shape->is_plain = end == shape->ends[0];
}

static void trace_corners(void)
{
    for (int type = FTEN_TETRAHEDRON; type <= FTEN_PYRAMID; type++)
        for (int place = 0; place < ften_cell_types[type].point_count; place++)
            trace_corner(type, place, &corner_shapes[type][place]);
}

void ften_prepare_corners(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, trace_corners);
}

typedef struct corner {
    const corner_shape *shape;
    int64_t start; /* of its cell's points */
    int32_t cell;
} corner;

/* The plain corners at a point, and for each the far ends of its three edges. */
typedef struct star {
    corner corners[MOST_CORNERS];
    uint32_t ends[3 * MOST_CORNERS];
} star;

static inline __attribute__((always_inline)) int gather_as(const ften_open_mesh *mesh,
                                                           int64_t point, bool is_wide, star *found)
{
    const ften_cell_list *list = mesh->data.cells.lists;
    const ften_indices offsets = {.data = list->points.offsets.data, .is_wide = is_wide};
    const ften_indices points = {.data = list->points.indices.data, .is_wide = is_wide};
    const ften_links links = mesh->links;
    const uint8_t *types = list->types;
    int count = 0;
    for (int64_t link = links.starts[point], end = links.starts[point + 1]; link < end; link++) {
        int32_t cell = links.cells[link];
        if (types[cell] < FTEN_TETRAHEDRON || types[cell] > FTEN_PYRAMID)
            continue;
        const corner_shape *shape = &corner_shapes[types[cell]][ften_link_place(&links, link)];
        if (!shape->is_plain)
            continue;
        int64_t start = ften_index(offsets, cell);
        found->corners[count] = (corner){shape, start, cell};
        for (int edge = 0; edge < 3; edge++)
            found->ends[3 * count + edge] = ften_index(points, start + shape->ends[edge]);
        count++;
    }
    return count;
}

/* Returns how many it found: none if there are too many, or the cells are not listed as usual. */
static int gather(const ften_open_mesh *mesh, int64_t point, star *found)
{
    const ften_cell_list *list = mesh->data.cells.lists;
    ften_dtype dtype = list->points.indices.dtype;
    if (list->family != FTEN_CELLS_TYPED || list->count != mesh->counts[FTEN_CELL_DATA] ||
        list->points.offsets.dtype != dtype ||
        mesh->links.starts[point + 1] - mesh->links.starts[point] > MOST_CORNERS)
        return 0;
    return dtype == FTEN_INT64 ? gather_as(mesh, point, true, found)
                               : gather_as(mesh, point, false, found);
}

/* For each key, the place of the last that equals it. Unlike an ordinary hash table, this has no
 * step that waits for the one before, and no branch that is hard to guess. */
static inline void find_last_equals(const uint32_t *keys, int count, uint8_t *lasts)
{
    uint8_t slots[1 << SLOT_BITS];
    for (int i = 0; i < count; i++)
        slots[keys[i] * 0x9E3779B1U >> (32 - SLOT_BITS)] = (uint8_t)i;
    for (int i = 0; i < count; i++) {
        int last = slots[keys[i] * 0x9E3779B1U >> (32 - SLOT_BITS)];
        while (__builtin_expect(keys[last] != keys[i], 0))
            last--;
        lasts[i] = (uint8_t)last;
    }
}

static bool has_invalid_sample(const ften_open_mesh *mesh, const star *around, int count)
{
    const bool *has_invalid = mesh->summary.has_invalid;
    for (int i = 0; (has_invalid[0] || has_invalid[1]) && i < 3 * count; i++)
        if (ften_is_invalid(mesh, FTEN_POINT_DATA, around->ends[i]) ||
            ften_is_invalid(mesh, FTEN_CELL_DATA, around->corners[i / 3].cell))
            return true;
    return false;
}

bool ften_fill_plain_point_row(const ften_open_mesh *mesh, int64_t point, ften_sparse_row *row)
{
    star around;
    int count = gather(mesh, point, &around), neighbour_count = 0;
    if (!count || count < mesh->links.starts[point + 1] - mesh->links.starts[point] ||
        has_invalid_sample(mesh, &around, count))
        return false;
    uint8_t lasts[3 * MOST_CORNERS], neighbours[3 * MOST_CORNERS];
    find_last_equals(around.ends, 3 * count, lasts);
    for (int i = 0; i < 3 * count; i++) {
        neighbours[neighbour_count] = (uint8_t)i;
        neighbour_count += lasts[i] == i;
    }

    ften_vec origin = ften_position(mesh, point);
    ften_vec offsets[3 * MOST_CORNERS], weights[3 * MOST_CORNERS];
    double longest = 0, smallest = INFINITY, largest = 0, share = 1.0 / count;
    for (int i = 0; i < neighbour_count; i++) {
        ften_vec offset = offsets[neighbours[i]] =
            ften_offset(mesh, around.ends[neighbours[i]], origin);
        weights[neighbours[i]] = (ften_vec){0};
        longest = ften_vec_square(offset) > longest ? ften_vec_square(offset) : longest;
    }
    for (const uint8_t *own = lasts; own < lasts + 3 * count; own += 3) {
        ften_vec a = offsets[own[0]], b = offsets[own[1]], c = offsets[own[2]];
        ften_vec facing_a = ften_vec_cross(b, c);
        double volume = ften_vec_dot(facing_a, a), factor = share / volume;
        smallest = fabs(volume) < smallest ? fabs(volume) : smallest;
        largest = fabs(volume) > largest ? fabs(volume) : largest;
        a = ften_vec_scale(factor, a);
        weights[own[0]] = ften_vec_step(weights[own[0]], factor, facing_a);
        weights[own[1]] = ften_vec_add(weights[own[1]], ften_vec_cross(c, a));
        weights[own[2]] = ften_vec_add(weights[own[2]], ften_vec_cross(a, b));
    }
    if (!(smallest > FTEN_COLLAPSED_VOLUME * largest &&
          smallest > 3 * FTEN_COLLAPSED_HEIGHT * longest * sqrt(longest)))
        return false;
    for (int i = 0; i < neighbour_count; i++)
        ften_row_append(row, around.ends[neighbours[i]], weights[neighbours[i]]);
    return true;
}

typedef struct owned_face {
    int32_t cell;
    int32_t number;
    uint32_t others[3]; /* the two corners beside the point, in order, and any opposite one */
} owned_face;

/* Each face belongs to its lowest point, so no two threads write the same pair. */
static int list_owned_faces(const ften_open_mesh *mesh, int64_t point, owned_face *faces,
                            uint32_t *keys)
{
    const ften_view *points = &mesh->data.cells.lists->points.indices;
    star around;
    uint8_t candidates[3 * MOST_CORNERS + 1];
    int corner_count = gather(mesh, point, &around), candidate_count = 0, count = 0;
    for (int i = 0; i < 3 * corner_count; i += 3)
        for (int turn = 0; turn < 3; turn++) {
            candidates[candidate_count] = (uint8_t)(i + turn);
            candidate_count +=
                (around.ends[i + turn] > point) & (around.ends[i + (turn + 1) % 3] > point);
        }
    for (int i = 0; i < candidate_count; i++) {
        int edge = candidates[i], turn = edge % 3;
        const corner *own = &around.corners[edge / 3];
        uint32_t a = around.ends[edge], b = around.ends[turn == 2 ? edge - 2 : edge + 1];
        int place = own->shape->opposites[turn];
        uint32_t opposite =
            place == NO_PLACE ? UINT32_MAX : ften_view_index(points, own->start + place);
        faces[count] = (owned_face){
            own->cell, own->shape->faces[turn], {a < b ? a : b, a < b ? b : a, opposite}};
        keys[count] = faces[count].others[0] * 0x85EBCA6BU + faces[count].others[1];
        count += a != b && opposite > point;
    }
    return count;
}

static bool pair_at_points(const ften_open_mesh *mesh, void *context, ften_sample_range points)
{
    const ften_face_pairs pairs = *(ften_face_pairs *)context;
    for (int64_t point = points.first; point < points.end; point++) {
        owned_face faces[3 * MOST_CORNERS];
        uint32_t keys[3 * MOST_CORNERS];
        uint8_t lasts[3 * MOST_CORNERS];
        int count = list_owned_faces(mesh, point, faces, keys);
        find_last_equals(keys, count, lasts);
        for (int i = 0; i < count; i++) {
            const owned_face *own = &faces[i], *other = &faces[lasts[i]];
            bool are_paired = (own->cell != other->cell) &
                              !memcmp(own->others, other->others, sizeof own->others);
            int32_t unpaired,
                *slots[2] = {&pairs.cells[(int64_t)own->cell * pairs.width + own->number],
                             &pairs.cells[(int64_t)other->cell * pairs.width + other->number]};
            *(are_paired ? slots[0] : &unpaired) = other->cell;
            *(are_paired ? slots[1] : &unpaired) = own->cell;
        }
    }
    return true;
}

static bool clear_pairs(const ften_open_mesh *mesh, void *context, ften_sample_range cells)
{
    (void)mesh;
    const ften_face_pairs *pairs = context;
    memset(pairs->cells + cells.first * pairs->width, -1,
           (cells.end - cells.first) * pairs->width * sizeof(int32_t));
    return true;
}

ften_status ften_pair_faces(ften_open_mesh *mesh, ften_error *error)
{
    ften_face_pairs pairs = {0};
    for (int type = FTEN_TETRAHEDRON; type <= FTEN_PYRAMID; type++)
        while (mesh->summary.has_type[type] && ften_face_tables[type][pairs.width][0])
            pairs.width++;
    if (mesh->face_pairs.cells || !pairs.width)
        return FTEN_OK;
    int64_t cell_count = mesh->counts[FTEN_CELL_DATA];
    FTEN_TRY(ften_host_allocate(cell_count * pairs.width, sizeof(int32_t), (void **)&pairs.cells,
                                error));
    mesh->face_pairs = pairs;
    ften_prepare_corners();
    FTEN_TRY(ften_for_ranges(mesh, cell_count, clear_pairs, &pairs, error));
    return ften_for_ranges(mesh, mesh->counts[FTEN_POINT_DATA], pair_at_points, &pairs, error);
}
