#include "dataset/three_ranks.h"

#include <string.h>

test_host hosts[RANKS];

void start_hosts(ften_dataset_kind kind)
{
    for (int rank = 0; rank < RANKS; rank++) {
        host_release(&hosts[rank]);
        host_start(&hosts[rank], kind);
    }
}

int release_hosts(void **state)
{
    (void)state;
    start_hosts(FTEN_DATASET_SINGLE);
    return 0;
}

void assert_outcome(ften_status status, const char *words)
{
    for (const test_host *host = hosts; host < hosts + RANKS; host++) {
        const char *message = host->status == FTEN_OK ? "" : host->error.message;
        if (host->status != status || !strstr(message, words))
            fail_msg("rank %d has status %d: %s", (int)(host - hosts), host->status, message);
        if (status != FTEN_OK)
            assert_string_equal(message, hosts->error.message);
    }
}
