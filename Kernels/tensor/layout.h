/* Helpers on shapes and views that stay inside the library. */
#ifndef FTEN_TENSOR_LAYOUT_H
#define FTEN_TENSOR_LAYOUT_H

#include "fieldtensor/view.h"

typedef struct ften_shape_text {
    char text[FTEN_MAX_RANK * 22 + 4];
} ften_shape_text;

/* The extents as Python prints a tuple: "(2, 3)" or "(5,)". */
ften_shape_text ften_shape_print(const ften_shape *shape);

/* Gives `view` the extents of `shape`, which it either has or, with rank 1, holds in row-major
 * order. False if it does neither. */
bool ften_view_spread(ften_view *view, const ften_shape *shape);

/* Where the element at `coordinates` lies. Unchecked. */
static inline char *ften_view_address(const ften_view *view, const int64_t *coordinates)
{
    return (char *)view->data +
           ften_shape_offset(&view->shape, coordinates) * (int64_t)ften_dtype_size(view->dtype);
}

/* Of the elements, without gaps. A checked view's count cannot overflow. */
static inline int64_t ften_view_bytes(const ften_view *view)
{
    return ften_shape_size(&view->shape) * (int64_t)ften_dtype_size(view->dtype);
}

static inline bool ften_dtype_is_complex(ften_dtype dtype)
{
    return ften_dtype_real(dtype) != dtype;
}

/* Bool counts as one. */
static inline bool ften_dtype_is_integer(ften_dtype dtype)
{
    return dtype >= FTEN_BOOL && dtype <= FTEN_UINT64;
}

#endif
