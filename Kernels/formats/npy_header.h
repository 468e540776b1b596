/* The text at the start of a .npy file. */
#ifndef FTEN_FORMATS_NPY_HEADER_H
#define FTEN_FORMATS_NPY_HEADER_H

#include "fieldtensor/npy.h"

enum {
    FTEN_NPY_PREFIX_BYTES = 12,         /* enough to learn the header's length */
    FTEN_NPY_WRITTEN_HEADER_BYTES = 320 /* the most that ften_npy_format_header writes */
};

#define FTEN_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* How many bytes precede the data, from the first `length` of a file. */
ften_status ften_npy_header_length(const unsigned char *bytes, size_t length, size_t *total,
                                   ften_error *error);

/* Writes a version 1.0 header for C order in the host's byte order, and describes it. */
ften_npy_header ften_npy_format_header(ften_dtype dtype, const ften_shape *shape,
                                       char bytes[FTEN_NPY_WRITTEN_HEADER_BYTES]);

#endif
