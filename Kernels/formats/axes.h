/* The axes of a file that the reader opens, which may hold more than one series of images. */
#ifndef FTEN_FORMATS_AXES_H
#define FTEN_FORMATS_AXES_H

#include "fieldtensor/npy.h"

typedef struct ften_file_axes {
    ften_axes image;
    int batch;           /* the tensor's axis, or -1 */
    bool ends_in_matrix; /* two last axes of 3, which have no letter, are nine channels */
} ften_file_axes;

/* As ften_axes_resolve, with T for N and B for a batch. */
ften_status ften_file_axes_resolve(const char *text, const ften_shape *shape, ften_file_axes *axes,
                                   ften_error *error);

/* Whether such a text is blank, or spells these axes. */
bool ften_axes_agree(const char *text, const ften_axes *axes);

#endif
