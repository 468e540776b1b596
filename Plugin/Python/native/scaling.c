/* Measuring, keeping and matching scalings. */
#include "host.h"
#include "record.h"

#include "fieldtensor/scaling.h"

/* The capsule's context is the fit, which is null until data comes. */
static char fit_capsule[] = "fieldtensor.fit";

static void free_fit(PyObject *capsule)
{
    ften_scaling_fit_free(PyCapsule_GetContext(capsule));
}

static PyObject *start_fit(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return PyCapsule_New(fit_capsule, fit_capsule, free_fit);
}

static int parse_normalization(PyObject *object, void *normalization)
{
    const char *name;
    ften_error error;
    return parse_text(object, &name) &&
           (ften_normalization_parse(name, normalization, &error) == FTEN_OK ||
            raise_error(&error));
}

static PyObject *add_to_fit_with(PyObject *scratch, PyObject *args)
{
    PyObject *capsule, *host, *names, *methods;
    ften_fit_options options = {.json = &json_codec};
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "O!OOIOzO&", &PyCapsule_Type, &capsule, &host, &names,
                          &options.arrays.association, &methods, &options.mask, parse_computation,
                          &call.work) ||
        !(options.arrays.names = parse_items(scratch, names, sizeof(char *), parse_text)) ||
        !(options.normalizations =
              parse_items(scratch, methods, sizeof(ften_normalization), parse_normalization)) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    options.arrays.count = (int)PyTuple_Size(names);
    ften_scaling_fit *fit = PyCapsule_GetContext(capsule);
    begin_computation(&call.work);
    PyObject *report = end_dataset_call(
        &call, ften_scaling_fit_add(&fit, &call.hosted.dataset, &options, &call.work.options,
                                    &call.report, &call.work.error));
    PyCapsule_SetContext(capsule, fit);
    return report;
}

/* Releases the record. */
static PyObject *hand_over(ften_status status, ften_channel_record *record, const ften_error *error)
{
    PyObject *result = PyErr_Occurred()    ? NULL
                       : status != FTEN_OK ? raise_error(error)
                                           : build_record(record);
    ften_channel_record_free(record);
    return result;
}

static PyObject *finish_fit(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    ften_channel_record *scaling;
    ften_error error;
    ften_status status = ften_scaling_fit_finish(PyCapsule_GetContext(capsule), &scaling, &error);
    return hand_over(status, scaling, &error);
}

static PyObject *load_scaling(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path))
        return NULL;
    ften_channel_record *scaling;
    ften_error error;
    ften_status status = ften_scaling_load(path, &json_codec, &scaling, &error);
    return hand_over(status, scaling, &error);
}

static PyObject *save_scaling_with(PyObject *scratch, PyObject *args)
{
    const char *path;
    PyObject *object;
    ften_channel_record scaling;
    if (!PyArg_ParseTuple(args, "yO", &path, &object) || !parse_record(scratch, object, &scaling))
        return NULL;
    ften_error error;
    if (ften_scaling_save(path, &scaling, &json_codec, &error) != FTEN_OK)
        return PyErr_Occurred() ? NULL : raise_error(&error);
    Py_RETURN_NONE;
}

static PyObject *match_scaling_with(PyObject *scratch, PyObject *args)
{
    PyObject *object, *name_objects;
    ften_channel_record scaling;
    if (!PyArg_ParseTuple(args, "OO!", &object, &PyTuple_Type, &name_objects) ||
        !parse_record(scratch, object, &scaling))
        return NULL;
    int count = (int)PyTuple_Size(name_objects);
    const char **names = parse_items(scratch, name_objects, sizeof *names, parse_text);
    ften_affine *affines = names ? scratch_allocate(scratch, count, sizeof *affines) : NULL;
    bool *was_constant = affines ? scratch_allocate(scratch, count, sizeof(bool)) : NULL;
    if (!was_constant)
        return NULL;
    ften_error error;
    if (ften_scaling_match(&scaling, names, count, affines, was_constant, &error) != FTEN_OK)
        return raise_error(&error);
    return build_record(&(ften_channel_record){NULL, 0, count, affines, was_constant});
}

static PyObject *add_to_fit(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(add_to_fit_with, args);
}

static PyObject *save_scaling(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(save_scaling_with, args);
}

static PyObject *match_scaling(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(match_scaling_with, args);
}

PyMethodDef scaling_functions[] = {
    {"start_fit", start_fit, METH_NOARGS, NULL},
    {"add_to_fit", add_to_fit, METH_VARARGS, NULL},
    {"finish_fit", finish_fit, METH_O, NULL},
    {"load_scaling", load_scaling, METH_VARARGS, NULL},
    {"save_scaling", save_scaling, METH_VARARGS, NULL},
    {"match_scaling", match_scaling, METH_VARARGS, NULL},
    {0},
};
