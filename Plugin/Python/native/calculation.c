/* Sessions, and programs on datasets. */
#include "host.h"

#include "fieldtensor/memory.h"

#include <stdlib.h>

static const char session_capsule[] = "fieldtensor.session";

typedef struct session {
    ften_session *kept;
    ften_device_cache *device_copies;
} session;

static void free_session(session *self)
{
    ften_session_free(self->kept);
    ften_device_cache_free(self->device_copies);
    free(self);
}

static void free_session_capsule(PyObject *capsule)
{
    free_session(PyCapsule_GetPointer(capsule, session_capsule));
}

static PyObject *create_session(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    session *self = calloc(1, sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    ften_error error;
    bool is_made = ften_session_create(&self->kept, &error) == FTEN_OK &&
                   ften_device_cache_create(0, &self->device_copies, &error) == FTEN_OK;
    PyObject *capsule =
        is_made ? PyCapsule_New(self, session_capsule, free_session_capsule) : raise_error(&error);
    if (!capsule)
        free_session(self);
    return capsule;
}

static int parse_calculation(PyObject *object, void *calculation)
{
    ften_calculation *parsed = calculation;
    ften_compile_options *options = &parsed->options;
    int replace_invalid, ignore_patches;
    if (!PyArg_ParseTuple(object, "ssO&(III)pdiIp", &parsed->program, &options->result_name,
                          parse_dtype, &options->precision, &options->borders[0],
                          &options->borders[1], &options->borders[2], &replace_invalid,
                          &options->replacement, &options->derivative_order, &parsed->association,
                          &ignore_patches))
        return 0;
    options->replace_invalid = replace_invalid;
    parsed->ignore_patches = ignore_patches;
    return 1;
}

int begin_dataset_call(PyObject *scratch, PyObject *args, dataset_call *call)
{
    *call = (dataset_call){0};
    PyObject *capsule, *host;
    if (!PyArg_ParseTuple(args, "OOO&O&", &capsule, &host, parse_calculation, &call->calculation,
                          parse_computation, &call->work))
        return 0;
    if (capsule != Py_None) {
        const session *kept = PyCapsule_GetPointer(capsule, session_capsule);
        if (!kept)
            return 0;
        call->session = kept->kept;
        if (!call->work.chooses_device_cache)
            call->work.options.device_cache = kept->device_copies;
    }
    if (!parse_dataset(scratch, host, &call->work, &call->hosted))
        return 0;
    begin_computation(&call->work);
    return 1;
}

static void tell_observer(const dataset_call *call, ften_status status, const char *report)
{
    char *values;
    ften_error error;
    if (ften_dataset_values_print(&call->report, &json_codec, &values, &error) != FTEN_OK) {
        if (!PyErr_Occurred())
            raise_error(&error);
        return;
    }
    Py_XDECREF(PyObject_CallMethod(call->work.observer, "finish", "NNii", build_text(report),
                                   build_text(values), status == FTEN_ABORTED,
                                   status == FTEN_WANTS_STEP ? call->report.wanted_step : -1));
    ften_host_free(values);
}

PyObject *end_dataset_call(dataset_call *call, ften_status status)
{
    PyEval_RestoreThread(call->work.thread);
    char *text = NULL;
    if (!PyErr_Occurred()) {
        ften_error outcome = call->work.error;
        outcome.status = status;
        ften_status printed = ften_dataset_report_print(&call->report, &outcome, &json_codec, &text,
                                                        &call->work.error);
        if (printed != FTEN_OK)
            status = printed;
        else if (call->work.observer)
            tell_observer(call, status, text);
    }
    PyObject *result = PyErr_Occurred()    ? NULL
                       : status != FTEN_OK ? raise_error(&call->work.error)
                                           : Py_BuildValue("NN", build_text(text),
                                                           PyBool_FromLong(call->report.reduces));
    ften_host_free(text);
    ften_dataset_report_release(&call->report);
    return result;
}

static PyObject *calculate_with(PyObject *scratch, PyObject *args)
{
    dataset_call call;
    if (!begin_dataset_call(scratch, args, &call))
        return NULL;
    return end_dataset_call(&call, ften_dataset_calculate(call.session, &call.hosted.dataset,
                                                          &call.calculation, &call.work.options,
                                                          &call.report, &call.work.error));
}

static PyObject *calculate(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(calculate_with, args);
}

static PyObject *calculation_needs(PyObject *Py_UNUSED(module), PyObject *args)
{
    ften_calculation calculation = {0};
    stored_demand asked;
    int rank_count;
    if (!PyArg_ParseTuple(args, "O&O&i", parse_calculation, &calculation, parse_demand, &asked,
                          &rank_count))
        return NULL;
    ften_needs needs = ften_calculation_needs(&calculation, &asked.demand, rank_count);
    return Py_BuildValue("iiii", needs.is_empty, needs.reads_time, needs.reads_other_steps,
                         needs.ghost_layers);
}

static PyObject *empty_report(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    dataset_call call = {0};
    begin_computation(&call.work);
    return end_dataset_call(&call, FTEN_OK);
}

PyMethodDef calculation_functions[] = {
    {"calculation_needs", calculation_needs, METH_VARARGS, NULL},
    {"empty_report", empty_report, METH_NOARGS, NULL},
    {"create_session", create_session, METH_NOARGS, NULL},
    {"calculate", calculate, METH_VARARGS, NULL},
    {0},
};
