/* The pieces of a mesh, with threads as ranks, give the answer of the whole. */
#include "dataset/host.h"
#include "expect.h"
#include "fieldtensor/calculation.h"

enum {
    RANKS = 3, /* the last has nothing */
    PIECES = 4,
    RESULTS = 5
};

static const char program[] = "R = {curl(u * coords), laplacian(u), cell_size}\n"
                              "T = {field_sum(u), integrate(u)}";

static sample_mesh whole, pieces[PIECES];
static int64_t numbers[PIECES][2][MOST_SAMPLES]; /* of each sample in the whole */
static test_host serial, hosts[RANKS];
static ften_session *sessions[RANKS];
static ften_association association;

static int piece_of(int64_t cell)
{
    return (int)(cell * 7 / whole.cell_count % PIECES);
}

static int64_t take_point(int piece, int64_t point, bool is_ghost)
{
    int64_t own = add_point(&pieces[piece], whole.points[point]);
    numbers[piece][FTEN_POINT_DATA][own] = point;
    pieces[piece].invalid[FTEN_POINT_DATA][own] = is_ghost;
    return own;
}

/* A ghost cell brings copies of its own of the points that the piece lacks. */
static void take_cell(int piece, int64_t cell, int64_t *known, bool is_ghost)
{
    int64_t points[8];
    int count = (int)(whole.offsets[cell + 1] - whole.offsets[cell]);
    for (int i = 0; i < count; i++) {
        int64_t point = whole.indices[whole.offsets[cell] + i];
        points[i] = known[point] >= 0 ? known[point] : take_point(piece, point, is_ghost);
        known[point] = is_ghost ? known[point] : points[i];
    }
    sample_mesh *part = &pieces[piece];
    numbers[piece][FTEN_CELL_DATA][part->cell_count] = cell;
    part->invalid[FTEN_CELL_DATA][part->cell_count] = is_ghost;
    add_cell(part, whole.types[cell], count, points);
    if (whole.types[cell] == FTEN_POLYHEDRON)
        add_faces(part, "adcb efgh abfe bcgf cdhg daeh", 0);
}

/* A piece's `invalid` bytes serve as its ghost flags. */
static void cut(int piece, bool has_ghosts)
{
    static int64_t known[MOST_SAMPLES];
    memset(known, -1, sizeof known);
    clear_mesh(&pieces[piece]);
    for (int64_t cell = 0; cell < whole.cell_count; cell++)
        if (piece_of(cell) == piece)
            take_cell(piece, cell, known, false);
    for (int64_t cell = 0; has_ghosts && cell < whole.cell_count; cell++)
        if (piece_of(cell) != piece && known[whole.indices[whole.offsets[cell]]] >= 0)
            take_cell(piece, cell, known, true);
}

static void lend(test_host *host, sample_mesh *mesh, const int64_t *in_whole, int step)
{
    ften_mesh_data data = mesh_data(mesh);
    int piece = host_add_piece(host, data.mesh);
    memcpy(host->positions[piece], data.positions, sizeof data.positions);
    host->cells[piece] = data.cells;
    int64_t counts[] = {mesh->point_count, mesh->cell_count};
    double *u = host_add_input(host, piece, association, "u", FTEN_FLOAT64, 1);
    for (int64_t i = 0; i < counts[association]; i++)
        u[i] = sin((double)(in_whole ? in_whole[i] : i) + step);
    for (ften_association each = 0; each < 2; each++)
        memcpy(host_add_input(host, piece, each, "vtkGhostType", FTEN_UINT8, 1),
               mesh->invalid[each], counts[each]);
}

static void release_hosts(void)
{
    host_release(&serial);
    for (int rank = 0; rank < RANKS; rank++)
        host_release(&hosts[rank]);
}

static ften_status calculate(test_host *host, void *context)
{
    ften_session **by_rank = context;
    return ften_dataset_calculate(
        by_rank ? by_rank[host - hosts] : NULL, &host->dataset,
        &(ften_calculation){.program = program},
        &(ften_run_options){.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = 1},
        &host->report, &host->error);
}

static void lend_pieces(int step)
{
    for (int rank = 0; rank < RANKS; rank++) {
        host_release(&hosts[rank]);
        host_start(&hosts[rank], FTEN_DATASET_COMPOSITE);
    }
    for (int piece = 0; piece < PIECES; piece++)
        lend(&hosts[piece % 2], &pieces[piece], numbers[piece][association], step);
}

static void set_up(bool has_ghosts, int step)
{
    release_hosts();
    host_start(&serial, FTEN_DATASET_COMPOSITE);
    lend(&serial, &whole, NULL, step);
    run_on_ranks(&serial, 1, calculate, NULL);
    assert_ok(serial.status);
    for (int piece = 0; piece < PIECES; piece++)
        cut(piece, has_ghosts);
    lend_pieces(step);
}

static void expect_serial_answer(void)
{
    const double *expected = host_output(&serial, 0, association, "R");
    const double *totals = host_output(&serial, FTEN_WHOLE_DATASET, FTEN_FIELD_DATA, "T");
    for (test_host *host = hosts; host < hosts + RANKS; host++) {
        if (host->status != FTEN_OK || host->report.warning_count)
            fail_msg("%s", host->status ? host->error.message : host->report.warnings[0]);
        const double *got = host_output(host, FTEN_WHOLE_DATASET, FTEN_FIELD_DATA, "T");
        for (int i = 0; i < 2; i++)
            assert_near(got[i], totals[i], 1e-11);
    }
    for (int piece = 0; piece < PIECES; piece++) {
        const double *got = host_output(&hosts[piece % 2], piece / 2, association, "R");
        int64_t count = association ? pieces[piece].cell_count : pieces[piece].point_count;
        for (int64_t i = 0; i < RESULTS * count; i++)
            assert_near(got[i],
                        expected[RESULTS * numbers[piece][association][i / RESULTS] + i % RESULTS],
                        1e-11);
    }
}

/* The second step finds the ghost layers in the sessions, and the third must not. */
TEST(steps_with_and_without_ghosts)
{
    for (int rank = 0; rank < RANKS; rank++)
        assert_ok(ften_session_create(&sessions[rank], NULL));
    for (int type = 0; type < 5; type++)
        for (int variant = 0; variant < 4; variant++) {
            association = variant % 2;
            make_block(&whole, solid_types[type], 3, 3, 6, 0.2);
            for (int step = 0; step < 3; step++) {
                whole.points[0].x -= step == 2 ? 0.1 : 0;
                set_up(variant / 2, step);
                run_on_ranks(hosts, RANKS, calculate, sessions);
                expect_serial_answer();
            }
        }
    for (int rank = 0; rank < RANKS; rank++)
        ften_session_free(sessions[rank]);
    release_hosts();
}

TEST(a_failed_allocation_reaches_every_rank)
{
    association = FTEN_POINT_DATA;
    make_block(&whole, FTEN_POLYHEDRON, 2, 1, 4, 0);
    set_up(true, 0);
    int successes = 0;
    for (; run_with_failure(hosts, RANKS, calculate, NULL, 1, successes, false); successes++) {
        for (int rank = 0; rank < RANKS; rank++)
            assert_int_equal(hosts[rank].status, FTEN_NO_MEMORY);
        lend_pieces(0);
    }
    expect_serial_answer();
    assert_true(successes > 100);
    release_hosts();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_with_and_without_ghosts),
                                       cmocka_unit_test(a_failed_allocation_reaches_every_rank)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
