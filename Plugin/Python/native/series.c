/* Reading and saving an image's time steps as .npy files. */
#include "host.h"

#include "fieldtensor/series.h"

static const char series_capsule[] = "fieldtensor.series";

/* The capsule's context is the save, which is null until its first step. */
static char saving_capsule[] = "fieldtensor.saving";

static void free_series(PyObject *capsule)
{
    ften_series_free(PyCapsule_GetPointer(capsule, series_capsule));
}

static int parse_series(PyObject *capsule, void *series)
{
    return (*(void **)series = PyCapsule_GetPointer(capsule, series_capsule)) != NULL;
}

static PyObject *build_reals(const double *values, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++)
        fill_tuple(&tuple, i, PyFloat_FromDouble(values[i]));
    return tuple;
}

static PyObject *open_series_with(PyObject *scratch, PyObject *args)
{
    PyObject *paths;
    double o[3], s[3];
    ften_series_options options = {.json = &json_codec, .origin = o, .spacing = s};
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "(OsLI(ddd)(ddd))O&", &paths, &options.axes, &options.sample,
                          &options.association, &o[0], &o[1], &o[2], &s[0], &s[1], &s[2],
                          parse_computation, &call.work) ||
        !(options.paths = parse_items(scratch, paths, sizeof(char *), parse_text)))
        return NULL;
    options.path_count = (int)PyTuple_Size(paths);
    ften_series *series = NULL;
    begin_computation(&call.work);
    ften_status status = ften_series_open(&options, &series, &call.report, &call.work.error);
    PyObject *capsule = scratch_keep(scratch, end_dataset_call(&call, status))
                            ? PyCapsule_New(series, series_capsule, free_series)
                            : NULL;
    if (!capsule) {
        ften_series_free(series);
        return NULL;
    }
    ften_timeline steps = ften_series_timeline(series);
    return Py_BuildValue("NN", capsule, build_reals(steps.step_times, steps.step_count));
}

static PyObject *series_step_at(PyObject *Py_UNUSED(module), PyObject *args)
{
    ften_series *series;
    double time;
    if (!PyArg_ParseTuple(args, "O&d", parse_series, &series, &time))
        return NULL;
    return PyLong_FromLong(ften_series_step_at(series, time));
}

static PyObject *series_image(PyObject *Py_UNUSED(module), PyObject *args)
{
    ften_series *series;
    int step;
    PyObject *wanted;
    ften_extent extent;
    if (!PyArg_ParseTuple(args, "O&iO", parse_series, &series, &step, &wanted) ||
        (wanted != Py_None && !parse_extent(wanted, &extent)))
        return NULL;
    ften_mesh image = ften_series_image(series, step, wanted == Py_None ? NULL : &extent);
    return Py_BuildValue("NNNN", build_integers(image.extent.bounds, 6),
                         build_reals(image.origin, 3), build_reals(image.spacing, 3),
                         build_reals(image.direction, 9));
}

static PyObject *read_series_with(PyObject *scratch, PyObject *args)
{
    ften_series *series;
    int step;
    PyObject *host;
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "O&iOO&", parse_series, &series, &step, &host, parse_computation,
                          &call.work) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    begin_computation(&call.work);
    return end_dataset_call(&call, ften_series_read(series, step, &call.hosted.dataset, &json_codec,
                                                    &call.report, &call.work.error));
}

static void free_saving(PyObject *capsule)
{
    ften_saving_free(PyCapsule_GetContext(capsule));
}

static PyObject *start_saving(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return PyCapsule_New(saving_capsule, saving_capsule, free_saving);
}

static PyObject *save_step_with(PyObject *scratch, PyObject *args)
{
    PyObject *capsule, *host, *names;
    int keeps_times;
    ften_save_options options = {.json = &json_codec};
    dataset_call call = {0};
    if (!PyArg_ParseTuple(args, "O!O(ssOIip)O&", &PyCapsule_Type, &capsule, &host, &options.path,
                          &options.axes, &names, &options.arrays.association, &options.step_count,
                          &keeps_times, parse_computation, &call.work) ||
        !(options.arrays.names = parse_items(scratch, names, sizeof(char *), parse_text)) ||
        !parse_dataset(scratch, host, &call.work, &call.hosted))
        return NULL;
    options.arrays.count = (int)PyTuple_Size(names);
    options.keeps_times = keeps_times;
    ften_saving *saving = PyCapsule_GetContext(capsule);
    begin_computation(&call.work);
    PyObject *report = end_dataset_call(&call, ften_dataset_save(&saving, &call.hosted.dataset,
                                                                 &options, &call.work.options,
                                                                 &call.report, &call.work.error));
    PyCapsule_SetContext(capsule, saving);
    return report;
}

static PyObject *open_series(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(open_series_with, args);
}

static PyObject *read_series(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(read_series_with, args);
}

static PyObject *save_step(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(save_step_with, args);
}

PyMethodDef series_functions[] = {
    {"open_series", open_series, METH_VARARGS, NULL},
    {"series_step_at", series_step_at, METH_VARARGS, NULL},
    {"series_image", series_image, METH_VARARGS, NULL},
    {"read_series", read_series, METH_VARARGS, NULL},
    {"start_saving", start_saving, METH_NOARGS, NULL},
    {"save_step", save_step, METH_VARARGS, NULL},
    {0},
};
