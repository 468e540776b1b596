/* Small unstructured meshes for tests. Nothing here allocates, so keep a sample_mesh static. */
#ifndef FTEN_TESTING_SAMPLE_MESH_H
#define FTEN_TESTING_SAMPLE_MESH_H

#include "mesh/cell_types.h"
#include "mesh/mesh.h"
#include "mesh/vector.h"

#include <string.h>

enum {
    MOST_SAMPLES = 12000
};

typedef struct sample_mesh {
    int64_t point_count, cell_count, stream_length;
    ften_vec points[MOST_SAMPLES];
    uint8_t types[MOST_SAMPLES];
    int64_t offsets[MOST_SAMPLES + 1];
    int64_t indices[8 * MOST_SAMPLES];
    int64_t face_starts[MOST_SAMPLES];
    int64_t face_stream[8 * MOST_SAMPLES];
    uint8_t invalid[2][MOST_SAMPLES];
} sample_mesh;

static inline void clear_mesh(sample_mesh *mesh)
{
    mesh->point_count = mesh->cell_count = mesh->stream_length = 0;
    memset(mesh->invalid, 0, sizeof mesh->invalid);
}

static inline int64_t add_point(sample_mesh *mesh, ften_vec position)
{
    mesh->points[mesh->point_count] = position;
    return mesh->point_count++;
}

static inline void add_cell(sample_mesh *mesh, int type, int count, const int64_t *points)
{
    int64_t cell = mesh->cell_count++;
    memcpy(mesh->indices + mesh->offsets[cell], points, count * sizeof *points);
    mesh->offsets[cell + 1] = mesh->offsets[cell] + count;
    mesh->types[cell] = (uint8_t)type;
    mesh->face_starts[cell] = -1;
}

#define ADD_CELL(mesh, type, ...)                                                                  \
    add_cell(mesh, type, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t),                       \
             (int64_t[]){__VA_ARGS__})

/* Gives the last cell faces. Each is a word of `faces`, with a letter for each of its corners: "a"
 * for the cell's first point. Face n is turned over if `reversed` has bit n. */
static inline void add_faces(sample_mesh *mesh, const char *faces, unsigned reversed)
{
    const int64_t *points = mesh->indices + mesh->offsets[mesh->cell_count - 1];
    mesh->face_starts[mesh->cell_count - 1] = mesh->stream_length;
    int64_t *face_count = &mesh->face_stream[mesh->stream_length++];
    for (*face_count = 0; *faces; ++*face_count, reversed >>= 1) {
        int count = (int)strcspn(faces, " ");
        mesh->face_stream[mesh->stream_length++] = count;
        for (int i = 0; i < count; i++)
            mesh->face_stream[mesh->stream_length++] =
                points[faces[reversed & 1 ? count - 1 - i : i] - 'a'];
        faces += count + (faces[count] == ' ');
    }
}

/* Fills a cube, whose corners are in a hexahedron's order, with cells of one type. */
static inline void fill_cube(sample_mesh *mesh, int type, const int64_t c[8])
{
    static const char sides[] = "adcb efgh abfe bcgf cdhg daeh";
    static const int ring[] = {1, 2, 3, 7, 4, 5, 1};
    if (type == FTEN_TETRAHEDRON) {
        for (int i = 0; i < 6; i++)
            ADD_CELL(mesh, type, c[0], c[ring[i]], c[ring[i + 1]], c[6]);
    } else if (type == FTEN_WEDGE) {
        ADD_CELL(mesh, type, c[0], c[1], c[2], c[4], c[5], c[6]);
        ADD_CELL(mesh, type, c[0], c[2], c[3], c[4], c[6], c[7]);
    } else if (type == FTEN_PYRAMID) {
        int64_t apex = add_point(
            mesh, ften_vec_scale(0.5, ften_vec_add(mesh->points[c[0]], mesh->points[c[6]])));
        for (const char *s = sides; s < sides + sizeof sides; s += 5)
            ADD_CELL(mesh, type, c[s[3] - 'a'], c[s[2] - 'a'], c[s[1] - 'a'], c[s[0] - 'a'], apex);
    } else {
        add_cell(mesh, type, 8, c);
        if (type == FTEN_POLYHEDRON)
            add_faces(mesh, sides, (unsigned)c[0]);
    }
}

/* Unit cubes from the origin. Inner points are moved by up to `jitter` along each axis. */
static inline void make_block(sample_mesh *mesh, int type, int nx, int ny, int nz, double jitter)
{
    clear_mesh(mesh);
    for (int k = 0; k <= nz; k++)
        for (int j = 0; j <= ny; j++)
            for (int i = 0; i <= nx; i++) {
                double n = (double)mesh->point_count;
                add_point(mesh, (ften_vec){i + (i % nx != 0) * jitter * sin(n * n),
                                           j + (j % ny != 0) * jitter * sin(2 * n * n),
                                           k + (k % nz != 0) * jitter * sin(3 * n * n)});
            }
    int64_t y = nx + 1, z = y * (ny + 1);
    for (int k = 0; k < nz; k++)
        for (int j = 0; j < ny; j++)
            for (int64_t p = j * y + k * z; p < j * y + k * z + nx; p++)
                fill_cube(mesh, type,
                          (int64_t[]){p, p + 1, p + 1 + y, p + y, p + z, p + 1 + z, p + 1 + y + z,
                                      p + y + z});
}

static inline ften_view list_view(void *data, ften_dtype dtype, int64_t count, int64_t stride)
{
    return (ften_view){.data = data, .dtype = dtype, .shape = {1, {count}, {stride}}};
}

static inline ften_mesh_data mesh_data(sample_mesh *mesh)
{
    int64_t count = mesh->cell_count;
    ften_mesh_data data = {
        .mesh = {.kind = FTEN_MESH_UNSTRUCTURED,
                 .point_count = mesh->point_count,
                 .cell_count = count},
        .cells = {.lists = {{FTEN_CELLS_TYPED,
                             count,
                             mesh->types,
                             {list_view(mesh->offsets, FTEN_INT64, count + 1, 1),
                              list_view(mesh->indices, FTEN_INT64, mesh->offsets[count], 1)}}},
                  .face_stream = list_view(mesh->face_stream, FTEN_INT64, mesh->stream_length, 1),
                  .face_starts = list_view(mesh->face_starts, FTEN_INT64, count, 1)},
        .invalid = {{mesh->invalid[0], 1}, {mesh->invalid[1], 1}}};
    for (int axis = 0; axis < 3; axis++)
        data.positions[axis] =
            list_view((double *)mesh->points + axis, FTEN_FLOAT64, mesh->point_count, 3);
    return data;
}

#endif
