#include "flow.h"

#include "dataset/arrays.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[32];

double flow_value(int step, int channel, int64_t i, int64_t j)
{
    return (double)(i * i * (channel + 1) - 7 * j + 100 * channel) * (step + 1);
}

static void add_piece(test_host *host, int step, ften_association association, int64_t first,
                      int64_t last, bool ends_in_ghosts)
{
    const ften_mesh mesh = host_image((ften_extent){{first, last, 0, NY - 1, 0, 0}});
    int piece = host_add_piece(host, mesh);
    double *p = host_add_input(host, piece, association, "p", FTEN_FLOAT64, 1);
    int16_t *v = host_add_input(host, piece, association, "V", FTEN_INT16, 2);
    uint8_t *flags = host_add_input(host, piece, association, FTEN_GHOST_ARRAY, FTEN_UINT8, 1);
    const ften_extent samples = ften_mesh_samples(&mesh, association);
    FTEN_FOR_EACH_ROW (samples, j, k)
        for (int64_t i = first; i <= ften_last(&samples, 0); i++) {
            bool is_ghost = ends_in_ghosts && i == ften_last(&samples, 0);
            *flags++ = is_ghost ? FTEN_GHOST_DUPLICATE : 0;
            *p++ = is_ghost ? -1e9 : flow_value(step, 0, i, j);
            *v++ = (int16_t)flow_value(step, 1, i, j);
            *v++ = (int16_t)flow_value(step, 2, i, j);
        }
}

void make_flow(int step, ften_association association)
{
    start_hosts(FTEN_DATASET_COMPOSITE);
    for (int rank = 0; rank < RANKS; rank++)
        hosts[rank].dataset.timeline.time = step;
    add_piece(&hosts[0], step, association, 3, 5, false);
    add_piece(&hosts[2], step, association, 5, NX - 1, false);
    add_piece(&hosts[2], step, association, 0, 4, true);
}

int enter_folder(void **state)
{
    (void)state;
    memcpy(folder, "channels-XXXXXX", sizeof "channels-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int visit_files(bool removes)
{
    DIR *entries = opendir(".");
    int count = 0;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !removes || unlink(entry->d_name) == 0;
    return entries && closedir(entries) == 0 ? count : -1;
}

int count_files(void)
{
    return visit_files(false);
}

int leave_folder(void **state)
{
    visit_files(true);
    return release_hosts(state) || chdir("..") != 0 || rmdir(folder) != 0;
}
