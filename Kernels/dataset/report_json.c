/* A report in the form that docs/filters.md describes. */
#include "fieldtensor/dataset.h"

#include "dataset/arrays.h"
#include "fieldtensor/memory.h"
#include "support/json.h"

#include <math.h>
#include <string.h>

static void put_count(ften_json *object, const char *key, int64_t count)
{
    ften_json_add(object, key, FTEN_JSON_INTEGER, (double)count);
}

static void put_texts(ften_json *object, const char *key, const char *const *texts, int count)
{
    ften_json *list = ften_json_add(object, key, FTEN_JSON_LIST, 0);
    for (int i = 0; i < count; i++)
        ften_json_put_text(list, NULL, texts[i]);
}

/* JSON has no spelling for numbers that are not finite. */
static void put_values(ften_json *values, const ften_reported_output *output)
{
    ften_json *list = ften_json_add(values, output->name, FTEN_JSON_LIST, 0);
    for (int c = 0; c < output->components; c++) {
        double value = output->values[c];
        if (isfinite(value))
            ften_json_add(list, NULL, FTEN_JSON_REAL, value);
        else
            ften_json_put_text(list, NULL, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    }
}

static void put_outputs(ften_json *object, const ften_dataset_report *report)
{
    ften_json *list = ften_json_add(object, "outputs", FTEN_JSON_LIST, 0);
    for (int i = 0; i < report->output_count; i++) {
        const ften_reported_output *output = &report->outputs[i];
        ften_json *entry = ften_json_add(list, NULL, FTEN_JSON_OBJECT, 0);
        ften_json_put_text(entry, "name", output->name);
        ften_json_put_text(entry, "association", ften_association_name(output->association));
        put_count(entry, "components", output->components);
    }
}

static void describe(const ften_dataset_report *report, const ften_error *outcome,
                     ften_json *object)
{
    const ften_report *run = &report->run;
    char device[FTEN_DEVICE_NAME_SIZE];
    ften_json_put_text(object, "error", outcome->status != FTEN_OK ? outcome->message : NULL);
    put_texts(object, "warnings", report->warnings, report->warning_count);
    if (report->note_count)
        put_texts(object, "notes", report->notes, report->note_count);
    put_outputs(object, report);
    ften_json_put_text(object, "device", ften_device_name(run->device, device));
    ften_json_put_text(object, "engine", run->engine ? ften_engine_name(run->engine) : NULL);
    ften_json_put_text(object, "instruction_set", run->instruction_set);
    put_count(object, "threads", run->threads);
    ften_json_put_text(object, "precision",
                       report->precision ? ften_dtype_name(report->precision) : NULL);
    ften_json_put_text(object, "fallback", *run->fallback ? run->fallback : NULL);
    put_count(object, "stages", report->stages);
    if (report->patch_faces)
        put_count(object, "patch_faces", report->patch_faces);
    put_count(object, "bytes_copied", report->bytes_copied);
    put_count(object, "bytes_to_device", run->bytes_to_device);
    put_count(object, "bytes_from_device", run->bytes_from_device);
    ften_json_add(object, "seconds", FTEN_JSON_REAL, report->seconds);
}

/* Releases the document. */
static ften_status print(ften_json_document *document, const ften_json *object,
                         const ften_json_codec *codec, char **text, ften_error *error)
{
    *text = NULL;
    ften_arena arena = {0};
    const char *printed;
    ften_status status = ften_json_print(document, codec, object, false, &arena, &printed, error);
    if (status == FTEN_OK)
        status = ften_host_allocate((int64_t)strlen(printed) + 1, 1, (void **)text, error);
    if (status == FTEN_OK)
        memcpy(*text, printed, strlen(printed) + 1);
    ften_arena_release(&arena);
    ften_json_release(document);
    return status;
}

ften_status ften_dataset_report_print(const ften_dataset_report *report, const ften_error *outcome,
                                      const ften_json_codec *codec, char **text, ften_error *error)
{
    ften_json_document document = {0};
    ften_json *object = ften_json_new_object(&document);
    describe(report, outcome, object);
    return print(&document, object, codec, text, error);
}

ften_status ften_dataset_values_print(const ften_dataset_report *report,
                                      const ften_json_codec *codec, char **text, ften_error *error)
{
    ften_json_document document = {0};
    ften_json *object = ften_json_new_object(&document);
    for (int i = 0; i < report->output_count; i++)
        if (report->outputs[i].values)
            put_values(object, &report->outputs[i]);
    return print(&document, object, codec, text, error);
}
