/* Making and taking DLPack capsules. _dlpack.py gives their numbers a meaning. */
#include "native.h"

#include "dlpack_abi.h"
#include "fieldtensor/gpu.h"

#include <stdlib.h>

/* A consumer renames a capsule, and from then on must call the deleter itself. */
static const char legacy_name[] = "dltensor";
static const char versioned_name[] = "dltensor_versioned";
static const char used_legacy_name[] = "used_dltensor";
static const char used_versioned_name[] = "used_dltensor_versioned";

static void delete_unless_taken(PyObject *capsule)
{
    /* A deleter may run Python code, and this may be called while an exception is on its way. */
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(capsule, versioned_name)) {
        dlpack_versioned *managed = PyCapsule_GetPointer(capsule, versioned_name);
        if (managed->deleter)
            managed->deleter(managed);
    } else if (PyCapsule_IsValid(capsule, legacy_name)) {
        dlpack_legacy *managed = PyCapsule_GetPointer(capsule, legacy_name);
        if (managed->deleter)
            managed->deleter(managed);
    }
    PyErr_Restore(type, value, traceback);
}

typedef struct exported_tensor {
    union {
        dlpack_legacy legacy;
        dlpack_versioned versioned;
    };
    ften_shape shape;
    PyObject *view;
} exported_tensor;

/* Consumers call this from any thread, with or without the GIL, even after Python has ended. */
static void release_export(exported_tensor *exported)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(exported->view);
        PyGILState_Release(state);
    }
    free(exported);
}

static void release_legacy(dlpack_legacy *self)
{
    release_export(self->context);
}

static void release_versioned(dlpack_versioned *self)
{
    release_export(self->context);
}

static PyObject *make_capsule(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *view_object;
    ften_view view;
    dlpack_tensor tensor = {.type_lanes = 1};
    int is_versioned, is_read_only, is_copied;
    if (!PyArg_ParseTuple(args, "O(ii)(bb)ppp", &view_object, &tensor.device_type,
                          &tensor.device_index, &tensor.type_code, &tensor.type_bits, &is_versioned,
                          &is_read_only, &is_copied) ||
        !parse_view(view_object, &view))
        return NULL;
    exported_tensor *exported = malloc(sizeof *exported);
    if (!exported)
        return PyErr_NoMemory();
    Py_INCREF(view_object);
    exported->view = view_object;
    exported->shape = view.shape;
    tensor.data = view.data;
    tensor.rank = view.shape.rank;
    tensor.extents = exported->shape.extents;
    tensor.strides = exported->shape.strides;
    if (is_versioned)
        exported->versioned = (dlpack_versioned){
            .major = DLPACK_ABI_MAJOR,
            .context = exported,
            .deleter = release_versioned,
            .flags = (is_read_only ? DLPACK_READ_ONLY : 0) | (is_copied ? DLPACK_IS_COPIED : 0),
            .tensor = tensor,
        };
    else
        exported->legacy = (dlpack_legacy){tensor, exported, release_legacy};
    PyObject *capsule =
        PyCapsule_New(exported, is_versioned ? versioned_name : legacy_name, delete_unless_taken);
    if (!capsule)
        release_export(exported);
    return capsule;
}

static PyObject *refuse(const char *message)
{
    PyErr_SetString(PyExc_BufferError, message);
    return NULL;
}

static PyObject *take_capsule(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    bool is_versioned = PyCapsule_IsValid(capsule, versioned_name);
    if (!is_versioned && !PyCapsule_IsValid(capsule, legacy_name))
        return refuse("it gave no fresh DLPack capsule");
    const char *name = is_versioned ? versioned_name : legacy_name;
    void *managed = PyCapsule_GetPointer(capsule, name);
    const dlpack_versioned *versioned = managed;
    const dlpack_legacy *legacy = managed;
    if (is_versioned && versioned->major != DLPACK_ABI_MAJOR)
        return refuse("its major version of DLPack is not 1");
    const dlpack_tensor *tensor = is_versioned ? &versioned->tensor : &legacy->tensor;

    /* This capsule is never handed on, so it keeps its name and deletes the tensor. */
    PyObject *owner = PyCapsule_New(managed, name, delete_unless_taken);
    if (!owner)
        return NULL;
    (void)PyCapsule_SetName(capsule, is_versioned ? used_versioned_name : used_legacy_name);
    return Py_BuildValue(
        "N(ii)(iii)NNNN", PyLong_FromSize_t((uintptr_t)tensor->data + tensor->byte_offset),
        tensor->device_type, tensor->device_index, tensor->type_code, tensor->type_bits,
        tensor->type_lanes, build_integers(tensor->extents, tensor->rank),
        build_integers(tensor->strides, tensor->strides ? tensor->rank : 0),
        PyBool_FromLong(is_versioned && (versioned->flags & DLPACK_READ_ONLY)), owner);
}

static PyObject *wait_for_device(PyObject *Py_UNUSED(module), PyObject *gpu)
{
    ften_device device;
    if (!parse_device(gpu, &device))
        return NULL;
    ften_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ften_status status = ften_device_wait(device, &error);
    PyEval_RestoreThread(thread);
    if (status != FTEN_OK)
        return raise_error(&error);
    Py_RETURN_NONE;
}

PyMethodDef dlpack_functions[] = {
    {"make_capsule", make_capsule, METH_VARARGS, NULL},
    {"take_capsule", take_capsule, METH_O, NULL},
    {"wait_for_device", wait_for_device, METH_O, NULL},
    {0},
};
