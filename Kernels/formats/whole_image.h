/* The selected channels of an image, put together on rank 0 from the pieces of all ranks. */
#ifndef FTEN_FORMATS_WHOLE_IMAGE_H
#define FTEN_FORMATS_WHOLE_IMAGE_H

#include "channels/selection.h"

typedef struct ften_whole_image {
    ften_mesh mesh;
    ften_association association;
    const ften_channel_record *record;
    ften_dtype dtype;          /* holds every channel */
    const ften_view *channels; /* on rank 0 only; they may be the selection's own */
} ften_whole_image;

/* Collective. Refuses pieces that are not of one image, that leave a hole in it, or whose records
 * differ. */
ften_status ften_join_image(ften_selection *selection, const ften_array_choice *choice,
                            const ften_json_codec *json, ften_whole_image *image);

#endif
