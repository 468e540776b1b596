/* NumPy's .npy files, as plain tensors and as images with channels and time steps. Formats 1.0 to
 * 3.0, C and Fortran order and both byte orders are read. Nothing is ever unpickled. */
#ifndef FIELDTENSOR_NPY_H
#define FIELDTENSOR_NPY_H

#include "fieldtensor/program.h"
#include "fieldtensor/tensor.h"

typedef struct ften_npy_header {
    ften_dtype dtype;
    ften_shape shape; /* with the strides of the file; a lone number is rank 1 with extent 1 */
    bool fortran_order;
    bool big_endian;
    int64_t data_offset; /* bytes before the first element */
} ften_npy_header;

/* Reads the start of a file. Refuses object, structured, text and empty arrays. */
FTEN_API ften_status ften_npy_parse_header(const void *bytes, size_t length,
                                           ften_npy_header *header, ften_error *error);

/* The same from a file, which must be long enough for its array. */
FTEN_API ften_status ften_npy_read_header(const char *path, ften_npy_header *header,
                                          ften_error *error);

/* Reads only the box that starts at `first` (null for all zero) and has the extents of
 * `destination`, converting as tensor.h says. */
FTEN_API ften_status ften_npy_read(const char *path, const int64_t *first,
                                   const ften_view *destination, ften_error *error);

/* Writes a view in C order. A failure leaves an existing file as it was. */
FTEN_API ften_status ften_npy_write(const char *path, const ften_view *view, ften_error *error);

typedef enum ften_axis {
    FTEN_AXIS_X = 0,
    FTEN_AXIS_Y,
    FTEN_AXIS_Z,
    FTEN_AXIS_C, /* channels */
    FTEN_AXIS_N, /* time steps */
    FTEN_AXIS_COUNT
} ften_axis;

/* What the axes of a tensor stand for. */
typedef struct ften_axes {
    char letters[FTEN_AXIS_COUNT + 1]; /* such as "ZYXC"; leading axes of length 1 may have none */
    int positions[FTEN_AXIS_COUNT];    /* by ften_axis: the tensor's axis, or -1 */
    bool guessed_channels;             /* C was inferred, which the user should be told */
} ften_axes;

/* Reads distinct letters out of N, C, Z, Y and X, in any order and case. D, H and W stand for Z, Y
 * and X. At least one is spatial. */
FTEN_API ften_status ften_axes_parse(const char *text, ften_axes *axes, ften_error *error);

/* Fits the text to a shape. Null or blank text decides only what is clear: after dropping leading
 * axes of length 1, ranks 1 and 2, and rank 3 with no axis of 9 or less, are spatial; ranks 3 and
 * 4 with exactly one such axis, first or last, take it as channels. An error lists what fits. */
FTEN_API ften_status ften_axes_resolve(const char *text, const ften_shape *shape, ften_axes *axes,
                                       ften_error *error);

/* A file seen as a series of images. */
typedef struct ften_npy_image {
    ften_npy_header header;
    ften_axes axes;
    /* By ften_axis; 1 for an axis that the file lacks. A complex channel counts as two real ones,
     * re0 im0 re1 im1. */
    int64_t sizes[FTEN_AXIS_COUNT];
} ften_npy_image;

/* Reads the header, and resolves `axes` as above. */
FTEN_API ften_status ften_npy_describe_image(const char *path, const char *axes,
                                             ften_npy_image *image, ften_error *error);

/* Reads only `extent` (counted from 0; null for all) of one time step into a host buffer of
 * `dtype`: a tuple for each sample, x fastest. A complex file needs float32 or float64. */
FTEN_API ften_status ften_npy_read_image(const char *path, const ften_npy_image *image,
                                         int64_t step, const ften_extent *extent, void *tuples,
                                         ften_dtype dtype, ften_error *error);

/* Writes a series of images beside `path`, and puts it in place only on commit. */
typedef struct ften_npy_writer ften_npy_writer;

/* `sizes` is by ften_axis. An axis that `axes` lacks must have size 1. */
FTEN_API ften_status ften_npy_writer_create(const char *path, const char *axes,
                                            const int64_t sizes[FTEN_AXIS_COUNT], ften_dtype dtype,
                                            ften_npy_writer **writer, ften_error *error);

/* Writes the next time step. Each channel has rank 1 (x fastest) or rank 3 (z, y, x), and is
 * converted to the file's type as tensor.h says, which may round it. */
FTEN_API ften_status ften_npy_writer_append(ften_npy_writer *writer, const ften_view *channels,
                                            int count, ften_error *error);

/* Replaces the file in one step. Refuses while time steps are missing. */
FTEN_API ften_status ften_npy_writer_commit(ften_npy_writer *writer, ften_error *error);

/* Discards what was not committed. Null is ignored. */
FTEN_API void ften_npy_writer_free(ften_npy_writer *writer);

#endif
