/* Apply Model. */
#include "host.h"
#include "record.h"

#include "fieldtensor/model.h"

/* The arguments of each call here: a host, an Application, and perhaps more. */
typedef struct model_call {
    dataset_call call;
    ften_model_options options;
    ften_channel_record scaling;
    hosted_model callable;
} model_call;

static int parse_int(PyObject *object, void *value)
{
    return PyArg_Parse(object, "i", value);
}

static int parse_path(PyObject *object, void *path)
{
    return object == Py_None || PyArg_Parse(object, "y", path);
}

static int parse_application(PyObject *scratch, PyObject *object, model_call *self)
{
    ften_model_options *options = &self->options;
    PyObject *model, *names, *scaling, *sizes, *halos;
    options->json = &json_codec;
    if (!PyArg_ParseTuple(object, "OOIOsssOOO&iO&", &model, &names, &options->arrays.association,
                          &scaling, &options->axes, &options->outputs, &options->suffix, &sizes,
                          &halos, parse_path, &options->runtime_folder, &options->answer_channels,
                          parse_dtype, &self->callable.model.input.dtype) ||
        !(options->arrays.names = parse_items(scratch, names, sizeof(char *), parse_text)) ||
        !(options->tile_sizes = parse_items(scratch, sizes, sizeof(int), parse_int)) ||
        !(options->halos = parse_items(scratch, halos, sizeof(int), parse_int)))
        return 0;
    options->arrays.count = (int)PyTuple_Size(names);
    options->tile_size_count = (int)PyTuple_Size(sizes);
    options->halo_count = (int)PyTuple_Size(halos);
    if (PyTuple_Check(scaling))
        options->scaling = &self->scaling;
    if (!(options->scaling ? parse_record(scratch, scaling, &self->scaling)
                           : parse_path(scaling, &options->scaling_path)))
        return 0;
    if (PyBytes_Check(model))
        return parse_path(model, &options->path);
    options->model = &self->callable.model;
    return connect_model(&self->call.hosted, scratch, model, &self->callable);
}

/* Releases the GIL. */
static int begin_model_call(PyObject *scratch, PyObject *host, PyObject *application,
                            model_call *self)
{
    if (!parse_application(scratch, application, self) ||
        !parse_dataset(scratch, host, &self->call.work, &self->call.hosted))
        return 0;
    begin_computation(&self->call.work);
    return 1;
}

static int end_preview(model_call *self, ften_status status)
{
    PyObject *report = end_computation(&self->call.work, status);
    Py_XDECREF(report);
    return report != NULL;
}

static PyObject *apply_model_with(PyObject *scratch, PyObject *args)
{
    PyObject *host, *application;
    model_call self = {0};
    dataset_call *call = &self.call;
    if (!PyArg_ParseTuple(args, "OOO&", &host, &application, parse_computation, &call->work) ||
        !begin_model_call(scratch, host, application, &self))
        return NULL;
    return end_dataset_call(call, ften_dataset_apply_model(&call->hosted.dataset, &self.options,
                                                           &call->work.options, &call->report,
                                                           &call->work.error));
}

static PyObject *model_keeps_grid_with(PyObject *scratch, PyObject *args)
{
    PyObject *host, *application;
    model_call self = {0};
    bool keeps = false;
    if (!PyArg_ParseTuple(args, "OO", &host, &application) ||
        !begin_model_call(scratch, host, application, &self) ||
        !end_preview(&self, ften_model_keeps_grid(&self.call.hosted.dataset, &self.options, &keeps,
                                                  &self.call.work.error)))
        return NULL;
    return PyBool_FromLong(keeps);
}

static PyObject *answer_image_with(PyObject *scratch, PyObject *args)
{
    PyObject *host, *application;
    model_call self = {0};
    ften_mesh image = {0};
    if (!PyArg_ParseTuple(args, "OOO&", &host, &application, parse_mesh, &image) ||
        !begin_model_call(scratch, host, application, &self) ||
        !end_preview(&self, ften_model_answer_image(&self.call.hosted.dataset, &self.options,
                                                    &image, &self.call.work.error)))
        return NULL;
    return build_image(&image);
}

static PyObject *find_onnx_runtime(PyObject *Py_UNUSED(module), PyObject *object)
{
    const char *folder = NULL;
    if (!parse_path(object, &folder))
        return NULL;
    char found[FTEN_MESSAGE_SIZE];
    ften_error error;
    return ften_onnx_runtime_find(folder, found, &error) == FTEN_OK ? build_text(found)
                                                                    : raise_error(&error);
}

static PyObject *apply_model(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(apply_model_with, args);
}

static PyObject *model_keeps_grid(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(model_keeps_grid_with, args);
}

static PyObject *answer_image(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(answer_image_with, args);
}

PyMethodDef model_functions[] = {
    {"apply_model", apply_model, METH_VARARGS, NULL},
    {"model_keeps_grid", model_keeps_grid, METH_VARARGS, NULL},
    {"answer_image", answer_image, METH_VARARGS, NULL},
    {"find_onnx_runtime", find_onnx_runtime, METH_O, NULL},
    {0},
};
