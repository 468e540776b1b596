/* However the image is cut into pieces and tiles, the answer is that to the whole of it. */
#include "channels/codec.h"
#include "dataset/scene.h"
#include "network.h"

#include <math.h>
#include <string.h>

typedef struct application {
    network network;
    ften_model_port port;
    int tile[3], halo[3];
    bool (*progress)(void *host, double fraction);
} application;

static network networks[RANKS];
static ften_mesh images[RANKS][HOST_MOST_PIECES];

static ften_status replace_image(void *host, int piece, const ften_mesh *image, ften_error *error)
{
    (void)error;
    images[(test_host *)host - hosts][piece] = *image;
    return FTEN_OK;
}

static ften_status apply(test_host *host, void *context)
{
    const application *asked = context;
    const char *name = "f";
    const ften_model model = {asked->port, .context = &networks[host - hosts], run_network};
    const ften_model_options options = {.model = &model,
                                        .arrays = {&name, 1, FTEN_ON_EITHER},
                                        .suffix = "2",
                                        .tile_sizes = asked->tile,
                                        .tile_size_count = 3,
                                        .halos = asked->halo,
                                        .halo_count = 3,
                                        .json = &plain_codec};
    const ften_run_options run = {.threads = 1, .progress = asked->progress, .context = host};
    return ften_dataset_apply_model(&host->dataset, &options, &run, &host->report, &host->error);
}

static void prepare(cutting how, ften_association association, const application *asked)
{
    make_scene(how, association);
    for (int rank = 0; rank < RANKS; rank++) {
        networks[rank] = asked->network;
        hosts[rank].dataset.host.replace_image = replace_image;
        for (int piece = 0; piece < hosts[rank].dataset.piece_count; piece++)
            images[rank][piece] = hosts[rank].pieces[piece].mesh;
    }
}

/* A network that does not reach along z gives each slice its own answer. */
static ften_view whole_answer(network *model, ften_association association)
{
    static double values[NETWORK_MOST_SAMPLES];
    const ften_extent all = whole_samples(association);
    double *value = values;
    FTEN_FOR_EACH_ROW (all, j, k)
        for (int64_t i = 0; i <= ften_last(&all, 0); i++)
            *value++ = field_at((int64_t[]){i, j, k});
    const ften_view input = {values, FTEN_FLOAT64,
                             .shape = {5, .extents = {1, 1, ften_length(&all, 2),
                                                      ften_length(&all, 1), ften_length(&all, 0)}}};
    ften_view answer;
    assert_int_equal(run_network(model, &input, NULL, &answer, NULL), FTEN_OK);
    return answer;
}

/* Finds each sample by its place in the world, and counts it in `times_seen`. */
static void assert_piece(int rank, int piece, ften_association association, const ften_view *whole,
                         int *times_seen)
{
    const ften_mesh *image = &images[rank][piece];
    const ften_extent samples = ften_mesh_samples(image, association);
    const double *value = host_output(&hosts[rank], piece, association, "f2");
    assert_non_null(value);
    FTEN_FOR_EACH_ROW (samples, j, k)
        for (int64_t i = ften_first(&samples, 0); i <= ften_last(&samples, 0); i++) {
            const int64_t own[] = {i, j, k};
            int64_t at[5] = {0};
            for (int a = 0; a < 3; a++) {
                double index = (double)own[a] + image->origin[a] / image->spacing[a];
                index += association == FTEN_POINT_DATA ? 0.5 / image->spacing[a] - 0.5 : 0;
                at[4 - a] = llround(index);
                assert_true(fabs(index - round(index)) < 1e-12);
                assert_in_range(at[4 - a], 0, whole->shape.extents[4 - a] - 1);
            }
            int64_t offset = ften_shape_offset(&whole->shape, at);
            assert_true(*value++ == ((const double *)whole->data)[offset]);
            times_seen[offset]++;
        }
}

static void assert_whole_answer(const application *asked, ften_association association,
                                bool may_repeat)
{
    assert_outcome(FTEN_OK, "");
    assert_int_equal(hosts->report.warning_count, 0);
    network model = asked->network;
    const ften_view whole = whole_answer(&model, association);
    int times_seen[NETWORK_MOST_SAMPLES] = {0};
    for (int rank = 0; rank < RANKS; rank++)
        for (int piece = 0; piece < hosts[rank].dataset.piece_count; piece++)
            assert_piece(rank, piece, association, &whole, times_seen);
    for (int64_t i = 0; i < ften_shape_size(&whole.shape); i++)
        assert_in_range(times_seen[i], 1, may_repeat ? 8 : 1);
}

static void try_every_cutting(application asked, ften_association association)
{
    for (cutting how = SLABS; how < CUTTING_COUNT; how++) {
        prepare(how, association, &asked);
        run_on_ranks(hosts, RANKS, apply, &asked);
        assert_whole_answer(&asked, association,
                            association == FTEN_POINT_DATA || how == GHOSTED || how == REPLICATED);
    }
}

static const application small_tiles = {{.reach = {2, 1, 1}}, .tile = {6, 3, 3}, {2, 1, 1}};

TEST(on_the_same_grid)
{
    for (ften_association where = FTEN_POINT_DATA; where <= FTEN_CELL_DATA; where++) {
        try_every_cutting(small_tiles, where);
        try_every_cutting((application){{.reach = {3, 2, 1}}, .halo = {-1, -1, -1}}, where);
        try_every_cutting((application){{.reach = {9, 9, 9}}, .tile = {10, 10, 10}, {10, 10, 10}},
                          where);
        try_every_cutting(
            (application){{.reach = {1, 1, 1}}, {.rank = 5, {1, 1, 3, 4, 5}}, .halo = {1, 1, 1}},
            where);
        try_every_cutting(
            (application){{.reach = {2, 1}}, {.rank = 4}, .tile = {7, 4}, .halo = {2, 1}}, where);
    }
}

TEST(finer_and_coarser)
{
    const application finer = {{{1, 1, 0}, .finer = {2, 3, 1}}, .tile = {4, 0, 2}, {1, 1, 0}};
    try_every_cutting(finer, FTEN_POINT_DATA);
    try_every_cutting(finer, FTEN_CELL_DATA);
    try_every_cutting((application){{{1, 1, 1}, .coarser = {2, 2, 2}}, .tile = {6}, {1, 1, 1}},
                      FTEN_POINT_DATA);
    try_every_cutting((application){{{1, 1}, {1, 2}, .coarser = {5, 1, 4}}, .halo = {1, 1}},
                      FTEN_POINT_DATA);
    try_every_cutting((application){{{0, 1}, {1, 2}, .coarser = {3, 1, 3}}, .tile = {7}, {0, 1}},
                      FTEN_CELL_DATA);
}

TEST(a_short_halo_is_found_between_tiles_and_between_ranks)
{
    const int sizes[] = {8, 4};
    for (cutting how = SLABS; how < CUTTING_COUNT; how++)
        for (int i = 0; i < 2; i++) {
            application asked = {{.reach = {3}}, .tile = {sizes[i]}, {1}};
            prepare(how, FTEN_POINT_DATA, &asked);
            run_on_ranks(hosts, RANKS, apply, &asked);
            assert_outcome(FTEN_OK, "");
            for (int rank = 0; rank < RANKS; rank++) {
                assert_int_equal(hosts[rank].report.warning_count, 1);
                assert_non_null(strstr(*hosts[rank].report.warnings, "a halo of 1 is too short"));
            }
        }
}

TEST(a_model_that_fails_on_one_rank_at_any_time)
{
    application asked = small_tiles;
    for (int call = 1;; call++) {
        prepare(SLABS, FTEN_CELL_DATA, &asked);
        networks[1].failing_call = call;
        run_on_ranks(hosts, RANKS, apply, &asked);
        if (networks[1].calls < call)
            break;
        assert_outcome(FTEN_DEVICE_FAILED,
                       "on rank 1: the model failed on (1, 1, 3, 3, 6): the card");
    }
    assert_true(networks[1].calls > 3);
    assert_whole_answer(&asked, FTEN_CELL_DATA, false);
}

TEST(ranks_whose_models_differ)
{
    application asked = small_tiles;
    prepare(SLABS, FTEN_POINT_DATA, &asked);
    networks[2].finer[0] = 2;
    run_on_ranks(hosts, RANKS, apply, &asked);
    assert_outcome(FTEN_BAD_SHAPE, "unlike its answer to another tile");
}

TEST(pieces_that_come_one_after_another)
{
    application asked = small_tiles;
    prepare(SLABS, FTEN_POINT_DATA, &asked);
    for (int rank = 0; rank < RANKS; rank++)
        hosts[rank].dataset.demand.piece_count = 2 * RANKS;
    run_on_ranks(hosts, RANKS, apply, &asked);
    assert_outcome(FTEN_BAD_ARGUMENT, "one after another");
}

static int calls_before_abort;

static bool abort_on_last_rank(void *host, double fraction)
{
    (void)fraction;
    return host != &hosts[RANKS - 1] || calls_before_abort-- > 0;
}

TEST(an_abort_at_any_time)
{
    application asked = small_tiles;
    asked.progress = abort_on_last_rank;
    int calls = 0;
    do {
        prepare(SLABS, FTEN_POINT_DATA, &asked);
        calls_before_abort = calls++;
        run_on_ranks(hosts, RANKS, apply, &asked);
        assert_outcome(calls_before_abort < 0 ? FTEN_ABORTED : FTEN_OK, "");
    } while (calls_before_abort < 0);
    assert_true(calls > networks[RANKS - 1].calls);
}

TEST(each_allocation_may_fail)
{
    application asked = {{{1}, .finer = {2}}, .tile = {6}, {1}};
    int failures = 0;
    for (bool is_reached = true; is_reached;) {
        prepare(SLABS, FTEN_POINT_DATA, &asked);
        is_reached = run_with_failure(hosts, RANKS, apply, &asked, 1, failures++, true);
        if (is_reached && hosts->status != FTEN_OK)
            assert_outcome(FTEN_NO_MEMORY, "out of memory");
        else
            assert_whole_answer(&asked, FTEN_POINT_DATA, true);
    }
    assert_true(failures > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_same_grid),
        cmocka_unit_test(finer_and_coarser),
        cmocka_unit_test(a_short_halo_is_found_between_tiles_and_between_ranks),
        cmocka_unit_test(a_model_that_fails_on_one_rank_at_any_time),
        cmocka_unit_test(ranks_whose_models_differ),
        cmocka_unit_test(pieces_that_come_one_after_another),
        cmocka_unit_test(an_abort_at_any_time),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, release_hosts);
}
