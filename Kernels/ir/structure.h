/* What a piece of a structured mesh brings beside its ften_piece. */
#ifndef FTEN_IR_STRUCTURE_H
#define FTEN_IR_STRUCTURE_H

#include "fieldtensor/mesh.h"
#include "fieldtensor/run.h"

/* All zero is an image without invalid samples. Everything is borrowed. Off images, only `whole`
 * and `cell_centred` of the piece's grid count. */
typedef struct ften_structure {
    ften_mesh_kind kind; /* rectilinear or curvilinear; any other leaves it to the piece's grid */
    /* Rectilinear: the coordinates of the points along each whole axis. Where the samples are
     * cells, there is one more of them than samples. */
    const double *coordinates[3];
    /* Curvilinear: x, y and z of the points, in float32 or float64 on the host. They cover the
     * piece's extent, and one layer more at the end of an axis whose samples are cells. */
    const ften_field *points;
    bool has_invalid; /* some piece of the whole grid has an invalid sample */
    /* Null, or a host byte per sample of the piece's extent. A sample is invalid if its byte has
     * any of `invalid_bits`. */
    const uint8_t *invalid;
    uint8_t invalid_bits;
    /* Null, or one component: each sample's length, area or volume. A curvilinear mesh needs it to
     * integrate, and so do the points of any other if some cells are hidden. */
    const ften_field *sizes;
} ften_structure;

#endif
