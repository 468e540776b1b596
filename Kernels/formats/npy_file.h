/* Moving a box of an open .npy file through a buffer of bounded size. */
#ifndef FTEN_FORMATS_NPY_FILE_H
#define FTEN_FORMATS_NPY_FILE_H

#include "fieldtensor/npy.h"

typedef struct ften_npy_file {
    int descriptor;
    int64_t size; /* bytes, of a file that is being read */
    ften_npy_header header;
} ften_npy_file;

/* Uses, or fills, the piece of the box that starts at `corner` of the box. */
typedef ften_status ften_npy_visitor(const void *context, const int64_t *corner,
                                     const ften_view *piece, ften_error *error);

/* The box lies within the file's shape, and is not empty. */
typedef struct ften_npy_box {
    int64_t first[FTEN_MAX_RANK];
    ften_shape shape;
    bool writes;
    ften_npy_visitor *visit;
    const void *context;
} ften_npy_box;

ften_status ften_npy_move_box(const ften_npy_file *file, const ften_npy_box *box,
                              ften_error *error);

/* A visitor's part of a view that has the box's extents. */
ften_view ften_npy_part(const ften_view *whole, const int64_t *corner, const ften_shape *piece);

/* Puts the path before a failure's message, and returns `status`. */
ften_status ften_npy_blame(ften_status status, const char *verb, const char *path,
                           ften_error *error);

#endif
