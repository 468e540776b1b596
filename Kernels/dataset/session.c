#include "dataset/session.h"

#include <stdlib.h>

ften_status ften_session_create(ften_session **session, ften_error *error)
{
    *session = calloc(1, sizeof **session);
    if (!*session)
        return ften_fail_memory(error);
    ften_status status = ften_mesh_cache_create(0, &(*session)->meshes, error);
    if (status != FTEN_OK) {
        ften_session_free(*session);
        *session = NULL;
    }
    return status;
}

void ften_session_end_call(ften_session *session, ften_status status)
{
    if (status != FTEN_OK)
        return;
    ften_mesh_cache_trim(session->meshes);
    ften_averages_trim(&session->averages);
}

void ften_session_release(ften_session *session)
{
    ften_program_cache_release(&session->programs);
    ften_averages_release(&session->averages);
    ften_mesh_cache_free(session->meshes);
}

void ften_session_free(ften_session *session)
{
    if (session)
        ften_session_release(session);
    free(session);
}
