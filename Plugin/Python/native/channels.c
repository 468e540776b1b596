/* Naming, stacking and splitting channels. */
#include "host.h"
#include "record.h"

#include "fieldtensor/memory.h"
#include "fieldtensor/stacking.h"

static PyObject *channel_name_with(PyObject *scratch, PyObject *args)
{
    PyObject *array;
    int component;
    if (!PyArg_ParseTuple(args, "Oi", &array, &component))
        return NULL;
    ften_field_type type;
    if (!parse_field_type(scratch, array, &type))
        return NULL;
    char *name;
    ften_error error;
    if (ften_channel_name(&type, component, &name, &error) != FTEN_OK)
        return raise_error(&error);
    PyObject *text = build_text(name);
    ften_host_free(name);
    return text;
}

static PyObject *stack_dtype_with(PyObject *scratch, PyObject *args)
{
    PyObject *names;
    int is_normalized;
    if (!PyArg_ParseTuple(args, "Op", &names, &is_normalized))
        return NULL;
    const ften_dtype *dtypes = parse_items(scratch, names, sizeof *dtypes, parse_dtype);
    if (!dtypes)
        return NULL;
    return build_text(
        ften_dtype_name(ften_stack_dtype(dtypes, (int)PyTuple_Size(names), is_normalized)));
}

static ften_status stack_and_watch(const ften_view *channels, const ften_channel_record *record,
                                   const ften_view *tensor, int axis, ften_channel_watch *watches,
                                   computation *work)
{
    ften_status status =
        ften_channels_stack(channels, record->channel_count, record->affines, tensor, axis,
                            &work->options, &work->report, &work->error);
    for (int c = 0; status == FTEN_OK && c < record->channel_count; c++) {
        ften_view scaled;
        status = ften_view_select(tensor, axis, c, &scaled, &work->error);
        if (status == FTEN_OK)
            status =
                ften_channel_watch_add(&watches[c], &scaled, NULL, &work->options, &work->error);
    }
    return status;
}

static PyObject *stack_with(PyObject *scratch, PyObject *args)
{
    int axis;
    PyObject *views, *name_objects, *record_object;
    ften_view tensor;
    ften_channel_record record;
    computation work;
    if (!PyArg_ParseTuple(args, "OOOO&iO&", &views, &name_objects, &record_object, parse_view,
                          &tensor, &axis, parse_computation, &work) ||
        !parse_record(scratch, record_object, &record))
        return NULL;
    int count = record.channel_count;
    const ften_view *channels = parse_items(scratch, views, sizeof *channels, parse_view);
    const char **names =
        channels ? parse_items(scratch, name_objects, sizeof *names, parse_text) : NULL;
    ften_channel_watch *watches = names ? scratch_allocate(scratch, count, sizeof *watches) : NULL;
    if (!watches)
        return NULL;
    for (int c = 0; c < count; c++)
        watches[c] = (ften_channel_watch){
            .name = names[c], .affine = record.affines[c], .was_constant = record.was_constant[c]};
    begin_computation(&work);
    PyObject *report =
        end_computation(&work, stack_and_watch(channels, &record, &tensor, axis, watches, &work));
    char warning[FTEN_MESSAGE_SIZE];
    bool is_noisy = report && ften_watch_finds_noise(watches, count, warning);
    return report ? Py_BuildValue("Nz", report, is_noisy ? warning : NULL) : NULL;
}

static PyObject *unstack_with(PyObject *scratch, PyObject *args)
{
    PyObject *host, *record_object;
    ften_view tensor;
    ften_channel_record record;
    ften_unstack_options options = {.tensor = &tensor, .record = &record};
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "OIOO&izO&", &host, &options.association, &record_object,
                          parse_view, &tensor, &options.channel_axis, &options.rounding_remedy,
                          parse_computation, &call.work) ||
        !parse_record(scratch, record_object, &record) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    begin_computation(&call.work);
    return end_dataset_call(&call,
                            ften_dataset_unstack(&call.hosted.dataset, &options, &call.work.options,
                                                 &call.report, &call.work.error));
}

static PyObject *channel_name(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(channel_name_with, args);
}

static PyObject *stack_dtype(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(stack_dtype_with, args);
}

static PyObject *stack(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(stack_with, args);
}

static PyObject *unstack(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(unstack_with, args);
}

PyMethodDef channel_functions[] = {
    {"channel_name", channel_name, METH_VARARGS, NULL},
    {"stack_dtype", stack_dtype, METH_VARARGS, NULL},
    {"stack", stack, METH_VARARGS, NULL},
    {"unstack", unstack, METH_VARARGS, NULL},
    {0},
};
