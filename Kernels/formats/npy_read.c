#include "formats/npy_read.h"

#include "formats/npy_file.h"
#include "formats/npy_header.h"
#include "mesh/box.h"
#include "support/error.h"
#include "support/file.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t data_bytes(const ften_npy_header *header)
{
    return ften_shape_size(&header->shape) * (int64_t)ften_dtype_size(header->dtype);
}

static ften_status open_file(const char *path, ften_npy_file *file, ften_error *error)
{
    *file = (ften_npy_file){0};
    FTEN_TRY(ften_file_open(path, &file->descriptor, &file->size, error));
    int64_t size = file->size;
    unsigned char prefix[FTEN_NPY_PREFIX_BYTES] = {0};
    int64_t length = size < FTEN_NPY_PREFIX_BYTES ? size : FTEN_NPY_PREFIX_BYTES;
    size_t total = 0;
    FTEN_TRY(ften_file_move_bytes(file->descriptor, false, prefix, length, 0, error));
    FTEN_TRY(ften_npy_header_length(prefix, (size_t)length, &total, error));
    if ((int64_t)total > length)
        length = size < (int64_t)total ? size : (int64_t)total;
    void *bytes = malloc((size_t)length);
    if (!bytes)
        return ften_fail_memory(error);
    ften_status status = ften_file_move_bytes(file->descriptor, false, bytes, length, 0, error);
    if (status == FTEN_OK)
        status = ften_npy_parse_header(bytes, (size_t)length, &file->header, error);
    free(bytes);
    FTEN_TRY(status);

    const ften_npy_header *header = &file->header;
    int64_t needed = data_bytes(header);
    if (size - header->data_offset < needed)
        return ften_fail(error, FTEN_BAD_FILE,
                         "the file is truncated: %s of shape %s needs %" PRId64
                         " bytes, but only %" PRId64 " are there",
                         ften_dtype_name(header->dtype), ften_shape_print(&header->shape).text,
                         needed, size - header->data_offset);
    return FTEN_OK;
}

static ften_status close_file(ften_status status, const ften_npy_file *file, const char *path,
                              ften_error *error)
{
    if (file->descriptor >= 0)
        (void)close(file->descriptor);
    return ften_npy_blame(status, "read", path, error);
}

ften_status ften_npy_inspect(const char *path, ften_npy_header *header, int64_t *surplus_bytes,
                             ften_error *error)
{
    ften_npy_file file;
    ften_status status = open_file(path, &file, error);
    if (status == FTEN_OK) {
        *header = file.header;
        *surplus_bytes = file.size - header->data_offset - data_bytes(header);
    }
    return close_file(status, &file, path, error);
}

ften_status ften_npy_read_header(const char *path, ften_npy_header *header, ften_error *error)
{
    return ften_npy_inspect(path, header, &(int64_t){0}, error);
}

static ften_status deliver(const void *destination, const int64_t *corner, const ften_view *piece,
                           ften_error *error)
{
    ften_view part = ften_npy_part(destination, corner, &piece->shape);
    return ften_view_copy(piece, &part, error);
}

static ften_status read_box(const ften_npy_file *file, const int64_t *first,
                            const ften_view *destination, ften_error *error)
{
    FTEN_TRY(ften_view_check(destination, error));
    const ften_shape *whole = &file->header.shape;
    ften_npy_box box = {.shape = destination->shape, .visit = deliver, .context = destination};
    bool fits = box.shape.rank == whole->rank;
    for (int axis = 0; fits && axis < whole->rank; axis++) {
        box.first[axis] = first ? first[axis] : 0;
        fits = box.first[axis] >= 0 &&
               box.first[axis] <= whole->extents[axis] - box.shape.extents[axis];
    }
    if (!fits)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "the part asked for, of shape %s, does not lie within the shape %s",
                         ften_shape_print(&box.shape).text, ften_shape_print(whole).text);
    return ften_shape_size(&box.shape) ? ften_npy_move_box(file, &box, error) : FTEN_OK;
}

ften_status ften_npy_read(const char *path, const int64_t *first, const ften_view *destination,
                          ften_error *error)
{
    ften_npy_file file;
    ften_status status = open_file(path, &file, error);
    if (status == FTEN_OK)
        status = read_box(&file, first, destination, error);
    return close_file(status, &file, path, error);
}

ften_npy_image ften_npy_image_of(const ften_npy_header *header, const ften_file_axes *axes)
{
    ften_npy_image image = {*header, axes->image, {0}};
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++) {
        int position = image.axes.positions[axis];
        image.sizes[axis] = position < 0 ? 1 : header->shape.extents[position];
    }
    image.sizes[FTEN_AXIS_C] *= axes->ends_in_matrix ? 9 : 1;
    image.sizes[FTEN_AXIS_C] *= ften_dtype_is_complex(header->dtype) ? 2 : 1;
    return image;
}

ften_status ften_npy_describe_image(const char *path, const char *axes, ften_npy_image *image,
                                    ften_error *error)
{
    ften_npy_header header;
    ften_file_axes resolved = {.batch = -1};
    FTEN_TRY(ften_npy_read_header(path, &header, error));
    FTEN_TRY(ften_npy_blame(ften_axes_resolve(axes, &header.shape, &resolved.image, error), "read",
                            path, error));
    *image = ften_npy_image_of(&header, &resolved);
    return FTEN_OK;
}

/* Views the tuples with the axes of the file, and finds where they start in it. */
static ften_status place_tuples(const ften_npy_image *image, bool ends_in_matrix, int64_t step,
                                const ften_extent *extent, ften_view *tuples, int64_t *first,
                                ften_error *error)
{
    static const char letters[] = "XYZCN";
    int64_t starts[FTEN_AXIS_COUNT] = {[FTEN_AXIS_N] = step};
    int64_t lengths[FTEN_AXIS_COUNT] = {[FTEN_AXIS_C] = image->sizes[FTEN_AXIS_C], 1};
    for (int axis = FTEN_AXIS_X; axis <= FTEN_AXIS_Z; axis++) {
        const int64_t *range = extent ? extent->bounds + 2 * (size_t)axis : NULL;
        starts[axis] = range ? range[0] : 0;
        lengths[axis] = range ? ften_range_length(range[0], range[1]) : image->sizes[axis];
    }
    if (!lengths[FTEN_AXIS_X] || !lengths[FTEN_AXIS_Y] || !lengths[FTEN_AXIS_Z])
        return FTEN_OK;
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++)
        if (starts[axis] < 0 || starts[axis] > image->sizes[axis] - lengths[axis])
            return ften_fail(error, FTEN_BAD_ARGUMENT,
                             "the %c axis has %" PRId64 " entries, so not %" PRId64
                             " from index %" PRId64,
                             letters[axis], image->sizes[axis], lengths[axis], starts[axis]);
    if (ften_dtype_is_complex(image->header.dtype)) {
        if (tuples->dtype != FTEN_FLOAT32 && tuples->dtype != FTEN_FLOAT64)
            return ften_fail(error, FTEN_BAD_TYPE, "complex values need float32 or float64, not %s",
                             ften_dtype_name(tuples->dtype));
        tuples->dtype = tuples->dtype == FTEN_FLOAT32 ? FTEN_COMPLEX64 : FTEN_COMPLEX128;
        lengths[FTEN_AXIS_C] /= 2;
    }
    static const ften_axis fastest_first[] = {FTEN_AXIS_C, FTEN_AXIS_X, FTEN_AXIS_Y, FTEN_AXIS_Z,
                                              FTEN_AXIS_N};
    ften_shape *shape = &tuples->shape;
    for (; shape->rank < image->header.shape.rank; shape->rank++)
        shape->extents[shape->rank] = 1;
    int64_t stride = 1;
    for (int axis = shape->rank - 1; ends_in_matrix && stride < 9; axis--, stride *= 3) {
        shape->extents[axis] = 3;
        shape->strides[axis] = stride;
    }
    for (const ften_axis *axis = fastest_first; axis < fastest_first + FTEN_AXIS_COUNT; axis++) {
        int position = image->axes.positions[*axis];
        if (position < 0)
            continue;
        first[position] = starts[*axis];
        shape->extents[position] = lengths[*axis];
        shape->strides[position] = stride;
        stride *= lengths[*axis];
    }
    return FTEN_OK;
}

ften_status ften_npy_read_entry(const char *path, const ften_npy_header *header,
                                const ften_file_axes *axes, int64_t sample, int64_t step,
                                const ften_extent *extent, void *tuples, ften_dtype dtype,
                                ften_error *error)
{
    const ften_npy_image image = ften_npy_image_of(header, axes);
    ften_npy_file file;
    ften_view destination = {.data = tuples, .dtype = dtype};
    int64_t first[FTEN_MAX_RANK] = {0};
    if (axes->batch >= 0)
        first[axes->batch] = sample;
    ften_status status = open_file(path, &file, error);
    if (status == FTEN_OK && (file.header.dtype != header->dtype ||
                              !ften_shape_same_extents(&file.header.shape, &header->shape)))
        status =
            ften_fail(error, FTEN_BAD_FILE, "it holds %s of shape %s instead of %s of shape %s",
                      ften_dtype_name(file.header.dtype), ften_shape_print(&file.header.shape).text,
                      ften_dtype_name(header->dtype), ften_shape_print(&header->shape).text);
    if (status == FTEN_OK)
        status =
            place_tuples(&image, axes->ends_in_matrix, step, extent, &destination, first, error);
    if (status == FTEN_OK && destination.shape.rank > 0)
        status = read_box(&file, first, &destination, error);
    return close_file(status, &file, path, error);
}

ften_status ften_npy_read_image(const char *path, const ften_npy_image *image, int64_t step,
                                const ften_extent *extent, void *tuples, ften_dtype dtype,
                                ften_error *error)
{
    const ften_file_axes axes = {.image = image->axes, .batch = -1};
    return ften_npy_read_entry(path, &image->header, &axes, 0, step, extent, tuples, dtype, error);
}
