#include "mesh/polytope.h"

#include "mesh/box.h"

#include <string.h>

/* A cell this much flatter than it is wide has no centroid but for rounding. */
static const double FLAT = 1e-12;

ften_vec ften_strip_area_vector(const ften_open_mesh *mesh, const ften_cell *cell, int64_t first)
{
    ften_vec origin = ften_cell_position(mesh, cell, first);
    ften_vec a = ften_vec_sub(ften_cell_position(mesh, cell, first + 1), origin);
    ften_vec b = ften_vec_sub(ften_cell_position(mesh, cell, first + 2), origin);
    return ften_vec_scale(first % 2 ? -0.5 : 0.5, ften_vec_cross(a, b));
}

ften_vec ften_area_vector(const ften_open_mesh *mesh, const ften_cell *cell)
{
    ften_vec sum = {0};
    if (cell->type == FTEN_STRIP) {
        for (int64_t first = 0; first + 2 < cell->points.count; first++)
            sum = ften_vec_add(sum, ften_strip_area_vector(mesh, cell, first));
        return sum;
    }
    ften_vec origin = ften_cell_position(mesh, cell, 0);
    ften_face edge;
    for (ften_start_faces(&edge); ften_next_face(mesh, cell, &edge);)
        sum = ften_vec_step(sum, 0.5,
                            ften_vec_cross(ften_offset(mesh, ften_index(edge.corners, 0), origin),
                                           ften_offset(mesh, ften_index(edge.corners, 1), origin)));
    return sum;
}

ften_measure ften_measure_polygon(const ften_open_mesh *mesh, const ften_cell *cell)
{
    ften_vec middle = ften_mean_position(mesh, cell->points), moment = {0};
    ften_vec normal = ften_vec_unit(ften_area_vector(mesh, cell));
    ften_vec from = ften_vec_sub(ften_cell_position(mesh, cell, 0), middle);
    double area = 0, reach = 0;
    for (int64_t step = 1; step <= cell->points.count; step++) {
        ften_vec to =
            ften_vec_sub(ften_cell_position(mesh, cell, ften_polygon_place(cell, step)), middle);
        double part = ften_vec_dot(ften_vec_cross(from, to), normal) / 2;
        area += part;
        moment = ften_vec_step(moment, part / 3, ften_vec_add(from, to));
        reach += ften_vec_square(to);
        from = to;
    }
    return (ften_measure){
        fabs(area), fabs(area) > FLAT * reach ? ften_vec_step(middle, 1 / area, moment) : middle};
}

/* The cone from a cell's middle to one face. Faces that share edges form a tree, in which each
 * knows whether it is wound against its parent. */
typedef struct cone {
    double volume;
    ften_vec moment;
    int64_t parent;
    bool is_reversed;
} cone;

typedef struct edge_slot {
    int64_t from, to;
    int64_t face; /* -1 while empty */
} edge_slot;

static int64_t find_root(cone *cones, int64_t face, bool *is_reversed)
{
    for (; cones[face].parent != face; face = cones[face].parent) {
        const cone *parent = &cones[cones[face].parent];
        cones[face].is_reversed ^= parent->is_reversed;
        cones[face].parent = parent->parent;
        *is_reversed ^= cones[face].is_reversed;
    }
    return face;
}

/* Faces that are wound alike run along their common edge in opposite directions. */
static void join_along(edge_slot edge, edge_slot *slots, uint64_t mask, cone *cones)
{
    uint64_t at = ften_mix(ften_min(edge.from, edge.to), ften_max(edge.from, edge.to)) & mask;
    for (; slots[at].face >= 0; at = (at + 1) & mask) {
        bool is_reversed = slots[at].from == edge.from && slots[at].to == edge.to;
        if (!is_reversed && (slots[at].from != edge.to || slots[at].to != edge.from))
            continue;
        int64_t own = find_root(cones, edge.face, &is_reversed);
        int64_t other = find_root(cones, slots[at].face, &is_reversed);
        if (own != other) {
            cones[own].parent = other;
            cones[own].is_reversed = is_reversed;
        }
        return;
    }
    slots[at] = edge;
}

/* Returns the sum of the cubed distances to the faces' middles, as a scale for the volume. */
static double make_cones(const ften_open_mesh *mesh, const ften_cell *cell, ften_vec middle,
                         edge_slot *slots, uint64_t mask, cone *cones)
{
    double reach = 0;
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face);) {
        int64_t number = face.next - 1, from = ften_index(face.corners, face.corners.count - 1);
        cone *own = &cones[number];
        *own = (cone){.parent = number};
        ften_vec hub = ften_vec_sub(ften_mean_position(mesh, face.corners), middle);
        ften_vec a = ften_offset(mesh, from, middle);
        for (int64_t i = 0; i < face.corners.count; i++) {
            int64_t to = ften_index(face.corners, i);
            ften_vec b = ften_offset(mesh, to, middle);
            double part = ften_vec_dot(hub, ften_vec_cross(a, b)) / 6;
            own->volume += part;
            own->moment =
                ften_vec_step(own->moment, part / 4, ften_vec_add(hub, ften_vec_add(a, b)));
            if (from != to)
                join_along((edge_slot){from, to, number}, slots, mask, cones);
            from = to;
            a = b;
        }
        reach += ften_vec_square(hub) * ften_vec_length(hub);
    }
    return reach;
}

bool ften_measure_polyhedron(const ften_open_mesh *mesh, const ften_cell *cell,
                             ften_scratch *scratch, ften_measure *measure)
{
    int64_t face_count = 0, corner_count = 0, slot_count = 16;
    ften_face face;
    for (ften_start_faces(&face); ften_next_face(mesh, cell, &face); face_count++)
        corner_count += face.corners.count;
    while (slot_count <= corner_count)
        slot_count *= 2;
    cone *cones = ften_scratch_reserve(
        scratch, face_count * sizeof(cone) + slot_count * sizeof(edge_slot), 1);
    if (!cones)
        return false;
    edge_slot *slots = memset(cones + face_count, -1, slot_count * sizeof *slots);
    ften_vec middle = ften_mean_position(mesh, cell->points), moment = {0};
    double reach = make_cones(mesh, cell, middle, slots, slot_count - 1, cones), volume = 0;

    for (int64_t i = 0; i < face_count; i++) {
        bool is_reversed = false;
        cone *root = &cones[find_root(cones, i, &is_reversed)];
        if (root == &cones[i])
            continue;
        root->volume += is_reversed ? -cones[i].volume : cones[i].volume;
        root->moment = ften_vec_step(root->moment, is_reversed ? -1 : 1, cones[i].moment);
    }
    for (int64_t i = 0; i < face_count; i++)
        if (cones[i].parent == i) {
            volume += fabs(cones[i].volume);
            moment = ften_vec_step(moment, copysign(1, cones[i].volume), cones[i].moment);
        }
    *measure = (ften_measure){
        volume, volume > FLAT * reach ? ften_vec_step(middle, 1 / volume, moment) : middle};
    return true;
}
