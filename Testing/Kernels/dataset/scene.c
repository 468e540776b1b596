#include "scene.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CUTS = 7
};

typedef struct cut {
    int rank;
    ften_extent core;
} cut;

static const ften_extent whole_points = {{0, 9, 0, 5, 0, 3}};

static const cut slabs[MOST_CUTS] = {
    {0, {{0, 3, 0, 5, 0, 3}}}, {1, {{3, 6, 0, 5, 0, 3}}}, {2, {{6, 9, 0, 5, 0, 3}}}};
static const cut thin_slabs[MOST_CUTS] = {{0, {{4, 5, 0, 5, 0, 3}}}, {0, {{0, 1, 0, 5, 0, 3}}},
                                          {1, {{8, 9, 0, 5, 0, 3}}}, {1, {{2, 3, 0, 5, 0, 3}}},
                                          {2, {{1, 2, 0, 5, 0, 3}}}, {2, {{3, 4, 0, 5, 0, 3}}},
                                          {2, {{5, 8, 0, 5, 0, 3}}}};
static const cut uneven[MOST_CUTS] = {{0, {{4, 9, 2, 5, 1, 3}}},
                                      {0, {{0, 4, 0, 5, 0, 3}}},
                                      {2, {{4, 9, 0, 2, 0, 3}}},
                                      {2, {{4, 7, 2, 5, 0, 1}}},
                                      {2, {{7, 9, 2, 5, 0, 1}}}};
static const cut replicas[MOST_CUTS] = {
    {0, {{0, 9, 0, 5, 0, 3}}}, {1, {{0, 9, 0, 5, 0, 3}}}, {2, {{0, 9, 0, 5, 0, 3}}}};

/* For each piece, in its own indices. */
static ften_extent cores[RANKS][HOST_MOST_PIECES];

ften_extent whole_samples(ften_association association)
{
    const ften_mesh image = host_image(whole_points);
    return ften_mesh_samples(&image, association);
}

double field_at(const int64_t at[3])
{
    return (double)((at[0] * at[0] * 31 + at[1] * (at[0] + 7) * 17 + at[2] * at[2] * 57) % 101);
}

static void flag_ghosts(test_host *host, int piece, ften_association association, ften_extent core)
{
    const ften_mesh *mesh = &host->pieces[piece].mesh;
    const ften_extent all = ften_mesh_samples(mesh, association);
    const ften_extent own =
        association == FTEN_CELL_DATA ? ften_cells_between(core, mesh->extent) : core;
    uint8_t *flags = host_add_input(host, piece, association, FTEN_GHOST_ARRAY, FTEN_UINT8, 1);
    FTEN_FOR_EACH_ROW (all, j, k)
        for (int64_t i = ften_first(&all, 0); i <= ften_last(&all, 0); i++)
            *flags++ = !ften_extent_contains(&own, &(ften_extent){{i, i, j, j, k, k}});
}

static void add_cut(const cut *part, cutting how, ften_association association)
{
    int64_t shift[3] = {0};
    for (int axis = 0; how == OWN_ORIGINS && axis < 3; axis++)
        shift[axis] = ften_first(&part->core, axis);
    ften_extent points =
        ften_extent_meet(whole_points, ften_extent_grown(part->core, how == GHOSTED));
    ften_mesh mesh = host_image(ften_extent_moved(points, shift, -1));
    for (int axis = 0; axis < 3; axis++)
        mesh.origin[axis] = (double)shift[axis];
    test_host *host = &hosts[part->rank];
    int piece = host_add_piece(host, mesh);
    cores[part->rank][piece] = ften_extent_moved(part->core, shift, -1);
    double *f = host_add_input(host, piece, association, "f", FTEN_FLOAT64, 1);
    const ften_extent samples = ften_extent_moved(ften_mesh_samples(&mesh, association), shift, 1);
    FTEN_FOR_EACH_ROW (samples, j, k)
        for (int64_t i = ften_first(&samples, 0); i <= ften_last(&samples, 0); i++)
            *f++ = field_at((int64_t[]){i, j, k});
    for (int where = FTEN_POINT_DATA; how == GHOSTED && where <= FTEN_CELL_DATA; where++)
        flag_ghosts(host, piece, where, part->core);
}

void make_scene(cutting how, ften_association association)
{
    static const cut *const cuts[] = {
        [SLABS] = slabs,   [THIN_SLABS] = thin_slabs, [UNEVEN] = uneven,
        [GHOSTED] = slabs, [OWN_ORIGINS] = uneven,    [REPLICATED] = replicas};
    bool is_single = cuts[how] == slabs || cuts[how] == replicas;
    start_hosts(is_single ? FTEN_DATASET_SINGLE : FTEN_DATASET_COMPOSITE);
    for (int i = 0; i < MOST_CUTS && ften_last(&cuts[how][i].core, 0) > 0; i++)
        add_cut(&cuts[how][i], how, association);
}

ften_status calculate(test_host *host, void *context)
{
    const job *asked = context;
    const ften_run_options options = {.cpu_engine = FTEN_ENGINE_INTERPRETER,
                                      .threads = 1,
                                      .progress = asked->progress,
                                      .context = host};
    return ften_dataset_calculate(asked->sessions[host - hosts], &host->dataset,
                                  &asked->calculation, &options, &host->report, &host->error);
}

void assert_output(const char *name, ften_association association, reference *expected,
                   ften_border border)
{
    const ften_extent whole = whole_samples(association);
    for (int rank = 0; rank < RANKS; rank++)
        for (int piece = 0; piece < hosts[rank].dataset.piece_count; piece++) {
            ften_mesh mesh = hosts[rank].pieces[piece].mesh;
            mesh.extent = hosts[rank].output_extents[piece];
            assert_true(ften_extent_contains(&mesh.extent, &cores[rank][piece]));
            const double *value = host_output(&hosts[rank], piece, association, name);
            assert_non_null(value);
            const ften_extent samples = ften_mesh_samples(&mesh, association);
            FTEN_FOR_EACH_ROW (samples, j, k)
                for (int64_t i = ften_first(&samples, 0); i <= ften_last(&samples, 0);
                     i++, value++) {
                    const int64_t at[] = {i + (int64_t)mesh.origin[0], j + (int64_t)mesh.origin[1],
                                          k + (int64_t)mesh.origin[2]};
                    if (!(fabs(*value - expected(at, &whole, border)) < 1e-11))
                        fail_msg("%s is %g, not %g, at (%d, %d, %d) on rank %d", name, *value,
                                 expected(at, &whole, border), (int)at[0], (int)at[1], (int)at[2],
                                 rank);
                }
        }
}

double single_value(const char *name)
{
    double values[RANKS] = {NAN, NAN, NAN};
    for (int rank = 0; rank < RANKS; rank++) {
        const ften_dataset_report *report = &hosts[rank].report;
        for (int i = 0; i < report->output_count; i++)
            if (strcmp(report->outputs[i].name, name) == 0 && report->outputs[i].values)
                values[rank] = *report->outputs[i].values;
        assert_true(values[rank] == values[0]);
    }
    return values[0];
}
