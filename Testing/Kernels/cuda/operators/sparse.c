/* A mesh's sparse operators give the host's bits, and their weights travel once. */
#include "engines/cuda/sparse.h"
#include "engines/cuda/kernel.h"
#include "harness.h"
#include "meshes/sample_mesh.h"

enum {
    INPUTS = 10, /* more than one launch takes */
    EXTRAS = 2,
    FIRST_ROW = 5
};

static sample_mesh sample;
static float values[MOST_SAMPLES][INPUTS];
static double expected[3 * INPUTS][MOST_SAMPLES], got[3 * INPUTS][MOST_SAMPLES];

/* Returns how many bytes went to the device. */
static int64_t compare(const ften_sparse *sparse, ften_dtype real, int count, int64_t source_count,
                       int64_t row_count, ften_device_cache *cache)
{
    static const float extra_floats[EXTRAS] = {7, -9};
    static const double extra_doubles[EXTRAS] = {7, -9};
    const void *extra = real == FTEN_FLOAT32 ? (const void *)extra_floats : extra_doubles;
    ften_sparse_input inputs[INPUTS];
    ften_column columns[INPUTS], extras[INPUTS], results[3 * INPUTS];
    void *targets[3 * INPUTS];
    for (int i = 0; i < count; i++) {
        inputs[i] = (ften_sparse_input){*values + i, INPUTS, FTEN_FLOAT32, extra};
        columns[i] = ften_list_column(*values + i, FTEN_FLOAT32, source_count, NULL);
        columns[i].strides[0] = INPUTS;
        extras[i] = ften_list_column(extra, real, EXTRAS, NULL);
    }
    int result_count = count * ften_sparse_width(sparse);
    for (int i = 0; i < result_count; i++) {
        targets[i] = expected[i];
        results[i] = ften_list_column(memset(got[i], -1, sizeof got[i]), real, row_count, NULL);
        results[i].extent.bounds[0] = FIRST_ROW;
    }
    ften_sparse_apply(sparse, inputs, count, FIRST_ROW, row_count - FIRST_ROW, targets);

    ften_run_options options = {.device_cache = cache};
    ften_report report = {0};
    ften_cuda_session *session;
    REQUIRE(ften_cuda_open(0, &options, &session, NULL) == FTEN_OK);
    CHECK(ften_cuda_apply_sparse(session, sparse, columns, extras, count, results, &options,
                                 &report, NULL) == FTEN_OK);
    ften_cuda_close(session);
    for (int i = 0; i < result_count; i++)
        CHECK(!memcmp(got[i], expected[i], (row_count - FIRST_ROW) * ften_dtype_size(real)));
    return report.bytes_to_device;
}

int main(void)
{
    printf("On %s\n", device_name());
    make_block(&sample, FTEN_TETRAHEDRON, 7, 6, 6, 0.2);
    sample.invalid[FTEN_CELL_DATA][9] = 1;
    for (int i = 0; i < MOST_SAMPLES * INPUTS; i++)
        values[i / INPUTS][i % INPUTS] = sinf((float)i);
    ften_mesh_data data = mesh_data(&sample);
    ften_open_mesh *mesh;
    ften_device_cache *cache;
    REQUIRE(ften_mesh_open(&data, NULL, 2, &mesh, NULL) == FTEN_OK);
    REQUIRE(ften_device_cache_create(0, &cache, NULL) == FTEN_OK);
    int64_t points = sample.point_count, cells = sample.cell_count;
    const ften_sparse *sparse;

    REQUIRE(ften_mesh_gradient(mesh, FTEN_POINT_DATA, FTEN_FLOAT64, NULL, &sparse, NULL) ==
            FTEN_OK);
    int64_t first = compare(sparse, FTEN_FLOAT64, 1, points, points, cache);
    CHECK(compare(sparse, FTEN_FLOAT64, 1, points, points, cache) < first / 4);

    ften_boundary_samples boundary = {EXTRAS, (int32_t[]){6, 1500}, (double[]){1, 0, 0, 7, 6, 5}};
    REQUIRE(ften_mesh_gradient(mesh, FTEN_CELL_DATA, FTEN_FLOAT32, &boundary, &sparse, NULL) ==
            FTEN_OK);
    compare(sparse, FTEN_FLOAT32, INPUTS, cells, cells, cache);

    REQUIRE(ften_mesh_conversion(mesh, FTEN_POINT_DATA, FTEN_FLOAT32, &sparse, NULL) == FTEN_OK);
    compare(sparse, FTEN_FLOAT32, 2, cells, points, cache);

    ften_device_cache_free(cache);
    ften_mesh_close(mesh);
    return failures != 0;
}
