/* The order in which VTK lists the nodes of a cell: corners, edges, faces, then the inside. */
#include "mesh/basis.h"

#include <string.h>

enum {
    BUBBLE_STEPS = 12 /* halves, thirds and quarters are whole */
};

typedef struct node_list {
    int (*nodes)[3];
    int count;
} node_list;

static void add_node(node_list *list, int i, int j, int k)
{
    memcpy(list->nodes[list->count++], (int[]){i, j, k}, sizeof *list->nodes);
}

/* The node `from_a` steps towards corner a and `from_b` towards corner b of a simplex, on top of
 * the barycentric coordinates `base`. */
static void add_between(node_list *list, const int base[4], int a, int from_a, int b, int from_b)
{
    int at[4];
    memcpy(at, base, sizeof at);
    at[a] += from_a;
    at[b] += from_b;
    add_node(list, at[1], at[2], at[3]);
}

static void add_edge(node_list *list, const int base[4], int a, int b, int degree)
{
    for (int i = 1; i < degree; i++)
        add_between(list, base, a, degree - i, b, i);
}

/* Ring after ring, leaving out the first `depth`. */
static void add_triangle(node_list *list, const int outer[4], const int corners[3], int degree,
                         int depth)
{
    for (int side; (side = degree - 3 * depth) >= 0; depth++) {
        int base[4];
        memcpy(base, outer, sizeof base);
        for (int i = 0; i < 3; i++)
            base[corners[i]] += depth;
        for (int i = 0; i < (side ? 3 : 1); i++)
            add_between(list, base, corners[i], side, 0, 0);
        for (int i = 0; i < 3; i++)
            add_edge(list, base, corners[i], corners[(i + 1) % 3], side);
    }
}

static void add_tetrahedron(node_list *list, int degree)
{
    static const int edges[6][2] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
    static const int faces[4][3] = {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}};
    for (int depth = 0, side; (side = degree - 4 * depth) >= 0; depth++) {
        int base[4] = {depth, depth, depth, depth};
        for (int i = 0; i < (side ? 4 : 1); i++)
            add_between(list, base, i, side, 0, 0);
        for (int i = 0; i < 6; i++)
            add_edge(list, base, edges[i][0], edges[i][1], side);
        for (int i = 0; i < 4; i++)
            add_triangle(list, base, faces[i], side, 1);
    }
}

/* Each part gives x, y and z as the low end, the high end, or all that lies between. */
static void add_box(node_list *list, const char *parts, const int degrees[3])
{
    for (size_t length = strlen(parts), at = 0; at < length; at += 4) {
        int first[3], last[3];
        for (int axis = 0; axis < 3; axis++) {
            char part = parts[at + axis];
            first[axis] = part == '0' ? 0 : part == '1' ? degrees[axis] : 1;
            last[axis] = part == '-' ? degrees[axis] - 1 : first[axis];
        }
        for (int k = first[2]; k <= last[2]; k++)
            for (int j = first[1]; j <= last[1]; j++)
                for (int i = first[0]; i <= last[0]; i++)
                    add_node(list, i, j, k);
    }
}

static void add_wedge_layer(node_list *list, int degree, int k)
{
    for (int j = 1; j < degree; j++)
        for (int i = 1; i + j < degree; i++)
            add_node(list, i, j, k);
}

static void add_wedge(node_list *list, int degree, int height)
{
    for (int k = 0; k <= height; k += height)
        for (int corner = 0; corner < 3; corner++)
            add_between(list, (int[]){0, 0, 0, k}, corner, degree, 0, 0);
    for (int k = 0; k <= height; k += height)
        for (int corner = 0; corner < 3; corner++)
            add_edge(list, (int[]){0, 0, 0, k}, corner, (corner + 1) % 3, degree);
    for (int corner = 0; corner < 3; corner++)
        for (int k = 1; k < height; k++)
            add_between(list, (int[]){0, 0, 0, k}, corner, degree, 0, 0);
    add_wedge_layer(list, degree, 0);
    add_wedge_layer(list, degree, height);
    for (int corner = 0; corner < 3; corner++)
        for (int k = 1; k < height; k++)
            add_edge(list, (int[]){0, 0, 0, k}, corner, (corner + 1) % 3, degree);
    for (int k = 1; k < height; k++)
        add_wedge_layer(list, degree, k);
}

static void add_lattice(node_list *list, int outline, const int degrees[3])
{
    switch (outline) {
    case FTEN_LINE:
        add_box(list, "000 100 -00", degrees);
        break;
    case FTEN_PIXEL:
        add_box(list, "000 100 010 110", degrees);
        break;
    case FTEN_QUAD:
        add_box(list, "000 100 110 010 -00 1-0 -10 0-0 --0", degrees);
        break;
    case FTEN_VOXEL:
        add_box(list, "000 100 010 110 001 101 011 111", degrees);
        break;
    case FTEN_HEXAHEDRON:
        add_box(list,
                "000 100 110 010 001 101 111 011 -00 1-0 -10 0-0 -01 1-1 -11 0-1 "
                "00- 10- 11- 01- 0-- 1-- -0- -1- --0 --1 ---",
                degrees);
        break;
    case FTEN_PYRAMID:
        add_box(list, "000 100 110 010 --1 -00 1-0 -10 0-0 00- 10- 11- 01- --0", degrees);
        break;
    case FTEN_TRIANGLE:
        add_triangle(list, (int[4]){0}, (int[]){0, 1, 2}, degrees[0], 0);
        break;
    case FTEN_TETRAHEDRON:
        add_tetrahedron(list, degrees[0]);
        break;
    default:
        add_wedge(list, degrees[0], degrees[2]);
    }
}

/* Nodes from `first` on that are not those of the quadratic lattice. */
static const struct {
    int outline, first;
    int nodes[6][3];
} extra_bubbles[] = {
    {FTEN_TRIANGLE, 6, {{4, 4, 0}}},
    {FTEN_TETRAHEDRON, 10, {{4, 4, 0}, {4, 0, 4}, {4, 4, 4}, {0, 4, 4}, {3, 3, 3}}},
    {FTEN_WEDGE, 15, {{4, 4, 0}, {4, 4, 12}, {6, 0, 6}, {6, 6, 6}, {0, 6, 6}, {4, 4, 6}}},
    {FTEN_PYRAMID, 14, {{6, 0, 4}, {12, 6, 4}, {6, 12, 4}, {0, 6, 4}, {6, 6, 3}}},
};

void ften_place_nodes(ften_basis *basis, const int degrees[3])
{
    node_list list = {basis->nodes, 0};
    bool has_bubbles = basis->kind == FTEN_BUBBLES;
    for (int axis = 0; axis < 3; axis++)
        basis->steps[axis] = has_bubbles ? BUBBLE_STEPS : degrees[axis];
    add_lattice(&list, basis->outline, has_bubbles ? (int[]){2, 2, 2} : degrees);
    if (!has_bubbles)
        return;
    for (int node = 0; node < list.count; node++)
        for (int axis = 0; axis < 3; axis++)
            basis->nodes[node][axis] *= BUBBLE_STEPS / 2;
    for (size_t i = 0; i < sizeof extra_bubbles / sizeof *extra_bubbles; i++)
        for (int first = extra_bubbles[i].first, node = first;
             extra_bubbles[i].outline == basis->outline && node < basis->count; node++)
            memcpy(basis->nodes[node], extra_bubbles[i].nodes[node - first], sizeof *basis->nodes);
}

double ften_lattice_count(int outline, const int degrees[3])
{
    double a = degrees[0] + 1.0, b = degrees[1] + 1.0, c = degrees[2] + 1.0;
    switch (outline) {
    case FTEN_LINE:
        return a;
    case FTEN_QUAD:
        return a * b;
    case FTEN_HEXAHEDRON:
        return a * b * c;
    case FTEN_TRIANGLE:
        return a * (a + 1) / 2;
    case FTEN_TETRAHEDRON:
        return a * (a + 1) * (a + 2) / 6;
    default:
        return a * (a + 1) / 2 * c;
    }
}
