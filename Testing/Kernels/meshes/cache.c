/* What the cache keeps, and every allocation failed in turn. The sanitizer build finds any leak. */
#include "expect.h"
#include "failing_allocator.h"
#include "mesh/patches.h"
#include "mesh/product.h"

static sample_mesh sample, copy;
static int made_count;

/* Claims as many bytes as `request` says, without taking them. */
static ften_status make_token(ften_open_mesh *mesh, const void *request, ften_product *product,
                              ften_error *error)
{
    (void)mesh;
    made_count++;
    product->bytes += *(const int64_t *)request;
    return ften_product_allocate(product, 1, 1, error) ? FTEN_OK : FTEN_NO_MEMORY;
}

/* One evaluation. Returns whether its product was kept from an earlier one. */
static bool was_kept(ften_mesh_cache *cache, sample_mesh *of, int threads, int64_t bytes)
{
    ften_mesh_data data = mesh_data(of);
    ften_open_mesh *mesh;
    const void *token;
    int before = made_count;
    assert_ok(ften_mesh_open(&data, cache, threads, &mesh, NULL));
    assert_ok(ften_mesh_product(mesh, make_token, &bytes, (ften_fingerprint){0}, &token, NULL));
    ften_mesh_close(mesh);
    ften_mesh_cache_trim(cache);
    return made_count == before;
}

TEST(equal_content_is_found_and_any_change_is_noticed)
{
    ften_mesh_cache *cache;
    assert_ok(ften_mesh_cache_create(0, &cache, NULL));
    make_block(&sample, FTEN_TETRAHEDRON, 12, 12, 12, 0.2);
    assert_false(was_kept(cache, &sample, 1, 0));
    for (int change = 0; change < 6; change++) {
        copy = sample;
        assert_true(was_kept(cache, &copy, 3, 0));
        int64_t last = copy.offsets[copy.cell_count] - 1;
        if (change == 0)
            copy.points[copy.point_count - 1].z = nextafter(12, 13);
        else if (change == 1)
            copy.indices[last]--;
        else if (change == 2)
            copy.types[77] = FTEN_QUAD;
        else if (change == 3)
            memcpy(copy.indices + 8, (int64_t[]){copy.indices[9], copy.indices[8]}, 16);
        else
            copy.invalid[change - 4][100] = 1;
        assert_false(was_kept(cache, &copy, 3, 0));
    }
    ften_mesh_cache_free(cache);
}

TEST(a_moving_mesh_does_not_fill_the_budget)
{
    const int64_t mib = 1 << 20;
    ften_mesh_cache *cache;
    assert_ok(ften_mesh_cache_create(4096 * mib, &cache, NULL));
    make_block(&sample, FTEN_HEXAHEDRON, 1, 1, 1, 0);
    for (int step = 0; step < 8; step++) {
        sample.points[0].x = -step;
        assert_false(was_kept(cache, &sample, 1, 1000 * mib));
        assert_true(was_kept(cache, &sample, 1, 1000 * mib));
        assert_in_range(ften_mesh_cache_bytes(cache), 1000 * mib, 1001 * mib);
    }
    sample.points[0].x = 0.5;
    for (int step = 0; step < 2; step++)
        assert_false(was_kept(cache, &sample, 1, 5000 * mib));
    assert_in_range(ften_mesh_cache_bytes(cache), 0, mib);
    ften_mesh_cache_free(cache);
}

#define TRY(call) (status = status == FTEN_OK ? (call) : status)

/* Asks for everything, and sums some of it. */
static ften_status use_everything(double *sum, ften_error *error)
{
    ften_mesh_data data = mesh_data(&sample);
    ften_mesh_cache *cache = NULL;
    ften_open_mesh *mesh = NULL;
    ften_patch_index *index = NULL;
    const ften_patch_face *faces = NULL;
    ften_patch_match match = {0};
    int64_t count = 0;
    ften_status status = ften_mesh_cache_create(0, &cache, error);
    TRY(ften_mesh_open(&data, cache, 2, &mesh, error));
    TRY(ften_mesh_patch_faces(mesh, &faces, &count, error));
    TRY(ften_patch_index_create(faces, count, &index, error));
    TRY(ften_mesh_match_patches(mesh, index, &match, error));
    TRY(ften_mesh_repeated_points(mesh, (ften_sample_mask){0}, &count, error));
    *sum = (double)(count + match.samples.count);
    for (ften_association on = 0; on < 2; on++) {
        const ften_sparse *gradient = NULL, *conversion;
        const double *sizes = NULL, *normals;
        TRY(ften_mesh_gradient(mesh, on, FTEN_FLOAT64, &match.samples, &gradient, error));
        TRY(ften_mesh_conversion(mesh, on, FTEN_FLOAT32, &conversion, error));
        TRY(ften_mesh_normals(mesh, on, &normals, error));
        TRY(ften_mesh_sizes(mesh, on, &sizes, error));
        for (int64_t row = 0; status == FTEN_OK && row < ften_mesh_sample_count(mesh, on); row++) {
            double slope;
            ften_sparse_apply(gradient, &(ften_sparse_input){sizes, 1, FTEN_FLOAT64, sizes}, 1, row,
                              1, (void *[]){NULL, &slope, NULL});
            *sum += slope * slope + sizes[row];
        }
    }
    ften_patch_index_free(index);
    ften_mesh_close(mesh);
    ften_mesh_cache_free(cache);
    return status;
}

TEST(every_failed_allocation_is_survived)
{
    make_block(&sample, FTEN_POLYHEDRON, 2, 2, 1, 0.2);
    fill_cube(&sample, FTEN_TETRAHEDRON, sample.indices);
    ADD_CELL(&sample, FTEN_QUAD, 4, 5, 8, 7);
    ADD_CELL(&sample, 68, 0, add_point(&sample, sample.points[2]), 1); /* a Lagrange curve */
    double expected, got;
    assert_ok(use_everything(&expected, NULL));
    int failures = 0;
    for (bool reached = true; reached; failures++) {
        ften_error error;
        allocations_until_failure = failures;
        ften_status status = use_everything(&got, &error);
        reached = allocations_until_failure < 0;
        allocations_until_failure = -1;
        assert_int_equal(status, reached ? FTEN_NO_MEMORY : FTEN_OK);
        if (reached)
            assert_non_null(strstr(error.message, "out of memory"));
    }
    assert_near(got, expected, 0);
    assert_true(failures > 80);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_content_is_found_and_any_change_is_noticed),
        cmocka_unit_test(a_moving_mesh_does_not_fill_the_budget),
        cmocka_unit_test(every_failed_allocation_is_survived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
