#include "formats/sidecar.h"

#include "channels/scaling.h"
#include "dataset/arrays.h"
#include "formats/npy_read.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static ften_status get_numbers(const ften_json *object, const char *key, size_t count,
                               double *numbers, ften_error *error)
{
    const ften_json *entry;
    FTEN_TRY(ften_json_get_entries(object, key, FTEN_JSON_FINITE_NUMBERS, count, &entry, error));
    for (; entry; entry = entry->next)
        *numbers++ = entry->number;
    return FTEN_OK;
}

static ften_status get_integers(const ften_json *object, const char *key, size_t count,
                                int64_t *integers, ften_error *error)
{
    const ften_json *entry;
    FTEN_TRY(ften_json_get_entries(object, key, FTEN_JSON_SMALL_INTEGERS, count, &entry, error));
    for (; entry; entry = entry->next)
        *integers++ = (int64_t)entry->number;
    return FTEN_OK;
}

static ften_status read_tensor(const ften_json *json, const ften_npy_header *header,
                               ften_sidecar *sidecar, ften_error *error)
{
    const ften_json *extents;
    FTEN_TRY(ften_json_get_list(json, "shape", &extents, error));
    if (extents->length > FTEN_MAX_RANK)
        return ften_json_refuse(json, "shape", "a list of at most 8 integers", error);
    sidecar->shape.rank = (int)extents->length;
    FTEN_TRY(get_integers(json, "shape", extents->length, sidecar->shape.extents, error));
    FTEN_TRY(ften_json_get_dtype(json, "dtype", &sidecar->dtype, error));
    if (!ften_shape_same_extents(&sidecar->shape, &header->shape) ||
        ften_dtype_is_complex(header->dtype))
        return ften_fail(error, FTEN_BAD_FILE,
                         "it describes %s of shape %s, but the tensor is %s of shape %s; remove it "
                         "if it is left over from another tensor",
                         ften_dtype_name(sidecar->dtype), ften_shape_print(&sidecar->shape).text,
                         ften_dtype_name(header->dtype), ften_shape_print(&header->shape).text);
    const char *axes;
    FTEN_TRY(ften_json_get_text(json, "axes", &axes, error));
    FTEN_TRY(ften_axes_parse(axes, &sidecar->axes, error)); /* which refuses blank text */
    return ften_axes_resolve(axes, &header->shape, &sidecar->axes, error);
}

static ften_status read_image(const ften_json *json, const int64_t *sizes, ften_sidecar *sidecar,
                              ften_error *error)
{
    const char *association;
    FTEN_TRY(ften_json_get_text(json, "association", &association, error));
    sidecar->association = strcmp(association, "cell") == 0 ? FTEN_CELL_DATA : FTEN_POINT_DATA;
    if (strcmp(association, ften_association_name(sidecar->association)) != 0)
        return ften_json_refuse(json, "association", "\"point\" or \"cell\"", error);
    ften_mesh *image = &sidecar->image;
    image->kind = FTEN_MESH_IMAGE;
    FTEN_TRY(get_integers(json, "extent", 6, image->extent.bounds, error));
    FTEN_TRY(get_numbers(json, "origin", 3, image->origin, error));
    FTEN_TRY(get_numbers(json, "spacing", 3, image->spacing, error));
    FTEN_TRY(get_numbers(json, "direction", 9, image->direction, error));
    const ften_extent samples = ften_mesh_samples(image, sidecar->association);
    for (int axis = 0; axis < 3; axis++)
        if (ften_length(&samples, axis) != sizes[axis])
            return ften_fail(error, FTEN_BAD_FILE,
                             "\"extent\" has %" PRId64
                             " samples along %c, but the tensor has %" PRId64,
                             ften_length(&samples, axis), "xyz"[axis], sizes[axis]);
    return FTEN_OK;
}

static ften_status read_steps(const ften_json *json, const int64_t *sizes, ften_arena *arena,
                              ften_sidecar *sidecar, ften_error *error)
{
    int64_t steps = sizes[FTEN_AXIS_N];
    if (ften_json_member(json, "time_values")) {
        double *times = FTEN_NEW(arena, double, steps);
        if (!(sidecar->times = times))
            return ften_fail_memory(error);
        FTEN_TRY(get_numbers(json, "time_values", (size_t)steps, times, error));
    }
    ften_channel_record *records;
    FTEN_TRY(ften_read_step_records(json, arena, &records, &sidecar->record_count, error));
    sidecar->records = records;
    if (sidecar->record_count != 1 && sidecar->record_count != steps)
        return ften_fail(error, FTEN_BAD_FILE,
                         "\"records\" must hold one record, or one for each time step");
    for (int i = 0; i < sidecar->record_count; i++)
        if (records[i].channel_count != sizes[FTEN_AXIS_C])
            return ften_fail(error, FTEN_BAD_FILE,
                             "its record describes %d channels, but the tensor has %" PRId64,
                             records[i].channel_count, sizes[FTEN_AXIS_C]);
    return FTEN_OK;
}

static ften_status from_json(const ften_json *json, const ften_npy_header *header,
                             ften_arena *arena, ften_sidecar *sidecar, ften_error *error)
{
    *sidecar = (ften_sidecar){0};
    FTEN_TRY(ften_json_check_format(json, FTEN_SIDECAR_FORMAT, FTEN_SIDECAR_VERSION, error));
    FTEN_TRY(read_tensor(json, header, sidecar, error));
    const ften_npy_image tensor =
        ften_npy_image_of(header, &(ften_file_axes){.image = sidecar->axes, .batch = -1});
    FTEN_TRY(read_image(json, tensor.sizes, sidecar, error));
    return read_steps(json, tensor.sizes, arena, sidecar, error);
}

ften_status ften_sidecar_parse(const char *text, size_t length, const ften_json_codec *codec,
                               const ften_npy_header *header, ften_arena *arena,
                               ften_sidecar *sidecar, ften_error *error)
{
    if (ften_sidecar_is_unfinished(text))
        return ften_fail(error, FTEN_BAD_FILE,
                         "a save was interrupted or is still under way, so the tensor may be the "
                         "old one or the new; save it again");
    ften_json_document document = {0};
    const ften_json *json;
    ften_status status = ften_json_parse(&document, codec, text, length, &json, error);
    if (status == FTEN_OK)
        status = from_json(json, header, arena, sidecar, error);
    ften_json_release(&document);
    return status;
}

static void put_integers(ften_json *object, const char *key, const int64_t *integers, int count)
{
    ften_json *list = ften_json_add(object, key, FTEN_JSON_LIST, 0);
    for (int i = 0; i < count; i++)
        ften_json_add(list, NULL, FTEN_JSON_INTEGER, (double)integers[i]);
}

static ften_status put_numbers(ften_json *object, const char *key, const char *noun,
                               const double *numbers, int64_t count, ften_error *error)
{
    ften_json *list = ften_json_add(object, key, FTEN_JSON_LIST, 0);
    for (int64_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            return ften_fail(error, FTEN_BAD_ARGUMENT, "the image's %s is not finite", noun);
        ften_json_add(list, NULL, FTEN_JSON_REAL, numbers[i]);
    }
    return FTEN_OK;
}

static ften_status to_json(const ften_sidecar *sidecar, ften_json *json, ften_error *error)
{
    const ften_mesh *image = &sidecar->image;
    ften_json_put_format(json, FTEN_SIDECAR_FORMAT, FTEN_SIDECAR_VERSION);
    ften_json_put_text(json, "axes", sidecar->axes.letters);
    put_integers(json, "shape", sidecar->shape.extents, sidecar->shape.rank);
    ften_json_put_text(json, "dtype", ften_dtype_name(sidecar->dtype));
    ften_json_put_text(json, "association", ften_association_name(sidecar->association));
    put_integers(json, "extent", image->extent.bounds, 6);
    FTEN_TRY(put_numbers(json, "origin", "origin", image->origin, 3, error));
    FTEN_TRY(put_numbers(json, "spacing", "spacing", image->spacing, 3, error));
    FTEN_TRY(put_numbers(json, "direction", "direction", image->direction, 9, error));
    int time_axis = sidecar->axes.positions[FTEN_AXIS_N];
    if (sidecar->times)
        FTEN_TRY(put_numbers(json, "time_values", "time", sidecar->times,
                             time_axis < 0 ? 1 : sidecar->shape.extents[time_axis], error));
    ften_json *records = ften_json_add(json, "records", FTEN_JSON_LIST, 0);
    for (int i = 0; i < sidecar->record_count; i++)
        ften_record_to_json(&sidecar->records[i],
                            ften_json_add(records, NULL, FTEN_JSON_OBJECT, 0));
    return FTEN_OK;
}

ften_status ften_sidecar_print(const ften_sidecar *sidecar, const ften_json_codec *codec,
                               ften_arena *arena, const char **text, ften_error *error)
{
    ften_json_document document = {0};
    ften_json *json = ften_json_new_object(&document);
    ften_status status = to_json(sidecar, json, error);
    if (status == FTEN_OK)
        status = ften_json_print(&document, codec, json, true, arena, text, error);
    ften_json_release(&document);
    return status;
}
