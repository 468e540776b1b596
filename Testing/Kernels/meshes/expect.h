/* Assertions that the tests of meshes share. */
#ifndef FTEN_TESTING_MESHES_EXPECT_H
#define FTEN_TESTING_MESHES_EXPECT_H

#include "cmocka_all.h"
#include "sample_mesh.h"

#define assert_ok(call) assert_int_equal(call, FTEN_OK)

#define assert_near(got, expected, tolerance)                                                      \
    do {                                                                                           \
        if (!(fabs((got) - (expected)) <= (tolerance)))                                            \
            fail_msg("%s is %.17g, not %.17g", #got, (double)(got), (double)(expected));           \
    } while (0)

#define assert_vec(got, expected, tolerance)                                                       \
    assert_near(ften_vec_length(ften_vec_sub(got, expected)), 0, tolerance)

static const int solid_types[] = {FTEN_HEXAHEDRON, FTEN_TETRAHEDRON, FTEN_WEDGE, FTEN_PYRAMID,
                                  FTEN_POLYHEDRON};

static inline ften_open_mesh *open_data(ften_mesh_data data, int threads)
{
    ften_open_mesh *mesh;
    ften_error error;
    if (ften_mesh_open(&data, NULL, threads, &mesh, &error) != FTEN_OK)
        fail_msg("%s", error.message);
    return mesh;
}

static inline const ften_vec *centres_of(ften_open_mesh *mesh)
{
    const double *centres;
    assert_ok(ften_mesh_centres(mesh, &centres, NULL));
    return (const ften_vec *)centres;
}

#endif
