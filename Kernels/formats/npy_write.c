#include "formats/npy_write.h"

#include "channels/stack.h"
#include "formats/npy_file.h"
#include "formats/npy_header.h"
#include "support/error.h"
#include "support/file.h"
#include "support/platform.h"
#include "tensor/copy.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct ften_npy_writer {
    ften_draft draft;
    ften_npy_file file; /* the draft's */
    ften_axes axes;
    int64_t sizes[FTEN_AXIS_COUNT];
    int64_t steps_written;
};

static ften_status start_file(ften_npy_writer *writer, const char *path, ften_dtype dtype,
                              const ften_shape *shape, ften_error *error)
{
    FTEN_TRY(ften_view_check(&(ften_view){.dtype = dtype}, error));
    if (ften_shape_size(shape) == 0)
        return ften_fail(error, FTEN_BAD_SHAPE, "the array is empty: its shape is %s",
                         ften_shape_print(shape).text);
    FTEN_TRY(ften_draft_open(&writer->draft, path, error));
    ften_draft_sweep(&writer->draft);

    char bytes[FTEN_NPY_WRITTEN_HEADER_BYTES];
    ften_npy_file *file = &writer->file;
    file->descriptor = writer->draft.descriptor;
    file->header = ften_npy_format_header(dtype, shape, bytes);
    int64_t offset = file->header.data_offset;
    if (!ften_descriptor_resize(file->descriptor,
                                offset + ften_shape_size(shape) * (int64_t)ften_dtype_size(dtype)))
        return ften_fail_system(error);
    return ften_file_move_bytes(file->descriptor, true, bytes, offset, 0, error);
}

static ften_status fetch_view(const void *source, const int64_t *corner, const ften_view *piece,
                              ften_error *error)
{
    ften_view part = ften_npy_part(source, corner, &piece->shape);
    return ften_view_copy(&part, piece, error);
}

ften_status ften_npy_write(const char *path, const ften_view *view, ften_error *error)
{
    ften_npy_writer writer = {0};
    ften_npy_box box = {.shape = view->shape, .writes = true, .visit = fetch_view, .context = view};
    ften_status status = ften_view_check(view, error);
    if (status == FTEN_OK)
        status = start_file(&writer, path, view->dtype, &view->shape, error);
    if (status == FTEN_OK)
        status = ften_npy_move_box(&writer.file, &box, error);
    if (status == FTEN_OK)
        status = ften_draft_sync(&writer.draft, error);
    if (status == FTEN_OK)
        status = ften_draft_commit(&writer.draft, error);
    ften_draft_release(&writer.draft);
    return ften_npy_blame(status, "write", path, error);
}

static ften_status start_series(ften_npy_writer *writer, const char *path, const char *axes,
                                ften_dtype dtype, ften_error *error)
{
    static const char letters[] = "XYZCN";
    static const char *const contents[] = {"samples along x", "samples along y", "samples along z",
                                           "channels", "time steps"};
    FTEN_TRY(ften_axes_parse(axes, &writer->axes, error));
    ften_shape shape = {.rank = (int)strlen(writer->axes.letters)};
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++) {
        int position = writer->axes.positions[axis];
        if (position >= 0)
            shape.extents[position] = writer->sizes[axis];
        else if (writer->sizes[axis] != 1)
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "Axes %s lacks %c, but there are %" PRId64 " %s", writer->axes.letters,
                             letters[axis], writer->sizes[axis], contents[axis]);
    }
    FTEN_TRY(ften_shape_check(&shape, error));
    return start_file(writer, path, dtype, &shape, error);
}

ften_status ften_npy_writer_create(const char *path, const char *axes,
                                   const int64_t sizes[FTEN_AXIS_COUNT], ften_dtype dtype,
                                   ften_npy_writer **writer, ften_error *error)
{
    *writer = calloc(1, sizeof **writer);
    if (!*writer)
        return ften_fail_memory(error);
    memcpy((*writer)->sizes, sizes, sizeof(*writer)->sizes);
    ften_status status = start_series(*writer, path, axes, dtype, error);
    if (status != FTEN_OK) {
        ften_npy_writer_free(*writer);
        *writer = NULL;
    }
    return ften_npy_blame(status, "write", path, error);
}

typedef struct step_source {
    const ften_axes *axes;
    const ften_view *channels; /* with the file's axes, of which C and N have one entry */
    ften_lane *lanes;
} step_source;

static ften_status fetch_channels(const void *context, const int64_t *corner,
                                  const ften_view *piece, ften_error *error)
{
    const step_source *source = context;
    int axis = source->axes->positions[FTEN_AXIS_C];
    int count = axis < 0 ? 1 : (int)piece->shape.extents[axis];
    const ften_view *channels = source->channels + (axis < 0 ? 0 : corner[axis]);
    for (int index = 0; index < count; index++) {
        ften_lane *lane = &source->lanes[index];
        *lane = (ften_lane){.destination = *piece, .affine = FTEN_IDENTITY};
        if (axis >= 0)
            FTEN_TRY(ften_view_slice(piece, axis, index, 1, &lane->destination, error));
        lane->source = ften_npy_part(&channels[index], corner, &lane->destination.shape);
    }
    return ften_copy_run(&(ften_copy){source->lanes, count, false}, NULL, NULL, error);
}

/* Gives each channel the file's axes, with stride 0 along C and N. */
static ften_status arrange_channels(const ften_npy_writer *writer, const ften_view *channels,
                                    int count, ften_view *arranged, ften_error *error)
{
    const int64_t *sizes = writer->sizes;
    ften_shape samples = {3, {sizes[FTEN_AXIS_Z], sizes[FTEN_AXIS_Y], sizes[FTEN_AXIS_X]}, {0}};
    for (int index = 0; index < count; index++) {
        ften_view volume;
        FTEN_TRY(ften_channel_spread(channels, index, &samples, &volume, error));
        arranged[index] = volume;
        arranged[index].shape = (ften_shape){.rank = writer->file.header.shape.rank};
        for (int axis = FTEN_AXIS_X; axis <= FTEN_AXIS_Z; axis++)
            if (writer->axes.positions[axis] >= 0)
                arranged[index].shape.strides[writer->axes.positions[axis]] =
                    volume.shape.strides[2 - axis];
    }
    return FTEN_OK;
}

static ften_status append(ften_npy_writer *writer, const ften_view *channels, int count,
                          ften_error *error)
{
    if (writer->steps_written == writer->sizes[FTEN_AXIS_N])
        return ften_fail(error, FTEN_BAD_ARGUMENT, "all %" PRId64 " time steps are written already",
                         writer->steps_written);
    if (count != writer->sizes[FTEN_AXIS_C])
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "time step %" PRId64 " has %d channels instead of %" PRId64,
                         writer->steps_written, count, writer->sizes[FTEN_AXIS_C]);
    ften_view *arranged = calloc((size_t)count, sizeof *arranged);
    step_source source = {&writer->axes, arranged, calloc((size_t)count, sizeof(ften_lane))};
    ften_npy_box box = {.shape = writer->file.header.shape,
                        .writes = true,
                        .visit = fetch_channels,
                        .context = &source};
    int time_axis = writer->axes.positions[FTEN_AXIS_N];
    if (time_axis >= 0) {
        box.first[time_axis] = writer->steps_written;
        box.shape.extents[time_axis] = 1;
    }
    ften_status status = arranged && source.lanes
                             ? arrange_channels(writer, channels, count, arranged, error)
                             : ften_fail_memory(error);
    if (status == FTEN_OK)
        status = ften_npy_move_box(&writer->file, &box, error);
    writer->steps_written += status == FTEN_OK;
    free(arranged);
    free(source.lanes);
    return status;
}

ften_status ften_npy_writer_append(ften_npy_writer *writer, const ften_view *channels, int count,
                                   ften_error *error)
{
    return ften_npy_blame(append(writer, channels, count, error), "write", writer->draft.target,
                          error);
}

static ften_status finish(const ften_npy_writer *writer, ften_error *error)
{
    if (writer->steps_written < writer->sizes[FTEN_AXIS_N])
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "only %" PRId64 " of %" PRId64 " time steps are written",
                         writer->steps_written, writer->sizes[FTEN_AXIS_N]);
    if (!writer->draft.path)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a writer commits only once");
    return ften_draft_sync(&writer->draft, error);
}

ften_status ften_npy_writer_finish(ften_npy_writer *writer, ften_draft **draft, ften_error *error)
{
    *draft = &writer->draft;
    return ften_npy_blame(finish(writer, error), "write", writer->draft.target, error);
}

ften_status ften_npy_writer_commit(ften_npy_writer *writer, ften_error *error)
{
    ften_draft *draft;
    FTEN_TRY(ften_npy_writer_finish(writer, &draft, error));
    return ften_npy_blame(ften_draft_commit(draft, error), "write", draft->target, error);
}

void ften_npy_writer_free(ften_npy_writer *writer)
{
    if (writer)
        ften_draft_release(&writer->draft);
    free(writer);
}
