/* What is worked out from a mesh: centres, sizes, normals and sparse operators. Each is made when
 * first asked for, does not depend on the thread count, and is borrowed until the mesh is closed.
 * An association here is FTEN_POINT_DATA or FTEN_CELL_DATA. */
#ifndef FTEN_MESH_MESH_H
#define FTEN_MESH_MESH_H

#include "fieldtensor/mesh.h"
#include "mesh/cache.h"
#include "mesh/sparse.h"

/* For one thread at a time. */
typedef struct ften_open_mesh ften_open_mesh;

/* Copies `data`, whose arrays stay borrowed, and refuses a bad mesh. With a cache, which may be
 * null, it reads all of the arrays once to find what is known of an equal mesh. */
ften_status ften_mesh_open(const ften_mesh_data *data, ften_mesh_cache *cache, int threads,
                           ften_open_mesh **mesh, ften_error *error);

/* Null is ignored. */
void ften_mesh_close(ften_open_mesh *mesh);

int64_t ften_mesh_sample_count(const ften_open_mesh *mesh, ften_association association);

/* The lowest and highest dimension of the valid cells; -1 without any. */
int ften_mesh_lowest_dimension(const ften_open_mesh *mesh);
int ften_mesh_highest_dimension(const ften_open_mesh *mesh);

/* Whether all valid points have the same z. */
bool ften_mesh_is_level(const ften_open_mesh *mesh);

/* For each cell its dimension, or for each point the highest of the cells that have a size to share
 * with it. -1 for an invalid sample, an empty cell, and a point without such cells. */
ften_status ften_mesh_dimensions(ften_open_mesh *mesh, ften_association association,
                                 const int8_t **dimensions, ften_error *error);

/* x, y, z for each cell, valid or not: VTK's parametric centre, or the centroid of a polygon or
 * polyhedron. */
ften_status ften_mesh_centres(ften_open_mesh *mesh, const double **centres, ften_error *error);

/* Each cell's length, area or volume; 0 for a vertex. A point has its share of those cells of the
 * highest dimension around it that are valid and have only valid points. */
ften_status ften_mesh_sizes(ften_open_mesh *mesh, ften_association association,
                            const double **sizes, ften_error *error);

/* x, y, z for each sample: a unit vector, or zero where there is no surface. */
ften_status ften_mesh_normals(ften_open_mesh *mesh, ften_association association,
                              const double **normals, ften_error *error);

/* Values that are known on faces of the mesh's cells. */
typedef struct ften_boundary_samples {
    int64_t count;
    const int32_t *cells;    /* ascending: whose fit each one joins */
    const double *positions; /* x, y, z for each */
} ften_boundary_samples;

/* The gradient on an unstructured mesh, with weights of type `real`. `boundary` is null, or for
 * cells lists the operator's extra samples. */
ften_status ften_mesh_gradient(ften_open_mesh *mesh, ften_association association, ften_dtype real,
                               const ften_boundary_samples *boundary, const ften_sparse **gradient,
                               ften_error *error);

/* The mean at each point of the valid cells around it, or in each cell of its valid points; 0 where
 * there are none. `target` is what the rows are. */
ften_status ften_mesh_conversion(ften_open_mesh *mesh, ften_association target, ften_dtype real,
                                 const ften_sparse **conversion, ften_error *error);

/* How many points of an unstructured mesh lie where an earlier one does. It passes over points that
 * are invalid, `ignored`, or in none of its cells, if it has any. */
ften_status ften_mesh_repeated_points(ften_open_mesh *mesh, ften_sample_mask ignored,
                                      int64_t *count, ften_error *error);

#endif
