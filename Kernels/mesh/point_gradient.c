/* The gradient of point data: the mean of what the cells around a point make of it. */
#include "mesh/corners.h"
#include "mesh/element.h"
#include "mesh/fit.h"
#include "mesh/gradient.h"
#include "mesh/links.h"

typedef struct gathering {
    const ften_open_mesh *mesh;
    int64_t point;
    ften_vec origin;
    int dimension;
    ften_sparse_row *row;
    int64_t corner_count; /* how many gradients the row sums */
    double least_volume;  /* of a corner that counts */
    double smallest, largest;
} gathering;

/* Finds the vectors whose product is 1 with one tangent and 0 with the others, within the space
 * that the tangents span. False if the corner has collapsed. */
static inline bool find_duals(gathering *at, const ften_vec tangents[3], ften_vec duals[3])
{
    ften_vec a = tangents[0], b = tangents[1], c = tangents[2];
    double volume, divisor;
    if (at->dimension == 1) {
        duals[0] = a;
        duals[1] = duals[2] = (ften_vec){0};
        volume = sqrt(divisor = ften_vec_square(a));
    } else {
        duals[2] = ften_vec_cross(a, b);
        ften_vec third = at->dimension == 3 ? c : duals[2];
        duals[0] = ften_vec_cross(b, third);
        duals[1] = ften_vec_cross(third, a);
        divisor = ften_vec_dot(duals[2], third);
        volume = at->dimension == 3 ? fabs(divisor) : sqrt(divisor);
        if (at->dimension == 2)
            duals[2] = (ften_vec){0};
    }
    double length = ften_vec_square(a) + ften_vec_square(b) + ften_vec_square(c);
    double steepness =
        ften_vec_square(duals[0]) + ften_vec_square(duals[1]) + ften_vec_square(duals[2]);
    if (!(divisor * divisor > FTEN_COLLAPSED_HEIGHT * FTEN_COLLAPSED_HEIGHT * length * steepness) ||
        volume < at->least_volume)
        return false;
    for (int axis = 0; axis < 3; axis++)
        duals[axis] = ften_vec_scale(1 / divisor, duals[axis]);
    at->smallest = volume < at->smallest ? volume : at->smallest;
    at->largest = volume > at->largest ? volume : at->largest;
    at->corner_count++;
    return true;
}

/* A corner with one edge for each dimension, ending at these places of the cell. */
static inline void add_edges(gathering *at, const ften_cell *cell, int64_t a, int64_t b, int64_t c)
{
    int64_t ends[3] = {a, b, c};
    ften_vec tangents[3] = {0}, duals[3];
    for (int i = 0; i < 3 && i < at->dimension; i++) {
        ends[i] = ften_index(cell->points, ends[i]);
        if (ften_is_invalid(at->mesh, FTEN_POINT_DATA, ends[i]))
            return;
        tangents[i] = ften_offset(at->mesh, ends[i], at->origin);
    }
    if (find_duals(at, tangents, duals))
        for (int i = 0; i < 3 && i < at->dimension; i++)
            ften_row_add(at->row, ends[i], duals[i]);
}

static void add_slopes(gathering *at, const ften_cell *cell, const ften_node_slope *slopes,
                       int count)
{
    ften_vec tangents[3] = {0}, duals[3];
    for (int i = 0; i < count; i++) {
        int64_t point = ften_index(cell->points, slopes[i].node);
        if (ften_is_invalid(at->mesh, FTEN_POINT_DATA, point))
            return;
        ften_vec offset = ften_offset(at->mesh, point, at->origin);
        for (int axis = 0; axis < 3; axis++)
            tangents[axis] = ften_vec_step(tangents[axis], slopes[i].along[axis], offset);
    }
    if (!find_duals(at, tangents, duals))
        return;
    for (int i = 0; i < count; i++) {
        ften_vec weight = {0};
        for (int axis = 0; axis < 3; axis++)
            weight = ften_vec_step(weight, slopes[i].along[axis], duals[axis]);
        ften_row_add(at->row, ften_index(cell->points, slopes[i].node), weight);
    }
}

static void add_valid_points(const gathering *at, const ften_cell *cell, ften_sparse_row *row)
{
    for (int64_t i = 0; i < cell->points.count; i++)
        if (!ften_is_invalid(at->mesh, FTEN_POINT_DATA, ften_index(cell->points, i)))
            ften_row_add(row, ften_index(cell->points, i), (ften_vec){0});
}

/* Fits the points that `row` lists, in the frame of `cell`. Returns the fit's rank. */
static int fit_points(const gathering *at, const ften_cell *cell, ften_sparse_row *row)
{
    for (uint32_t i = 0; i < row->count; i++)
        row->entries[i].weight = ften_offset(at->mesh, row->entries[i].sample, at->origin);
    ften_fit_frame frame =
        ften_frame_of_cell(at->mesh, cell, ften_mean_position(at->mesh, cell->points));
    ften_spread spread = ften_spread_of(&frame, row);
    ften_fit(&spread, row);
    return spread.rank;
}

static void add_linear_fit(gathering *at, const ften_cell *cell, ften_sparse_row *scratch)
{
    scratch->count = 0;
    add_valid_points(at, cell, scratch);
    if (fit_points(at, cell, scratch) < at->dimension)
        return;
    for (uint32_t i = 0; i < scratch->count; i++)
        ften_row_add(at->row, scratch->entries[i].sample, scratch->entries[i].weight);
    at->corner_count++;
}

/* For the types without a basis. */
static void add_other_cell(gathering *at, const ften_cell *cell, int64_t place,
                           ften_sparse_row *scratch)
{
    int64_t count = cell->points.count, sides = count / 2;
    switch (cell->type) {
    case FTEN_POLY_LINE:
        for (int64_t end = place - 1; end <= place + 1; end += 2)
            if (end >= 0 && end < count)
                add_edges(at, cell, end, 0, 0);
        break;
    case FTEN_STRIP:
        for (int64_t first = place - 2; first <= place; first++)
            if (first >= 0 && first + 2 < count)
                add_edges(at, cell, first + (first == place), first + 2 - (first + 2 == place), 0);
        break;
    case FTEN_PENTAGONAL_PRISM:
    case FTEN_HEXAGONAL_PRISM: {
        int64_t base = place / sides * sides;
        add_edges(at, cell, base + (place + 1) % sides, base + (place + sides - 1) % sides,
                  (place + sides) % count);
        break;
    }
    default:
        add_linear_fit(at, cell, scratch);
    }
}

static void add_cells(gathering *at, ften_sparse_row *scratch)
{
    const ften_open_mesh *mesh = at->mesh;
    const ften_links *links = &mesh->links;
    for (int64_t link = links->starts[at->point]; link < links->starts[at->point + 1]; link++) {
        ften_cell cell;
        ften_get_cell(mesh, links->cells[link], &cell);
        if (cell.traits->dimension != at->dimension ||
            ften_is_invalid(mesh, FTEN_CELL_DATA, cell.number))
            continue;
        int64_t place = ften_link_place(links, link);
        if (cell.traits->basis == FTEN_NO_BASIS) {
            add_other_cell(at, &cell, place, scratch);
            continue;
        }
        const ften_element *element = ften_element_of(mesh, &cell);
        const ften_node_slope *slopes = element->slopes[place];
        int count = element->slope_counts[place];
        if (count == at->dimension)
            add_edges(at, &cell, slopes[0].node, slopes[count / 2].node, slopes[count - 1].node);
        else
            add_slopes(at, &cell, slopes, count);
    }
}

/* The highest dimension at the point: of its valid cells, or without any, of all. */
static int find_dimension(const ften_open_mesh *mesh, int64_t point)
{
    if (mesh->summary.has_one_dimension)
        return mesh->summary.highest_dimension;
    int highest[2] = {0}; /* of valid and of invalid cells */
    for (int64_t link = mesh->links.starts[point]; link < mesh->links.starts[point + 1]; link++) {
        ften_cell cell;
        ften_get_cell(mesh, mesh->links.cells[link], &cell);
        int *found = &highest[ften_is_invalid(mesh, FTEN_CELL_DATA, cell.number)];
        *found = cell.traits->dimension > *found ? cell.traits->dimension : *found;
    }
    return highest[0] ? highest[0] : highest[1];
}

/* Where no cell has a gradient of its own, all valid points of the cells around are fitted. */
static void fit_surroundings(const gathering *at)
{
    const ften_links *links = &at->mesh->links;
    int64_t chosen = -1;
    double largest = -1;
    ften_cell cell;
    for (int64_t link = links->starts[at->point]; link < links->starts[at->point + 1]; link++) {
        ften_get_cell(at->mesh, links->cells[link], &cell);
        if (cell.traits->dimension != at->dimension)
            continue;
        add_valid_points(at, &cell, at->row);
        /* By size and not by number, which depends on how the mesh was cut into pieces. */
        double size = ften_symmetric_trace(ften_frame_of_cell(at->mesh, &cell, at->origin).extent);
        if (size > largest) {
            largest = size;
            chosen = cell.number;
        }
    }
    if (chosen < 0)
        return;
    ften_get_cell(at->mesh, chosen, &cell);
    fit_points(at, &cell, at->row);
}

static void make_row(const ften_open_mesh *mesh, const void *context, int64_t point,
                     ften_sparse_row *row, ften_sparse_row spares[2])
{
    (void)context;
    if (ften_is_invalid(mesh, FTEN_POINT_DATA, point) ||
        ften_fill_plain_point_row(mesh, point, row))
        return;
    gathering at = {.mesh = mesh,
                    .point = point,
                    .origin = ften_position(mesh, point),
                    .dimension = find_dimension(mesh, point),
                    .row = row,
                    .smallest = INFINITY};
    if (at.dimension < 1)
        return;
    add_cells(&at, spares);
    if (at.smallest < FTEN_COLLAPSED_VOLUME * at.largest) {
        at.least_volume = FTEN_COLLAPSED_VOLUME * at.largest;
        at.corner_count = row->count = 0;
        add_cells(&at, spares);
    }
    if (!at.corner_count) {
        fit_surroundings(&at);
        return;
    }
    double share = 1 / (double)at.corner_count;
    for (uint32_t i = 0; i < row->count; i++)
        row->entries[i].weight = ften_vec_scale(share, row->entries[i].weight);
}

ften_status ften_make_point_gradient(ften_open_mesh *mesh, const void *context,
                                     ften_product *product, ften_error *error)
{
    const ften_gradient_request *request = context;
    FTEN_TRY(ften_require_shapes(mesh, "derivatives of point data", error));
    FTEN_TRY(ften_prepare_elements(mesh, ften_tabulate_slopes, error));
    FTEN_TRY(ften_prepare_links(mesh, error));
    ften_prepare_corners();
    ften_sparse header = {.real = request->real,
                          .width = 3,
                          .row_count = mesh->counts[FTEN_POINT_DATA],
                          .source_count = mesh->counts[FTEN_POINT_DATA]};
    return ften_sparse_build(mesh, &header, make_row, NULL, product, error);
}
