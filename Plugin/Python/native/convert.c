/* Values between Python and the library's structs. */
#include "native.h"

#include <string.h>

PyObject *build_text(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_error(const ften_error *error)
{
    PyObject *module = PyImport_ImportModule("fieldtensor._errors");
    if (!module)
        return NULL;
    PyObject *exception = PyObject_CallMethod(module, "Error", "Niii", build_text(error->message),
                                              error->line, error->column, error->length);
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    Py_DECREF(module);
    return NULL;
}

void fill_tuple(PyObject **tuple, int index, PyObject *item)
{
    if (!item || PyTuple_SetItem(*tuple, index, item) < 0)
        Py_CLEAR(*tuple);
}

PyObject *build_texts(const char *const *texts, int count)
{
    if (!texts)
        Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++)
        fill_tuple(&tuple, i, Py_BuildValue("z", texts[i]));
    return tuple;
}

PyObject *build_integers(const int64_t *values, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++)
        fill_tuple(&tuple, i, PyLong_FromLongLong(values[i]));
    return tuple;
}

PyObject *build_device(ften_device device)
{
    if (device.kind == FTEN_CPU)
        Py_RETURN_NONE;
    return PyLong_FromLong(device.index);
}

int parse_text(PyObject *object, void *text)
{
    return PyArg_Parse(object, "z", text);
}

int parse_address(PyObject *object, void *address)
{
    *(void **)address = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

int parse_dtype(PyObject *object, void *dtype)
{
    const char *name;
    if (!PyArg_Parse(object, "z", &name))
        return 0;
    *(ften_dtype *)dtype = FTEN_NO_DTYPE;
    ften_error error;
    return !name || ften_dtype_parse(name, dtype, &error) == FTEN_OK || raise_error(&error);
}

int parse_device(PyObject *object, void *device)
{
    ften_device *parsed = device;
    *parsed = (ften_device){.kind = object == Py_None ? FTEN_CPU : FTEN_CUDA};
    return object == Py_None || PyArg_Parse(object, "i", &parsed->index);
}

static int parse_axes(PyObject *tuple, int rank, int64_t *values)
{
    for (int axis = 0; axis < rank; axis++) {
        PyObject *item = PyTuple_GetItem(tuple, axis);
        if (!item || !PyArg_Parse(item, "L", &values[axis]))
            return 0;
    }
    return 1;
}

int parse_shape(PyObject *object, void *shape)
{
    ften_shape *parsed = shape;
    Py_ssize_t rank = PyTuple_Size(object);
    if (rank > FTEN_MAX_RANK)
        raise_error(&(ften_error){.message = "a tensor can have at most 8 axes"});
    if (PyErr_Occurred())
        return 0;
    *parsed = (ften_shape){.rank = (int)rank};
    return parse_axes(object, parsed->rank, parsed->extents);
}

int parse_view(PyObject *object, void *view)
{
    ften_view *parsed = view;
    PyObject *strides, *is_read_only, *owner;
    return PyArg_ParseTuple(object, "O&O&O&O&OOO", parse_address, &parsed->data, parse_dtype,
                            &parsed->dtype, parse_device, &parsed->device, parse_shape,
                            &parsed->shape, &strides, &is_read_only, &owner) &&
           parse_axes(strides, parsed->shape.rank, parsed->shape.strides);
}

PyObject *call_with_scratch(PyObject *(*body)(PyObject *scratch, PyObject *args), PyObject *args)
{
    PyObject *scratch = PyList_New(0);
    if (!scratch)
        return NULL;
    PyObject *result = body(scratch, args);
    Py_DECREF(scratch);
    return result;
}

static void free_scratch(PyObject *capsule)
{
    free(PyCapsule_GetPointer(capsule, NULL));
}

void *scratch_allocate(PyObject *scratch, Py_ssize_t count, size_t size)
{
    void *memory = calloc(count ? (size_t)count : 1, size ? size : 1);
    if (!memory)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(memory, NULL, free_scratch);
    if (!capsule) {
        free(memory);
        return NULL;
    }
    int failed = PyList_Append(scratch, capsule);
    Py_DECREF(capsule);
    return failed ? NULL : memory;
}

void *parse_items(PyObject *scratch, PyObject *tuple, size_t size, int (*parse)(PyObject *, void *))
{
    Py_ssize_t count = PyTuple_Size(tuple);
    char *items = count < 0 ? NULL : scratch_allocate(scratch, count, size);
    for (Py_ssize_t i = 0; items && i < count; i++)
        if (!parse(PyTuple_GetItem(tuple, i), items + (size_t)i * size))
            return NULL;
    return items;
}

int parse_field_type(PyObject *scratch, PyObject *object, ften_field_type *type)
{
    PyObject *names;
    int is_uniform;
    *type = (ften_field_type){0};
    if (!PyArg_ParseTuple(object, "sO&iOpz", &type->name, parse_dtype, &type->dtype,
                          &type->components, &names, &is_uniform, &type->why_unusable))
        return 0;
    type->role = is_uniform ? FTEN_FIELD_UNIFORM : FTEN_FIELD_SAMPLED;
    if (type->why_unusable)
        type->role = FTEN_FIELD_UNUSABLE;
    if (names == Py_None)
        return 1;
    type->component_names = parse_items(scratch, names, sizeof(char *), parse_text);
    return type->component_names != NULL;
}
