/* What the reader of a series asks of a .npy file. */
#ifndef FTEN_FORMATS_NPY_READ_H
#define FTEN_FORMATS_NPY_READ_H

#include "formats/axes.h"

/* As ften_npy_read_header. It also counts the bytes that follow the array. */
ften_status ften_npy_inspect(const char *path, ften_npy_header *header, int64_t *surplus_bytes,
                             ften_error *error);

ften_npy_image ften_npy_image_of(const ften_npy_header *header, const ften_file_axes *axes);

/* As ften_npy_read_image, in entry `sample` of the batch. */
ften_status ften_npy_read_entry(const char *path, const ften_npy_header *header,
                                const ften_file_axes *axes, int64_t sample, int64_t step,
                                const ften_extent *extent, void *tuples, ften_dtype dtype,
                                ften_error *error);

#endif
