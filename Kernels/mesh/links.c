#include "mesh/links.h"

#include "fieldtensor/memory.h"

#include <string.h>

enum {
    SHORT_LIST = 64 /* longer lists of cells are bisected */
};

static bool count_links(const ften_open_mesh *mesh, void *context, ften_sample_range cells,
                        ften_sample_range points)
{
    int64_t *counts = context;
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        ften_indices own = cell.points;
        for (int64_t i = 0; i < own.count; i++)
            if (ften_range_holds(points, ften_index(own, i)))
                counts[ften_index(own, i)]++;
    }
    return true;
}

/* Each point's cursor stands where the next point's start belongs, and ends as that. */
static bool list_links(const ften_open_mesh *mesh, void *context, ften_sample_range cells,
                       ften_sample_range points)
{
    ften_links links = *(ften_links *)context;
    for (int64_t number = cells.first; number < cells.end; number++) {
        ften_cell cell;
        ften_get_cell(mesh, number, &cell);
        ften_indices own = cell.points;
        for (int64_t i = 0; i < own.count; i++) {
            if (!ften_range_holds(points, ften_index(own, i)))
                continue;
            int64_t link = links.starts[ften_index(own, i) + 1]++;
            links.cells[link] = (int32_t)number;
            if (links.places)
                links.places[link] = (uint8_t)i;
            else
                links.long_places[link] = (int32_t)i;
        }
    }
    return true;
}

static ften_status make_links(ften_open_mesh *mesh, ften_links *links, ften_error *error)
{
    int64_t point_count = mesh->counts[FTEN_POINT_DATA], total = 0;
    FTEN_TRY(ften_host_allocate(point_count + 1, sizeof(int64_t), (void **)&links->starts, error));
    memset(links->starts, 0, (point_count + 1) * sizeof(int64_t));
    FTEN_TRY(ften_scatter_to_points(mesh, count_links, links->starts + 1, error));
    for (int64_t point = 1; point <= point_count; point++) {
        int64_t count = links->starts[point];
        links->starts[point] = total;
        total += count;
    }
    FTEN_TRY(ften_host_allocate(total, sizeof(int32_t), (void **)&links->cells, error));
    if (mesh->summary.has_long_cells)
        FTEN_TRY(ften_host_allocate(total, sizeof(int32_t), (void **)&links->long_places, error));
    else
        FTEN_TRY(ften_host_allocate(total, sizeof(uint8_t), (void **)&links->places, error));
    return ften_scatter_to_points(mesh, list_links, links, error);
}

void ften_release_links(ften_links *links)
{
    ften_host_free(links->starts);
    ften_host_free(links->cells);
    ften_host_free(links->places);
    ften_host_free(links->long_places);
    *links = (ften_links){0};
}

ften_status ften_prepare_links(ften_open_mesh *mesh, ften_error *error)
{
    ften_status status = mesh->links.starts ? FTEN_OK : make_links(mesh, &mesh->links, error);
    if (status != FTEN_OK)
        ften_release_links(&mesh->links);
    return status;
}

static inline bool is_linked(const ften_links *links, int64_t point, int32_t cell)
{
    const int32_t *cells = links->cells + links->starts[point];
    int64_t count = links->starts[point + 1] - links->starts[point];
    while (count > SHORT_LIST) {
        int64_t half = count / 2;
        bool is_later = cells[half] <= cell;
        cells += is_later ? half : 0;
        count = is_later ? count - half : half;
    }
    int matches = 0;
    for (int64_t i = 0; i < count; i++)
        matches |= cells[i] == cell;
    return matches;
}

static void find_ring(const ften_links *links, int64_t own, int64_t a, int64_t b,
                      ften_face_search *search)
{
    const int64_t *starts = links->starts;
    bool a_has_fewer = starts[a + 1] - starts[a] <= starts[b + 1] - starts[b];
    int64_t fewer = a_has_fewer ? a : b, more = a_has_fewer ? b : a, previous = -1;
    search->ring->count = 0;
    for (int64_t link = starts[fewer]; link < starts[fewer + 1]; link++) {
        int32_t cell = links->cells[link];
        if (cell != own && cell != previous && is_linked(links, more, cell))
            ften_row_append(search->ring, cell, (ften_vec){0});
        previous = cell;
    }
    search->edge[0] = a;
    search->edge[1] = b;
    search->knows_edge = true;
}

bool ften_find_cells_on_face(const ften_open_mesh *mesh, const ften_cell *cell,
                             ften_indices corners, ften_face_search *search, ften_sparse_row *found)
{
    int64_t a = ften_index(corners, 0), b = a, next = 1;
    while (b == a && next < corners.count)
        b = ften_index(corners, next++);
    while (next < corners.count &&
           (ften_index(corners, next) == a || ften_index(corners, next) == b))
        next++;
    if (1 + (b != a) + (next < corners.count) < cell->traits->dimension)
        return false;
    if (!search->knows_edge || search->edge[0] != b || search->edge[1] != a)
        find_ring(&mesh->links, cell->number, a, b, search);
    for (uint32_t i = 0; i < search->ring->count; i++) {
        int32_t other = search->ring->entries[i].sample;
        int64_t corner = next;
        while (corner < corners.count &&
               is_linked(&mesh->links, ften_index(corners, corner), other))
            corner++;
        if (corner == corners.count && ften_has_same_dimension(mesh, cell, other))
            ften_row_add(found, other, (ften_vec){0});
    }
    return true;
}
