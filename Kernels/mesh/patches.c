#include "mesh/patches.h"

#include "mesh/corners.h"
#include "mesh/links.h"
#include "mesh/polytope.h"

typedef struct face_list {
    int64_t count;
    ften_patch_face faces[];
} face_list;

/* Sums, so that neither the first corner nor the winding matters. */
static void add_corner(const ften_open_mesh *mesh, int64_t point, ften_patch_face *face)
{
    ften_vec at = ften_position(mesh, point);
    /* Volatile, since GCC may drop a round trip through float when it vectorises. */
    volatile float rounded[3] = {(float)at.x, (float)at.y, (float)at.z};
    face->keys[0] += ften_position_key(at);
    face->keys[1] += ften_position_key((ften_vec){rounded[0], rounded[1], rounded[2]});
}

static ften_patch_face describe_surface_cell(const ften_open_mesh *mesh, const ften_cell *cell,
                                             const double *centre)
{
    ften_vec normal = ften_vec_unit(ften_area_vector(mesh, cell));
    ften_patch_face face = {.centre = {centre[0], centre[1], centre[2]},
                            .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
                            .cell = (int32_t)cell->number};
    ften_face edge;
    for (ften_start_faces(&edge); ften_next_face(mesh, cell, &edge);)
        if (ften_index(edge.corners, 0) != ften_index(edge.corners, 1))
            add_corner(mesh, ften_index(edge.corners, 0), &face);
    return face;
}

static ften_status list_surface_cells(ften_open_mesh *mesh, const void *request,
                                      ften_product *product, ften_error *error)
{
    (void)request;
    const double *centres;
    const int8_t *dimensions;
    int64_t cell_count = mesh->counts[FTEN_CELL_DATA], count = 0;
    FTEN_TRY(ften_mesh_centres(mesh, &centres, error));
    FTEN_TRY(ften_mesh_dimensions(mesh, FTEN_CELL_DATA, &dimensions, error));
    for (int64_t number = 0; number < cell_count; number++)
        count += dimensions[number] == 2;
    face_list *list =
        ften_product_allocate(product, 1, sizeof *list + count * sizeof *list->faces, error);
    if (!list)
        return FTEN_NO_MEMORY;
    list->count = 0;
    for (int64_t number = 0; number < cell_count; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        if (dimensions[number] == 2)
            list->faces[list->count++] = describe_surface_cell(mesh, &cell, centres + 3 * number);
    }
    return FTEN_OK;
}

ften_status ften_mesh_patch_faces(ften_open_mesh *surface, const ften_patch_face **faces,
                                  int64_t *count, ften_error *error)
{
    const void *made;
    FTEN_TRY(
        ften_mesh_product(surface, list_surface_cells, NULL, (ften_fingerprint){0}, &made, error));
    const face_list *list = made;
    *faces = list->faces;
    *count = list->count;
    return FTEN_OK;
}

/* Open addressing by the rounded key. A slot holds a face's place plus one, and earlier faces come
 * first in a search. */
struct ften_patch_index {
    const ften_patch_face *faces;
    ften_fingerprint fingerprint;
    uint64_t mask;
    int32_t slots[];
};

ften_status ften_patch_index_create(const ften_patch_face *faces, int64_t count,
                                    ften_patch_index **index, ften_error *error)
{
    *index = NULL;
    if (count >= INT32_MAX)
        return ften_fail(error, FTEN_TOO_LARGE, "the boundary patches have too many faces");
    int64_t slot_count = 1;
    while (slot_count <= 2 * count)
        slot_count *= 2;
    ften_patch_index *made = *index = calloc(1, sizeof *made + slot_count * sizeof *made->slots);
    if (!made)
        return ften_fail_memory(error);
    made->faces = faces;
    made->mask = slot_count - 1;
    ften_fingerprint_add(&made->fingerprint, faces, count * (int64_t)sizeof *faces, 1);
    for (int32_t place = 0; place < count; place++) {
        uint64_t at = faces[place].keys[1] & made->mask;
        while (made->slots[at])
            at = (at + 1) & made->mask;
        made->slots[at] = place + 1;
    }
    return FTEN_OK;
}

void ften_patch_index_free(ften_patch_index *index)
{
    free(index);
}

/* The place of the patch face with these corners, or -1. Either side may have been rounded. */
static int32_t look_up(const ften_open_mesh *mesh, const ften_patch_index *index,
                       const ften_cell *cell, ften_indices corners)
{
    ften_patch_face own = {0};
    for (int64_t i = 0; i < corners.count; i++)
        if (ften_index(corners, i) != ften_index(corners, (i + 1) % corners.count))
            add_corner(mesh, ften_index(corners, i), &own);
    int32_t first = -1;
    for (uint64_t at = own.keys[1] & index->mask; index->slots[at]; at = (at + 1) & index->mask) {
        int32_t place = index->slots[at] - 1;
        const ften_patch_face *face = &index->faces[place];
        if (face->keys[0] != own.keys[0] && face->keys[0] != own.keys[1] &&
            face->keys[1] != own.keys[0])
            continue;
        ften_vec outwards =
            ften_vec_sub(ften_mean_position(mesh, corners), ften_mean_position(mesh, cell->points));
        if (ften_vec_dot(outwards, (ften_vec){face->normal[0], face->normal[1], face->normal[2]}) >
            0)
            return place;
        first = first < 0 ? place : first;
    }
    return first;
}

typedef struct pair {
    int32_t cell, face;
} pair;

typedef struct pair_list {
    ften_scratch pairs;
    int64_t count;
} pair_list;

typedef struct matching {
    const ften_patch_index *index;
    pair_list *lists; /* one for each range of cells */
} matching;

static bool has_valid_cell(const ften_open_mesh *mesh, const ften_sparse_row *cells)
{
    for (uint32_t i = 0; i < cells->count; i++)
        if (!ften_is_invalid(mesh, FTEN_CELL_DATA, cells->entries[i].sample))
            return true;
    return false;
}

static bool match_cell(const ften_open_mesh *mesh, const ften_patch_index *index,
                       const ften_cell *cell, ften_sparse_row scratch[2], pair_list *list)
{
    ften_face_search search = {.ring = &scratch[0]};
    ften_sparse_row *beyond = &scratch[1];
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face);) {
        int32_t paired = ften_paired_cell(mesh, cell->number, face.next - 1);
        if (paired >= 0 && !ften_is_invalid(mesh, FTEN_CELL_DATA, paired))
            continue;
        beyond->count = 0;
        if (!ften_find_cells_on_face(mesh, cell, face.corners, &search, beyond) ||
            has_valid_cell(mesh, beyond))
            continue;
        int32_t place = look_up(mesh, index, cell, face.corners);
        if (place < 0)
            continue;
        pair *pairs = ften_scratch_reserve(&list->pairs, list->count + 1, sizeof *pairs);
        if (!pairs)
            return false;
        pairs[list->count++] = (pair){(int32_t)cell->number, place};
    }
    return !scratch[0].has_failed && !scratch[1].has_failed;
}

static bool match_range(const ften_open_mesh *mesh, void *context, ften_sample_range cells)
{
    const matching *match = context;
    ften_sparse_row scratch[2] = {0};
    bool has_memory = true;
    for (int64_t number = cells.first; number < cells.end && has_memory; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        if (cell.traits->dimension == 3 && !ften_is_invalid(mesh, FTEN_CELL_DATA, number))
            has_memory = match_cell(mesh, match->index, &cell, scratch,
                                    &match->lists[cells.first / FTEN_RANGE_LENGTH]);
    }
    ften_row_release(&scratch[0]);
    ften_row_release(&scratch[1]);
    return has_memory;
}

static ften_status join_lists(const matching *match, int64_t list_count, ften_product *product,
                              ften_error *error)
{
    int64_t count = 0;
    for (int64_t i = 0; i < list_count; i++)
        count += match->lists[i].count;
    ften_patch_match *joined = ften_product_allocate(product, 1, sizeof *joined, error);
    int32_t *cells = ften_product_allocate(product, count, sizeof *cells, error);
    int32_t *faces = ften_product_allocate(product, count, sizeof *faces, error);
    double *positions = ften_product_allocate(product, count, sizeof(ften_vec), error);
    if (!joined || !cells || !faces || !positions)
        return FTEN_NO_MEMORY;
    *joined = (ften_patch_match){{count, cells, positions}, faces};
    for (const pair_list *list = match->lists; list < match->lists + list_count; list++)
        for (int64_t i = 0; i < list->count; i++, positions += 3) {
            pair found = ((const pair *)list->pairs.data)[i];
            *cells++ = found.cell;
            *faces++ = found.face;
            memcpy(positions, match->index->faces[found.face].centre, sizeof(ften_vec));
        }
    return FTEN_OK;
}

static ften_status make_match(ften_open_mesh *mesh, const void *index, ften_product *product,
                              ften_error *error)
{
    int64_t cell_count = mesh->counts[FTEN_CELL_DATA], list_count = ften_range_count(cell_count);
    FTEN_TRY(ften_prepare_links(mesh, error));
    FTEN_TRY(ften_pair_faces(mesh, error));
    matching match = {index, FTEN_NEW(&mesh->arena, pair_list, list_count)};
    if (!match.lists)
        return ften_fail_memory(error);
    ften_status status = ften_for_ranges(mesh, cell_count, match_range, &match, error);
    if (status == FTEN_OK)
        status = join_lists(&match, list_count, product, error);
    for (int64_t i = 0; i < list_count; i++)
        free(match.lists[i].pairs.data);
    return status;
}

ften_status ften_mesh_match_patches(ften_open_mesh *volume, const ften_patch_index *index,
                                    ften_patch_match *match, ften_error *error)
{
    *match = (ften_patch_match){0};
    if (volume->data.mesh.kind != FTEN_MESH_UNSTRUCTURED || volume->summary.highest_dimension < 3)
        return FTEN_OK;
    const void *made;
    FTEN_TRY(ften_mesh_product(volume, make_match, index, index->fingerprint, &made, error));
    *match = *(const ften_patch_match *)made;
    return FTEN_OK;
}
