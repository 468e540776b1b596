/* What a session holds. */
#ifndef FTEN_DATASET_SESSION_H
#define FTEN_DATASET_SESSION_H

#include "dataset/averages.h"
#include "dataset/programs.h"
#include "mesh/cache.h"

struct ften_session {
    ften_program_cache programs;
    ften_averages averages;
    uint64_t averaged_series; /* the identity of their timeline */
    ften_mesh_cache *meshes;  /* null in a session that lasts for one call */
};

/* After each call: drops what that has shown to be of no more use. */
void ften_session_end_call(ften_session *session, ften_status status);

/* For a session on the stack. */
void ften_session_release(ften_session *session);

#endif
