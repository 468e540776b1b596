/* Bad meshes get an error that names the cause. */
#include "expect.h"

static sample_mesh sample;

static void expect_refusal(ften_mesh_data data, const char *words)
{
    ften_open_mesh *mesh;
    ften_error error = {0};
    assert_int_not_equal(ften_mesh_open(&data, NULL, 3, &mesh, &error), FTEN_OK);
    assert_null(mesh);
    if (!strstr(error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

TEST(the_first_index_out_of_range_is_named)
{
    make_block(&sample, FTEN_TETRAHEDRON, 9, 9, 9, 0);
    sample.indices[4 * 4000] = -1;
    expect_refusal(mesh_data(&sample),
                   "cell 4000 of the mesh uses point -1, which is out of range");
    sample.indices[4 * 1500 + 3] = 1000;
    expect_refusal(mesh_data(&sample), "cell 1500 of the mesh uses point 1000");
}

TEST(types_and_counts_must_agree)
{
    static const struct {
        uint8_t type;
        const char *words;
    } cases[] = {{17, "unknown cell type 17"},
                 {255, "unknown cell type 255"},
                 {FTEN_WEDGE, "has 8 points, which does not suit its type, wedge"},
                 {71, "Lagrange tetrahedron"},
                 {FTEN_POLYHEDRON, "faces are missing"}};
    make_block(&sample, FTEN_HEXAHEDRON, 2, 1, 1, 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sample.types[1] = cases[i].type;
        expect_refusal(mesh_data(&sample), cases[i].words);
    }
    sample.types[1] = 72;
    ften_mesh_data data = mesh_data(&sample);
    ften_mesh_close(open_data(data, 1));
    for (double *degree = (double[]){2, 0, 1e30, NAN, -1}; *degree != -1; degree++) {
        for (int axis = 0; axis < 3; axis++)
            data.cells.degrees[axis] = list_view(degree, FTEN_FLOAT64, 2, 0);
        expect_refusal(data, "does not suit its degrees");
    }
}

TEST(offsets_must_rise_within_the_list)
{
    make_block(&sample, FTEN_HEXAHEDRON, 3, 1, 1, 0);
    ften_mesh_data data = mesh_data(&sample);
    sample.offsets[3] = 25;
    expect_refusal(data, "cell 2 of the mesh has offsets");
    sample.offsets[2] = 7;
    expect_refusal(data, "cell 1 of the mesh has offsets");
    data.cells.lists[0].points.offsets.shape.extents[0] = 3;
    expect_refusal(data, "needs 4 cell offsets, but has 3");
    data = mesh_data(&sample);
    data.mesh.cell_count = 4;
    expect_refusal(data, "has 4 cells, but lists 3");
}

TEST(any_damage_to_a_face_stream_is_noticed)
{
    make_block(&sample, FTEN_POLYHEDRON, 1, 1, 1, 0);
    for (int64_t place = 0; place < sample.stream_length; place++)
        for (int64_t *wrong = (int64_t[]){-1, 99, INT64_MAX, 0}; *wrong; wrong++) {
            int64_t right = sample.face_stream[place];
            sample.face_stream[place] = *wrong;
            expect_refusal(mesh_data(&sample), "out of range");
            sample.face_stream[place] = right;
        }
}

TEST(only_an_invalid_point_may_lie_nowhere)
{
    make_block(&sample, FTEN_HEXAHEDRON, 2, 1, 1, 0);
    sample.points[5].y = INFINITY;
    expect_refusal(mesh_data(&sample), "point 5 of the mesh is infinite");
    sample.points[5].y = NAN;
    expect_refusal(mesh_data(&sample), "point 5 of the mesh is NaN");
    sample.invalid[FTEN_POINT_DATA][5] = 1;
    ften_mesh_close(open_data(mesh_data(&sample), 1));

    ften_mesh_data data = {.mesh = {.kind = FTEN_MESH_RECTILINEAR, .extent = {{0, 1, 0, 1, 0, 1}}}};
    double right[] = {0, 1}, wrong[] = {0, NAN};
    for (int axis = 0; axis < 3; axis++)
        data.positions[axis] = list_view(axis == 1 ? wrong : right, FTEN_FLOAT64, 2, 1);
    expect_refusal(data, "point 2 of the mesh is NaN");
    data.mesh.kind = FTEN_MESH_CURVILINEAR;
    expect_refusal(data, "needs 8 x coordinates, but has 2");
}

TEST(a_cell_of_unknown_shape_has_only_a_centre)
{
    make_block(&sample, FTEN_POINT_SET, 1, 1, 1, 0);
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
    assert_vec(*centres_of(mesh), ((ften_vec){0.5, 0.5, 0.5}), 1e-15);
    const double *sizes;
    const ften_sparse *gradient;
    ften_error error;
    assert_int_equal(ften_mesh_sizes(mesh, FTEN_CELL_DATA, &sizes, &error), FTEN_BAD_TYPE);
    assert_non_null(strstr(error.message, "convex point set"));
    assert_int_equal(ften_mesh_gradient(mesh, FTEN_POINT_DATA, FTEN_FLOAT64, NULL, &gradient, NULL),
                     FTEN_BAD_TYPE);
    ften_mesh_close(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_index_out_of_range_is_named),
                                       cmocka_unit_test(types_and_counts_must_agree),
                                       cmocka_unit_test(offsets_must_rise_within_the_list),
                                       cmocka_unit_test(any_damage_to_a_face_stream_is_noticed),
                                       cmocka_unit_test(only_an_invalid_point_may_lie_nowhere),
                                       cmocka_unit_test(a_cell_of_unknown_shape_has_only_a_centre)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
