#include "formats/series.h"

#include "dataset/arrays.h"
#include "dataset/report.h"
#include "formats/npy_file.h"
#include "formats/npy_read.h"
#include "support/file.h"
#include "support/platform.h"
#include "support/prefix_error.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const double default_origin[3] = {0, 0, 0};
static const double default_spacing[3] = {1, 1, 1};

/* The file's name; for a series, the name without its number. */
static const char *name_array(const ften_series_options *options, ften_arena *arena)
{
    const char *name = options->paths[0] + ften_folder_length(options->paths[0]);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    while (options->path_count > 1 && length && strchr("0123456789_-. ", name[length - 1]))
        length--;
    return length ? ften_arena_copy_text(arena, name, length) : "Tensor";
}

static const char *const *name_complex_parts(int count, ften_arena *arena)
{
    const char **names = FTEN_NEW(arena, const char *, count);
    for (int c = 0; names && c < count; c++) {
        char name[24];
        (void)snprintf(name, sizeof name, "%s_%d", c % 2 ? "imag" : "real", c / 2);
        if (!(names[c] = ften_arena_copy_text(arena, name, count > 2 ? strlen(name) : 4)))
            return NULL;
    }
    return names;
}

/* What a JSON file would say of a tensor that has none. */
static ften_status describe(const ften_series_options *options, ften_arena *arena,
                            ften_series_file *file, ften_error *error)
{
    const ften_npy_image tensor = ften_npy_image_of(&file->header, &file->axes);
    for (int axis = 0; axis < FTEN_AXIS_COUNT; axis++)
        if (tensor.sizes[axis] >= INT_MAX)
            return ften_fail(error, FTEN_TOO_LARGE, "an axis is longer than VTK's images allow");
    ften_recorded_array *array = FTEN_NEW(arena, ften_recorded_array, 1);
    ften_channel_record *record = FTEN_NEW(arena, ften_channel_record, 1);
    if (!array || !record || !(array->name = name_array(options, arena)))
        return ften_fail_memory(error);
    array->dtype = ften_dtype_real(tensor.header.dtype);
    array->components = (int)tensor.sizes[FTEN_AXIS_C];
    if (ften_dtype_is_complex(tensor.header.dtype) &&
        !(array->component_names = name_complex_parts(array->components, arena)))
        return ften_fail_memory(error);

    bool is_cells = options->association == FTEN_CELL_DATA;
    ften_mesh image = {.kind = FTEN_MESH_IMAGE, .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    memcpy(image.origin, options->origin ? options->origin : default_origin, sizeof image.origin);
    memcpy(image.spacing, options->spacing ? options->spacing : default_spacing,
           sizeof image.spacing);
    for (int axis = 0; axis < 3; axis++)
        ften_set_range(&image.extent, axis, 0,
                       tensor.sizes[axis] - 1 + (is_cells && tensor.axes.positions[axis] >= 0));
    file->description = (ften_sidecar){.dtype = tensor.header.dtype,
                                       .association = is_cells ? FTEN_CELL_DATA : FTEN_POINT_DATA,
                                       .image = image,
                                       .records = record,
                                       .record_count = 1};
    return ften_record_unscaled(array, 1, arena, record, error);
}

static ften_status open_plain(const ften_series_options *options, ften_arena *arena,
                              ften_series_file *file, ften_error *error)
{
    const ften_shape *shape = &file->header.shape;
    FTEN_TRY(ften_file_axes_resolve(options->axes, shape, &file->axes, error));
    int batch = file->axes.batch;
    if (batch >= 0 && (options->sample < 0 || options->sample >= shape->extents[batch]))
        return ften_fail(error, FTEN_BAD_ARGUMENT,
                         "Sample is %" PRId64 ", but the B axis has %" PRId64
                         " entries, counted from 0",
                         options->sample, shape->extents[batch]);
    return describe(options, arena, file, error);
}

static ften_status open_sidecar(const ften_json_codec *json, ften_arena *arena,
                                ften_series_file *file, ften_error *error)
{
    FTEN_TRY(ften_file_read(file->sidecar_path, arena, &file->sidecar_text, &file->sidecar_length,
                            error));
    FTEN_TRY(ften_sidecar_parse(file->sidecar_text, file->sidecar_length, json, &file->header,
                                arena, &file->description, error));
    file->axes = (ften_file_axes){.image = file->description.axes, .batch = -1};
    return FTEN_OK;
}

static bool vectors_differ(const double *a, const double *b)
{
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2];
}

/* A property at its default was not set, so it is not overridden. */
static ften_status warn_of_overridden(ften_execution *execution, const ften_series_options *options,
                                      const ften_sidecar *sidecar)
{
    const ften_mesh *image = &sidecar->image;
    const double *origin = options->origin, *spacing = options->spacing;
    const struct {
        const char *property, *verb, *what;
        bool is_overridden;
    } cases[] = {
        {"Axes", "says", sidecar->axes.letters, !ften_axes_agree(options->axes, &sidecar->axes)},
        {"AttributeType", "says", "point data",
         options->association == FTEN_CELL_DATA && sidecar->association != FTEN_CELL_DATA},
        {"Origin", "gives", "another; change \"origin\" there",
         origin && vectors_differ(origin, default_origin) && vectors_differ(origin, image->origin)},
        {"Spacing", "gives", "another; change \"spacing\" there",
         spacing && vectors_differ(spacing, default_spacing) &&
             vectors_differ(spacing, image->spacing)},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (cases[i].is_overridden)
            FTEN_TRY(ften_report_warning(
                execution, "%s is ignored, because the JSON file beside the tensor %s %s",
                cases[i].property, cases[i].verb, cases[i].what));
    return FTEN_OK;
}

static ften_status warn(ften_execution *execution, const ften_series_options *options,
                        const ften_series_file *file)
{
    if (file->sidecar_text)
        FTEN_TRY(warn_of_overridden(execution, options, &file->description));
    if (options->sample != 0 && file->axes.batch < 0)
        FTEN_TRY(ften_report_warning(execution, "Sample is ignored, because no axis is B"));
    if (file->axes.image.guessed_channels)
        FTEN_TRY(ften_report_warning(
            execution, "the short axis is taken as channels, as with Axes %s; set Axes to decide",
            file->axes.image.letters));
    if (file->description.dtype == file->header.dtype)
        return FTEN_OK;
    return ften_report_warning(execution,
                               "the tensor holds %s, but its JSON file was written for %s; the "
                               "arrays take the tensor's type",
                               ften_dtype_name(file->header.dtype),
                               ften_dtype_name(file->description.dtype));
}

ften_status ften_open_series_file(ften_execution *execution, const ften_series_options *options,
                                  int index, ften_arena *arena, ften_series_file *file)
{
    ften_error *error = &execution->error;
    const char *path = options->paths[index] ? options->paths[index] : "";
    size_t size = strlen(path) + sizeof FTEN_SIDECAR_SUFFIX;
    char *sidecar_path = FTEN_NEW(arena, char, size);
    if (!sidecar_path || !(file->path = ften_arena_copy_text(arena, path, strlen(path))))
        return ften_fail_memory(error);
    (void)snprintf(sidecar_path, size, "%s" FTEN_SIDECAR_SUFFIX, path);
    file->sidecar_path = sidecar_path;
    file->sidecar_stamp = ften_file_stamp(sidecar_path);

    int64_t surplus = 0;
    FTEN_TRY(ften_npy_inspect(path, &file->header, &surplus, error));
    FTEN_TRY(file->sidecar_stamp
                 ? ften_prefix_error(open_sidecar(options->json, arena, file, error), error,
                                     "cannot use \"%s\"", sidecar_path)
                 : ften_npy_blame(open_plain(options, arena, file, error), "read", path, error));
    file->step_count = ften_npy_image_of(&file->header, &file->axes).sizes[FTEN_AXIS_N];
    if (surplus)
        FTEN_TRY(ften_report_warning(
            execution,
            "\"%s\" is %" PRId64 " bytes longer than its header says, as when several arrays are "
            "saved to one open file; only the first, of shape %s, is read",
            path, surplus, ften_shape_print(&file->header.shape).text));
    return warn(execution, options, file);
}

ften_status ften_check_sidecar_unchanged(ften_execution *execution, ften_series_file *file)
{
    uint64_t stamp = ften_file_stamp(file->sidecar_path);
    if (stamp == file->sidecar_stamp)
        return FTEN_OK;
    const char *text = NULL;
    size_t length = 0;
    if (stamp && file->sidecar_text)
        FTEN_TRY(ften_prefix_error(ften_file_read(file->sidecar_path, &execution->arena, &text,
                                                  &length, &execution->error),
                                   &execution->error, "cannot use \"%s\"", file->sidecar_path));
    if (!text || length != file->sidecar_length || memcmp(text, file->sidecar_text, length) != 0)
        return ften_fail(&execution->error, FTEN_BAD_FILE,
                         "\"%s\" has changed since it was opened; use Reload Files",
                         file->sidecar_path);
    file->sidecar_stamp = stamp;
    return FTEN_OK;
}
