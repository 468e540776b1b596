/* Centres, sizes, normals and repeated points, against closed forms. */
#include "expect.h"

static sample_mesh sample;

static const double *sizes_of(ften_open_mesh *mesh, ften_association on)
{
    const double *sizes;
    assert_ok(ften_mesh_sizes(mesh, on, &sizes, NULL));
    return sizes;
}

static const ften_vec *normals_of(ften_open_mesh *mesh, ften_association on)
{
    const double *normals;
    assert_ok(ften_mesh_normals(mesh, on, &normals, NULL));
    return (const ften_vec *)normals;
}

/* The sizes add up, and the points' shares have the body's centroid. */
static void expect_body(ften_open_mesh *mesh, double size, ften_vec centroid)
{
    double sums[2] = {0};
    ften_vec moment = {0};
    for (ften_association on = 0; on < 2; on++)
        for (int64_t i = 0; i < ften_mesh_sample_count(mesh, on); i++)
            sums[on] += sizes_of(mesh, on)[i];
    for (int64_t i = 0; i < sample.point_count; i++)
        moment = ften_vec_step(moment, sizes_of(mesh, FTEN_POINT_DATA)[i] / size, sample.points[i]);
    assert_near(sums[0], size, 1e-12 * size);
    assert_near(sums[1], size, 1e-12 * size);
    assert_vec(moment, centroid, 1e-11);
}

TEST(solids_fill_their_block_on_any_number_of_threads)
{
    for (int type = 0; type < 5; type++) {
        make_block(&sample, solid_types[type], 12, 11, 10, 0.2);
        ften_open_mesh *one = open_data(mesh_data(&sample), 1),
                       *many = open_data(mesh_data(&sample), 4);
        expect_body(many, 1320, (ften_vec){6, 5.5, 5});
        assert_memory_equal(sizes_of(one, FTEN_POINT_DATA), sizes_of(many, FTEN_POINT_DATA),
                            sample.point_count * sizeof(double));
        ften_mesh_close(one);
        ften_mesh_close(many);
    }
}

/* A U of seven unit squares, whose mean point lies outside it. */
static void add_u_outline(double z)
{
    static const double corners[8][2] = {{0, 0}, {3, 0}, {3, 3}, {2, 3},
                                         {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    for (int i = 0; i < 8; i++)
        add_point(&sample, (ften_vec){corners[i][0], corners[i][1], z});
}

TEST(a_hollow_polyhedron_is_measured_however_its_faces_are_wound)
{
    for (unsigned reversed = 0; reversed < 1024; reversed += 7) {
        clear_mesh(&sample);
        add_u_outline(0);
        add_u_outline(1);
        ADD_CELL(&sample, FTEN_POLYHEDRON, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        add_faces(&sample, "abji cdlk efnm ghpo bckj deml fgon haip hgfedcba ijklmnop", reversed);
        ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
        assert_vec(*centres_of(mesh), ((ften_vec){1.5, 9.5 / 7, 0.5}), 1e-14);
        expect_body(mesh, 7, (ften_vec){1.5, 9.5 / 7, 0.5});
        ften_mesh_close(mesh);
    }
}

TEST(a_polyhedron_may_list_its_faces_by_number)
{
    make_block(&sample, FTEN_POLYHEDRON, 1, 1, 1, 0);
    ften_mesh_data data = mesh_data(&sample);
    int32_t corners[] = {9, 0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    int32_t face_offsets[] = {0, 1, 5, 9, 13, 17, 21, 25}, faces[] = {6, 5, 4, 3, 2, 1};
    data.cells.face_stream = data.cells.face_starts = (ften_view){0};
    data.cells.face_points = (ften_index_lists){list_view(face_offsets, FTEN_INT32, 8, 1),
                                                list_view(corners, FTEN_INT32, 25, 1)};
    data.cells.cell_faces = (ften_index_lists){list_view((int32_t[]){0, 6}, FTEN_INT32, 2, 1),
                                               list_view(faces, FTEN_INT32, 6, 1)};
    ften_open_mesh *mesh = open_data(data, 1);
    expect_body(mesh, 1, (ften_vec){0.5, 0.5, 0.5});
    ften_mesh_close(mesh);
    faces[0] = 7;
    assert_int_equal(ften_mesh_open(&data, NULL, 1, &mesh, NULL), FTEN_BAD_ARGUMENT);
}

TEST(a_hollow_polygon_has_its_centroid_and_the_normal_of_its_winding)
{
    clear_mesh(&sample);
    add_u_outline(2);
    ADD_CELL(&sample, FTEN_POLYGON, 5, 4, 3, 2, 1, 0, 7, 6);
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
    assert_vec(*centres_of(mesh), ((ften_vec){1.5, 9.5 / 7, 2}), 1e-14);
    expect_body(mesh, 7, (ften_vec){1.5, 9.5 / 7, 2});
    for (ften_association on = 0; on < 2; on++)
        assert_vec(*normals_of(mesh, on), ((ften_vec){0, 0, -1}), 0);
    assert_true(ften_mesh_is_level(mesh));
    ften_mesh_close(mesh);
}

TEST(a_point_shares_only_the_highest_cells_around_it)
{
    make_block(&sample, FTEN_HEXAHEDRON, 1, 1, 1, 0);
    ADD_CELL(&sample, FTEN_QUAD, 0, 1, 3, 2);
    ADD_CELL(&sample, FTEN_LINE, 0, add_point(&sample, (ften_vec){-3, 0, 0}));
    add_point(&sample, (ften_vec){9, 9, 9});
    ften_open_mesh *mesh = open_data(mesh_data(&sample), 1);
    const int8_t *dimensions;
    assert_ok(ften_mesh_dimensions(mesh, FTEN_POINT_DATA, &dimensions, NULL));
    assert_memory_equal(dimensions, ((int8_t[]){3, 3, 3, 3, 3, 3, 3, 3, 1, -1}), 10);
    for (int i = 0; i < 10; i++)
        assert_near(sizes_of(mesh, FTEN_POINT_DATA)[i], i < 8 ? 0.125 : i == 8 ? 1.5 : 0, 1e-15);
    assert_int_equal(ften_mesh_lowest_dimension(mesh), 1);
    assert_int_equal(ften_mesh_highest_dimension(mesh), 3);
    assert_false(ften_mesh_is_level(mesh));
    ften_mesh_close(mesh);
}

/* Three cells of 2 by 3 in the plane y = 5, of which the last is hidden. */
TEST(every_structured_kind_gives_the_same)
{
    double x[] = {2, 4, 6, 8, 2, 4, 6, 8}, z[] = {0, 0, 0, 0, 3, 3, 3, 3};
    int32_t y = 5;
    ften_mesh_data data = {.mesh = {.extent = {{1, 4, 5, 5, 0, 1}}, .spacing = {2, 1, 3}},
                           .invalid = {[FTEN_CELL_DATA] = {(uint8_t[]){1, 0, 32}, 32}}};
    for (data.mesh.kind = FTEN_MESH_IMAGE; data.mesh.kind <= FTEN_MESH_CURVILINEAR;
         data.mesh.kind++) {
        bool is_listed = data.mesh.kind == FTEN_MESH_CURVILINEAR;
        data.positions[0] = list_view(x, FTEN_FLOAT64, is_listed ? 8 : 4, 1);
        data.positions[1] = list_view(&y, FTEN_INT32, is_listed ? 8 : 1, 0);
        data.positions[2] = list_view(z, FTEN_FLOAT64, is_listed ? 8 : 2, is_listed ? 1 : 4);
        ften_open_mesh *mesh = open_data(data, 1);
        for (int i = 0; i < 3; i++) {
            assert_vec(centres_of(mesh)[i], ((ften_vec){3 + 2 * i, 5, 1.5}), 1e-15);
            assert_near(sizes_of(mesh, FTEN_CELL_DATA)[i], 6, 1e-14);
            assert_vec(normals_of(mesh, FTEN_CELL_DATA)[i], ((ften_vec){0, -1, 0}), 0);
        }
        for (int i = 0; i < 8; i++)
            assert_near(sizes_of(mesh, FTEN_POINT_DATA)[i], ((double[]){1.5, 3, 1.5, 0})[i % 4],
                        1e-14);
        ften_mesh_close(mesh);
    }
}

TEST(only_points_in_use_count_as_repeated)
{
    make_block(&sample, FTEN_HEXAHEDRON, 14, 14, 14, 0.2);
    int64_t first = sample.point_count, count;
    uint8_t ghosts[MOST_SAMPLES] = {0};
    for (int i = 0; i < 5; i++)
        add_point(&sample, (ften_vec){-0.0, 0, 0});
    for (int used = 0; used < 5; used++) {
        ften_open_mesh *mesh = open_data(mesh_data(&sample), 3);
        assert_ok(ften_mesh_repeated_points(mesh, (ften_sample_mask){0}, &count, NULL));
        assert_int_equal(count, used);
        ghosts[first] = 1;
        assert_ok(ften_mesh_repeated_points(mesh, (ften_sample_mask){ghosts, 1}, &count, NULL));
        assert_int_equal(count, used ? used - 1 : 0);
        ften_mesh_close(mesh);
        ADD_CELL(&sample, FTEN_LINE, 1, first + used);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_fill_their_block_on_any_number_of_threads),
        cmocka_unit_test(a_hollow_polyhedron_is_measured_however_its_faces_are_wound),
        cmocka_unit_test(a_polyhedron_may_list_its_faces_by_number),
        cmocka_unit_test(a_hollow_polygon_has_its_centroid_and_the_normal_of_its_winding),
        cmocka_unit_test(a_point_shares_only_the_highest_cells_around_it),
        cmocka_unit_test(every_structured_kind_gives_the_same),
        cmocka_unit_test(only_points_in_use_count_as_repeated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
