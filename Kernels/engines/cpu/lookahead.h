/* Which memory a sweep will touch next. Engines prefetch it while they compute, since a core that
 * waits for memory and computes in turns does both at half speed. One for each thread. */
#ifndef FTEN_ENGINES_CPU_LOOKAHEAD_H
#define FTEN_ENGINES_CPU_LOOKAHEAD_H

#include "engines/cpu/tiling.h"

enum {
    FTEN_MOST_STREAMS = 16
};

typedef struct ften_lookahead {
    ften_stream streams[FTEN_MOST_STREAMS];
    int count;
    struct ften_stream_source {
        uintptr_t origin; /* of the row that starts at 0, 0, 0 */
        int64_t steps[3]; /* bytes, by way */
        long early_bytes; /* per sample, fetched before the engine runs */
    } sources[FTEN_MOST_STREAMS];
} ften_lookahead;

void ften_lookahead_init(ften_lookahead *lookahead, const ften_tiling *tiling);

/* Points the streams at the row that starts there, which may lie outside the arrays. A quarter
 * of it is prefetched at once, to keep memory busy while the present row is staged. */
void ften_lookahead_aim(ften_lookahead *lookahead, const int64_t start[3], int64_t count);

#endif
