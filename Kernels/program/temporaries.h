/* The memory of values that one step stores for others. */
#ifndef FTEN_PROGRAM_TEMPORARIES_H
#define FTEN_PROGRAM_TEMPORARIES_H

#include "engines/cuda/engine.h"

typedef struct ften_buffer {
    void *data;
    int64_t bytes;
    ften_device device;
} ften_buffer;

/* All zero is none. */
typedef struct ften_temporaries {
    ften_buffer *held;  /* by number */
    ften_buffer *spare; /* that nothing will read again */
    int count;
    int held_count;
    int spare_count;
} ften_temporaries;

/* Gives memory to the temporary `number`, of `count`: a spare buffer, or else the session's memory,
 * or else the host's. The session may be null. */
ften_status ften_hold_temporary(ften_temporaries *self, int number, int count, int64_t bytes,
                                ften_cuda_session *session, ften_error *error);

/* Makes its memory spare, if it has any. */
void ften_retire_temporary(ften_temporaries *self, int number);

void ften_free_spare(ften_temporaries *self, ften_cuda_session *session);

/* Leaves none. The session's memory goes when that is closed. */
void ften_temporaries_release(ften_temporaries *self);

#endif
