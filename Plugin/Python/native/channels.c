/* Stacking, splitting, naming and measuring channels. */
#include "native.h"

#include "fieldtensor/channels.h"
#include "fieldtensor/memory.h"

static int parse_affine(PyObject *object, void *affine)
{
    ften_affine *parsed = affine;
    return PyArg_ParseTuple(object, "ddd", &parsed->scale, &parsed->bias, &parsed->center);
}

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

static int add_block(PyObject *scratch, PyObject *block, int count, ften_statistics *statistics,
                     computation *work)
{
    PyObject *views;
    ften_sample_filter filter = {0};
    if (!PyArg_ParseTuple(block, "OO&b", &views, parse_address, &filter.skip, &filter.skip_bits))
        return 0;
    const ften_view *channels = parse_items(scratch, views, sizeof *channels, parse_view);
    if (!channels)
        return 0;
    begin_computation(work);
    PyObject *report =
        end_computation(work, ften_statistics_add(channels, count, &filter, statistics,
                                                  &work->options, &work->report, &work->error));
    Py_XDECREF(report);
    return report != NULL;
}

static PyObject *measure_with(PyObject *scratch, PyObject *args)
{
    const char *method;
    PyObject *name_objects, *blocks;
    computation work;
    if (!PyArg_ParseTuple(args, "sO!O!O&", &method, &PyTuple_Type, &name_objects, &PyTuple_Type,
                          &blocks, parse_computation, &work))
        return NULL;
    ften_normalization normalization;
    if (ften_normalization_parse(method, &normalization, &work.error) != FTEN_OK)
        return raise_error(&work.error);
    int count = (int)PyTuple_Size(name_objects);
    const char **names = parse_items(scratch, name_objects, sizeof *names, parse_text);
    ften_statistics *statistics =
        names ? scratch_allocate(scratch, count, sizeof *statistics) : NULL;
    if (!statistics)
        return NULL;
    for (Py_ssize_t i = 0; i < PyTuple_Size(blocks); i++)
        if (!add_block(scratch, PyTuple_GetItem(blocks, i), count, statistics, &work))
            return NULL;

    PyObject *affines = PyTuple_New(count);
    for (int i = 0; affines && i < count; i++) {
        ften_affine affine;
        ften_status status = ften_affine_from_statistics(normalization, &statistics[i], names[i],
                                                         &affine, &work.error);
        fill_tuple(&affines, i,
                   status == FTEN_OK
                       ? Py_BuildValue("ddd", affine.scale, affine.bias, affine.center)
                       : raise_error(&work.error));
    }
    return affines;
}

static PyObject *transfer_with(PyObject *scratch, PyObject *args)
{
    int is_split, axis;
    PyObject *views, *affine_objects;
    ften_view tensor;
    computation work;
    if (!PyArg_ParseTuple(args, "pO!O!O&iO&", &is_split, &PyTuple_Type, &views, &PyTuple_Type,
                          &affine_objects, parse_view, &tensor, &axis, parse_computation, &work))
        return NULL;
    int count = (int)PyTuple_Size(views);
    const ften_view *channels = parse_items(scratch, views, sizeof *channels, parse_view);
    const ften_affine *affines =
        channels ? parse_items(scratch, affine_objects, sizeof *affines, parse_affine) : NULL;
    if (!affines)
        return NULL;
    begin_computation(&work);
    return end_computation(
        &work, is_split ? ften_channels_split(&tensor, axis, NULL, affines, channels, count,
                                              &work.options, &work.report, &work.error)
                        : ften_channels_stack(channels, count, affines, &tensor, axis,
                                              &work.options, &work.report, &work.error));
}

static PyObject *channel_name(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(channel_name_with, args);
}

static PyObject *stack_dtype(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(stack_dtype_with, args);
}

static PyObject *measure(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(measure_with, args);
}

static PyObject *transfer(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(transfer_with, args);
}

PyMethodDef channel_functions[] = {
    {"channel_name", channel_name, METH_VARARGS, NULL},
    {"stack_dtype", stack_dtype, METH_VARARGS, NULL},
    {"measure", measure, METH_VARARGS, NULL},
    {"transfer", transfer, METH_VARARGS, NULL},
    {0},
};
