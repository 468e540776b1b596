/* Stack Channels and Split Channels. */
#include "host.h"

#include "fieldtensor/stacking.h"

/* `fit` is None, or a capsule of start_fit, whose context goes to `*all_steps`. */
static int parse_stacking(PyObject *scratch, PyObject *object, PyObject *fit,
                          ften_scaling_fit **all_steps, ften_stack_options *options)
{
    PyObject *names, *scales, *biases, *unscaled;
    *options = (ften_stack_options){.json = &json_codec};
    if (!PyArg_ParseTuple(object, "OIsO&IOOsOs", &names, &options->arrays.association,
                          &options->result_name, parse_dtype, &options->dtype,
                          &options->normalization, &scales, &biases, &options->mask, &unscaled,
                          &options->scaling) ||
        !(options->arrays.names = parse_items(scratch, names, sizeof(char *), parse_text)) ||
        !(options->scales = parse_items(scratch, scales, sizeof(double), parse_real)) ||
        !(options->biases = parse_items(scratch, biases, sizeof(double), parse_real)) ||
        !(options->unscaled = parse_items(scratch, unscaled, sizeof(char *), parse_text)))
        return 0;
    options->arrays.count = (int)PyTuple_Size(names);
    options->scale_count = (int)PyTuple_Size(scales);
    options->bias_count = (int)PyTuple_Size(biases);
    options->unscaled_count = (int)PyTuple_Size(unscaled);
    if (fit != Py_None) {
        *all_steps = PyCapsule_GetContext(fit);
        options->all_steps = all_steps;
    }
    return !PyErr_Occurred();
}

static PyObject *stack_dataset_with(PyObject *scratch, PyObject *args)
{
    PyObject *host, *stacking, *fit;
    ften_scaling_fit *all_steps = NULL;
    ften_stack_options options;
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "OOOO&", &host, &stacking, &fit, parse_computation, &call.work) ||
        !parse_stacking(scratch, stacking, fit, &all_steps, &options) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    begin_computation(&call.work);
    PyObject *report = end_dataset_call(&call, ften_dataset_stack(&call.hosted.dataset, &options,
                                                                  &call.work.options, &call.report,
                                                                  &call.work.error));
    if (fit != Py_None)
        PyCapsule_SetContext(fit, all_steps);
    return report;
}

static PyObject *step_to_measure_with(PyObject *scratch, PyObject *args)
{
    PyObject *stacking, *fit;
    int step_count;
    ften_scaling_fit *all_steps;
    ften_stack_options options;
    if (!PyArg_ParseTuple(args, "OOi", &stacking, &fit, &step_count) ||
        !parse_stacking(scratch, stacking, fit, &all_steps, &options))
        return NULL;
    return PyLong_FromLong(ften_stack_wanted_step(&options, step_count));
}

static PyObject *split_dataset_with(PyObject *scratch, PyObject *args)
{
    PyObject *host;
    int keeps_scaling;
    ften_split_options options = {.json = &json_codec};
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "O(sIssp)O&", &host, &options.array, &options.association,
                          &options.channels, &options.suffix, &keeps_scaling, parse_computation,
                          &call.work) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    options.keeps_scaling = keeps_scaling;
    begin_computation(&call.work);
    return end_dataset_call(&call,
                            ften_dataset_split(&call.hosted.dataset, &options, &call.work.options,
                                               &call.report, &call.work.error));
}

static PyObject *stack_dataset(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(stack_dataset_with, args);
}

static PyObject *step_to_measure(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(step_to_measure_with, args);
}

static PyObject *split_dataset(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(split_dataset_with, args);
}

PyMethodDef stacking_functions[] = {
    {"stack_dataset", stack_dataset, METH_VARARGS, NULL},
    {"step_to_measure", step_to_measure, METH_VARARGS, NULL},
    {"split_dataset", split_dataset, METH_VARARGS, NULL},
    {0},
};
