/* Sparse operators, against closed forms. */
#include "expect.h"
#include "mesh/patches.h"

#include <stdlib.h>

static sample_mesh sample, surface;
static double values[MOST_SAMPLES], results[3][MOST_SAMPLES];
static const ften_vec SLOPE = {1, -2, 3};

static ften_vec result_at(int64_t row)
{
    return (ften_vec){results[0][row], results[1][row], results[2][row]};
}

/* Of `values`, into `results`. */
static void differentiate(ften_open_mesh *mesh, ften_association on,
                          const ften_boundary_samples *boundary, const double *extras)
{
    const ften_sparse *gradient;
    assert_ok(ften_mesh_gradient(mesh, on, FTEN_FLOAT64, boundary, &gradient, NULL));
    ften_sparse_apply(gradient, &(ften_sparse_input){values, 1, FTEN_FLOAT64, extras}, 1, 0,
                      ften_mesh_sample_count(mesh, on),
                      (void *[]){results[0], results[1], results[2]});
}

/* The field has the gradient SLOPE, and is NaN at invalid samples. */
static void expect_gradient(ften_association on, ften_vec expected, double tolerance)
{
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 2);
    const ften_vec *places = on == FTEN_CELL_DATA ? centres_of(mesh) : sample.points;
    int64_t count = ften_mesh_sample_count(mesh, on);
    for (int64_t i = 0; i < count; i++)
        values[i] =
            sample.invalid[on][i] ? NAN : ften_vec_dot(SLOPE, ften_vec_sub(places[i], places[0]));
    differentiate(mesh, on, NULL, NULL);
    for (int64_t i = 0; i < count; i++)
        assert_vec(result_at(i), sample.invalid[on][i] ? (ften_vec){0} : expected, tolerance);
    ften_mesh_close(mesh);
}

static const ften_vec TURNED[3] = {
    {2. / 3, 2. / 3, 1. / 3}, {-2. / 3, 1. / 3, 2. / 3}, {1. / 3, -2. / 3, 2. / 3}};

static void stretch_and_turn(ften_vec factors, double shift)
{
    for (ften_vec *p = sample.points; p < sample.points + sample.point_count; p++) {
        ften_vec moved =
            ften_vec_step((ften_vec){shift, shift, shift}, p->x * factors.x, TURNED[0]);
        moved = ften_vec_step(moved, p->y * factors.y, TURNED[1]);
        *p = ften_vec_step(moved, p->z * factors.z, TURNED[2]);
    }
}

TEST(a_linear_field_is_exact_on_stretched_and_distant_solids)
{
    static const ften_vec stretches[] = {{1, 1, 1}, {1e4, 1e4, 1}, {1e4, 1, 1}};
    for (int type = 0; type < 5; type++)
        for (int variant = 0; variant < 6; variant++) {
            make_block(&sample, solid_types[type], 4, 3, 3, 0.2);
            stretch_and_turn(stretches[variant / 2], variant % 2 * 6.4e6);
            expect_gradient(FTEN_POINT_DATA, SLOPE, variant < 2 ? 1e-12 : 1e-7);
            expect_gradient(FTEN_CELL_DATA, SLOPE, variant < 2 ? 1e-12 : 1e-7);
        }
}

TEST(cells_in_one_layer_or_row_have_no_gradient_across)
{
    for (double *thickness = (double[]){1, 1e-4, 1e4, 0}; *thickness; thickness++) {
        make_block(&sample, FTEN_HEXAHEDRON, 4, 3, 1, 0);
        stretch_and_turn((ften_vec){1, 2, *thickness}, 0);
        expect_gradient(FTEN_CELL_DATA,
                        ften_vec_step(SLOPE, -ften_vec_dot(SLOPE, TURNED[2]), TURNED[2]), 1e-9);
    }
    make_block(&sample, FTEN_HEXAHEDRON, 4, 1, 1, 0);
    expect_gradient(FTEN_CELL_DATA, (ften_vec){SLOPE.x, 0, 0}, 1e-14);
    make_block(&sample, FTEN_HEXAHEDRON, 1, 1, 1, 0);
    expect_gradient(FTEN_CELL_DATA, (ften_vec){0}, 0);
}

TEST(surfaces_and_lines_have_the_tangential_gradient)
{
    clear_mesh(&sample);
    for (int i = 0; i < 16; i++)
        add_point(&sample, (ften_vec){i % 4 + 0.2 * sin(i), floor(i / 4.) + 0.2 * cos(i), 0});
    ADD_CELL(&sample, FTEN_STRIP, 4, 0, 5, 1, 6, 2, 7, 3);
    ADD_CELL(&sample, FTEN_POLYGON, 4, 5, 6, 10, 9, 8);
    ADD_CELL(&sample, FTEN_QUAD, 6, 7, 11, 10);
    ADD_CELL(&sample, FTEN_TRIANGLE, 8, 9, 12);
    ADD_CELL(&sample, FTEN_QUADRATIC_POLYGON, 9, 11, 15, 12, 10,
             add_point(&sample, (ften_vec){3, 2.5, 0}), 14, 13);
    stretch_and_turn((ften_vec){1, 1, 1}, 0);
    for (ften_association on = 0; on < 2; on++)
        expect_gradient(on, ften_vec_step(SLOPE, -ften_vec_dot(SLOPE, TURNED[2]), TURNED[2]),
                        1e-13);

    clear_mesh(&sample);
    int64_t long_line[300];
    for (int i = 0; i < 302; i++)
        add_point(&sample, ften_vec_scale(i + 0.3 * sin(i), TURNED[0]));
    for (int i = 0; i < 300; i++)
        long_line[i] = i + 1;
    ADD_CELL(&sample, FTEN_LINE, 1, 0);
    add_cell(&sample, FTEN_POLY_LINE, 300, long_line);
    ADD_CELL(&sample, FTEN_LINE, 300, 301);
    for (ften_association on = 0; on < 2; on++)
        expect_gradient(on, ften_vec_scale(ften_vec_dot(SLOPE, TURNED[0]), TURNED[0]), 1e-11);
}

TEST(lower_cells_do_not_disturb_a_solid)
{
    make_block(&sample, FTEN_HEXAHEDRON, 2, 2, 2, 0.2);
    ADD_CELL(&sample, FTEN_EMPTY_CELL, 0, 1, 4, 3); /* as a deleted cell may be */
    ADD_CELL(&sample, FTEN_QUAD, 0, 1, 4, 3);
    ADD_CELL(&sample, FTEN_LINE, 0, 13);
    ADD_CELL(&sample, FTEN_VERTEX, 26);
    expect_gradient(FTEN_POINT_DATA, SLOPE, 1e-13);
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
    for (int i = 0; i < 12; i++)
        values[i] = i < 8 ? ften_vec_dot(SLOPE, centres_of(mesh)[i]) : NAN;
    differentiate(mesh, FTEN_CELL_DATA, NULL, NULL);
    for (int i = 0; i < 12; i++)
        assert_vec(result_at(i), i < 8 ? SLOPE : (ften_vec){0}, 1e-13);
    ften_mesh_close(mesh);
}

TEST(invalid_samples_are_never_read)
{
    for (int type = 0; type < 5; type++)
        for (ften_association on = 0; on < 2; on++) {
            make_block(&sample, solid_types[type], 4, 4, 4, 0.2);
            for (int i = 1; i < MOST_SAMPLES; i += 11)
                sample.invalid[on][i] = 1;
            if (on == FTEN_POINT_DATA)
                sample.points[12].x = NAN;
            expect_gradient(on, SLOPE, 1e-12);
        }
    make_block(&sample, FTEN_HEXAHEDRON, 2, 2, 2, 0);
    for (ften_association on = 0; on < 2; on++) {
        memset(sample.invalid[on] + 1, 1, MOST_SAMPLES - 1);
        expect_gradient(on, (ften_vec){0}, 0);
    }
}

TEST(collapsed_cells_keep_a_linear_field_exact)
{
    for (double *gap = (double[]){0, 1e-17, -1}; *gap >= 0; gap++) {
        make_block(&sample, FTEN_HEXAHEDRON, 3, 3, 3, 0);
        for (ften_vec *p = sample.points; p < sample.points + sample.point_count; p++)
            *p = (ften_vec){(p->x + *gap) * cos(p->y / 2), (p->x + *gap) * sin(p->y / 2), p->z};
        expect_gradient(FTEN_POINT_DATA, SLOPE, 1e-12);
        expect_gradient(FTEN_CELL_DATA, SLOPE, 1e-12);
    }
    make_block(&sample, FTEN_HEXAHEDRON, 1, 1, 1, 0);
    sample.cell_count = 0;
    ADD_CELL(&sample, FTEN_HEXAHEDRON, 0, 1, 3, 3, 4, 5, 7, 7);
    ADD_CELL(&sample, FTEN_HEXAHEDRON, 0, 3, 2, 2, 4, 7, 6, 6);
    expect_gradient(FTEN_POINT_DATA, SLOPE, 1e-13);
    memset(sample.points, 0, 8 * sizeof(ften_vec));
    expect_gradient(FTEN_POINT_DATA, (ften_vec){0}, 0);
    expect_gradient(FTEN_CELL_DATA, (ften_vec){0}, 0);
}

/* One point with far more neighbours than the rows that the builder samples. */
TEST(a_wide_fan_is_exact)
{
    clear_mesh(&sample);
    add_point(&sample, (ften_vec){0});
    for (int i = 0; i < 2000; i++) {
        add_point(&sample, (ften_vec){cos(i * M_PI / 1000), sin(i * M_PI / 1000), 0});
        ADD_CELL(&sample, FTEN_TRIANGLE, 0, 1 + i, 1 + (i + 1) % 2000);
    }
    expect_gradient(FTEN_POINT_DATA, (ften_vec){SLOPE.x, SLOPE.y, 0}, 1e-10);
}

TEST(neither_threads_nor_layout_change_a_bit)
{
    make_block(&sample, FTEN_TETRAHEDRON, 11, 11, 11, 0.2);
    static float first[15][MOST_SAMPLES], second[15][MOST_SAMPLES], planar[5][MOST_SAMPLES];
    for (int variant = 0; variant < 4; variant++) {
        ften_open_mesh *meshes[] = {open_data(mesh_data(&sample), 1),
                                    open_data(mesh_data(&sample), 5)};
        ften_association on = variant % 2;
        bool converts = variant / 2;
        const ften_sparse *operators[2];
        for (int i = 0; i < 2; i++)
            assert_ok(
                converts
                    ? ften_mesh_conversion(meshes[i], on, FTEN_FLOAT32, &operators[i], NULL)
                    : ften_mesh_gradient(meshes[i], on, FTEN_FLOAT32, NULL, &operators[i], NULL));
        int64_t rows = ften_mesh_sample_count(meshes[0], on);
        int64_t count = ften_mesh_sample_count(meshes[0], converts ? !on : on);
        float *interleaved = malloc(5 * count * sizeof *interleaved); /* exact, for sanitizers */
        int16_t *whole = malloc(count * sizeof *whole);
        for (int64_t i = 0; i < count; i++)
            for (int part = 0; part < 5; part++) {
                whole[i] = (int16_t)((i * i + part) * (part + 1) % 1009);
                planar[part][i] = interleaved[5 * i + part] = whole[i];
            }
        ften_sparse_input together[5], apart[5];
        for (int i = 0; i < 5; i++) {
            together[i] = (ften_sparse_input){interleaved + i, 5, FTEN_FLOAT32, NULL};
            apart[i] = (ften_sparse_input){planar[i], 1, FTEN_FLOAT32, NULL};
        }
        apart[4] = (ften_sparse_input){whole, 1, FTEN_INT16, NULL};
        void *targets[15];
        for (int i = 0; i < 15; i++)
            targets[i] = first[i];
        ften_sparse_apply(operators[0], together, 2, 0, rows, targets);
        ften_sparse_apply(operators[0], together + 2, 3, 0, rows, targets + (converts ? 2 : 6));
        for (int64_t row = 0; row < rows; row += 777) {
            for (int i = 0; i < 15; i++)
                targets[i] = i == 1 ? NULL : second[i] + row;
            ften_sparse_apply(operators[1], apart, 5, row, rows - row < 777 ? rows - row : 777,
                              targets);
        }
        for (int i = 0; i < (converts ? 5 : 15); i += 1 + (i == 0))
            assert_memory_equal(first[i], second[i], rows * sizeof(float));
        free(interleaved);
        free(whole);
        ften_mesh_close(meshes[0]);
        ften_mesh_close(meshes[1]);
    }
}

TEST(conversions_are_means_of_valid_samples)
{
    make_block(&sample, FTEN_HEXAHEDRON, 3, 1, 1, 0);
    sample.invalid[FTEN_CELL_DATA][2] = sample.invalid[FTEN_POINT_DATA][0] = 1;
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
    const ften_sparse *conversion;
    assert_ok(ften_mesh_conversion(mesh, FTEN_POINT_DATA, FTEN_FLOAT64, &conversion, NULL));
    ften_sparse_apply(conversion,
                      &(ften_sparse_input){(double[]){2, 6, NAN}, 1, FTEN_FLOAT64, NULL}, 1, 4, 4,
                      (void *[]){results[0]});
    assert_memory_equal(results[0], ((double[]){2, 4, 6}), 3 * sizeof(double));
    assert_true(isnan(results[0][3]));
    for (int i = 0; i < 16; i++)
        values[i] = i ? i % 4 : NAN;
    assert_ok(ften_mesh_conversion(mesh, FTEN_CELL_DATA, FTEN_FLOAT64, &conversion, NULL));
    ften_sparse_apply(conversion, &(ften_sparse_input){values, 1, FTEN_FLOAT64, NULL}, 1, 0, 2,
                      (void *[]){results[0]});
    assert_memory_equal(results[0], ((double[]){4. / 7, 1.5}), 2 * sizeof(double));
    ften_mesh_close(mesh);
}

/* Two cubes that do not share the face between them, as at a baffle. */
TEST(patch_faces_join_the_cells_that_they_bound)
{
    make_block(&sample, FTEN_HEXAHEDRON, 1, 1, 1, 0);
    for (int i = 0; i < 8; i++) {
        sample.points[i].x += 0.1; /* which float32 cannot hold */
        add_point(&sample, ften_vec_add(sample.points[i], (ften_vec){0, 0, 1}));
    }
    ADD_CELL(&sample, FTEN_HEXAHEDRON, 8, 9, 11, 10, 12, 13, 15, 14);
    clear_mesh(&surface);
    static float rounded[8][3];
    for (int i = 0; i < 8; i++) {
        ften_vec at = surface.points[add_point(&surface, sample.points[i])];
        memcpy(rounded[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, sizeof rounded[i]);
    }
    ADD_CELL(&surface, FTEN_QUAD, 0, 1, 7, 6); /* no face of the cube */
    ADD_CELL(&surface, FTEN_QUAD, 6, 7, 5, 4); /* wound out of the upper cube */
    ADD_CELL(&surface, FTEN_QUAD, 4, 5, 7, 6);
    ADD_CELL(&surface, FTEN_QUAD, 2, 0, 4, 6);
    for (int is_rounded = 0; is_rounded < 2; is_rounded++) {
        ften_mesh_data data = mesh_data(&surface);
        for (int axis = 0; is_rounded && axis < 3; axis++)
            data.positions[axis] = list_view(rounded[0] + axis, FTEN_FLOAT32, 8, 3);
        ften_open_mesh *patch = open_data(data, 1), *volume = open_data(mesh_data(&sample), 1);
        const ften_patch_face *faces;
        int64_t count;
        ften_patch_index *index;
        ften_patch_match match;
        assert_ok(ften_mesh_patch_faces(patch, &faces, &count, NULL));
        assert_ok(ften_patch_index_create(faces, count, &index, NULL));
        assert_ok(ften_mesh_match_patches(volume, index, &match, NULL));
        assert_int_equal(match.samples.count, 3);
        double extras[3];
        for (int i = 0; i < 3; i++)
            extras[i] = (double[]){NAN, 1, 2, 3}[faces[match.faces[i]].cell];
        values[0] = values[1] = 0;
        differentiate(volume, FTEN_CELL_DATA, &match.samples, extras);
        assert_vec(result_at(0), ((ften_vec){-6, 0, 4}), 1e-5);
        assert_vec(result_at(1), ((ften_vec){0, 0, -2}), 1e-5);
        ften_patch_index_free(index);
        ften_mesh_close(patch);
        ften_mesh_close(volume);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linear_field_is_exact_on_stretched_and_distant_solids),
        cmocka_unit_test(cells_in_one_layer_or_row_have_no_gradient_across),
        cmocka_unit_test(surfaces_and_lines_have_the_tangential_gradient),
        cmocka_unit_test(lower_cells_do_not_disturb_a_solid),
        cmocka_unit_test(invalid_samples_are_never_read),
        cmocka_unit_test(collapsed_cells_keep_a_linear_field_exact),
        cmocka_unit_test(a_wide_fan_is_exact),
        cmocka_unit_test(neither_threads_nor_layout_change_a_bit),
        cmocka_unit_test(conversions_are_means_of_valid_samples),
        cmocka_unit_test(patch_faces_join_the_cells_that_they_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
