/* The JSON file beside a .npy file. docs/formats.md gives the stored form. */
#ifndef FTEN_FORMATS_SIDECAR_H
#define FTEN_FORMATS_SIDECAR_H

#include "channels/record.h"
#include "fieldtensor/mesh.h"
#include "fieldtensor/npy.h"

#define FTEN_SIDECAR_SUFFIX ".json"

typedef struct ften_sidecar {
    ften_axes axes;
    ften_shape shape;
    ften_dtype dtype;
    ften_association association;
    ften_mesh image;
    const double *times; /* null, or one per step */
    const ften_channel_record *records;
    int record_count; /* 1 for all steps, or one per step */
} ften_sidecar;

/* Refuses a text that is damaged or does not fit the tensor. */
ften_status ften_sidecar_parse(const char *text, size_t length, const ften_json_codec *codec,
                               const ften_npy_header *header, ften_arena *arena,
                               ften_sidecar *sidecar, ften_error *error);

/* Refuses a geometry or a time that is not finite. */
ften_status ften_sidecar_print(const ften_sidecar *sidecar, const ften_json_codec *codec,
                               ften_arena *arena, const char **text, ften_error *error);

/* Puts the text at `path` and the writer's tensor in place. After a failure both files are as they
 * were. Wherever the process is killed, they are a pair or the JSON file says that they are not. */
ften_status ften_sidecar_commit(const char *path, const char *text, ften_npy_writer *tensor,
                                ften_error *error);

/* Whether the text is what such a kill leaves. */
bool ften_sidecar_is_unfinished(const char *text);

#endif
