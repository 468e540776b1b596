/* Allocating and copying memory on any device. */
#include "native.h"

#include "fieldtensor/gpu.h"
#include "fieldtensor/memory.h"
#include "fieldtensor/tensor.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

static void free_tensor(PyObject *capsule)
{
    ften_tensor_free(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *args)
{
    ften_shape shape;
    ften_dtype dtype;
    ften_device device;
    if (!PyArg_ParseTuple(args, "O&O&O&", parse_shape, &shape, parse_dtype, &dtype, parse_device,
                          &device))
        return NULL;
    ften_tensor *tensor;
    ften_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ften_status status = ften_tensor_create(dtype, device, &shape, &tensor, &error);
    PyEval_RestoreThread(thread);
    if (status != FTEN_OK)
        return raise_error(&error);
    PyObject *owner = PyCapsule_New(tensor, NULL, free_tensor);
    if (!owner) {
        ften_tensor_free(tensor);
        return NULL;
    }
    return Py_BuildValue("NN", PyLong_FromVoidPtr(ften_tensor_view(tensor)->data), owner);
}

static PyObject *copy(PyObject *Py_UNUSED(module), PyObject *args)
{
    ften_view source, destination;
    if (!PyArg_ParseTuple(args, "O&O&", parse_view, &source, parse_view, &destination))
        return NULL;
    ften_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ften_status status = ften_view_copy(&source, &destination, &error);
    PyEval_RestoreThread(thread);
    if (status != FTEN_OK)
        return raise_error(&error);
    Py_RETURN_NONE;
}

static PyObject *gpu_named(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    ften_device device;
    ften_error error;
    return ften_device_parse(name, &device, &error) == FTEN_OK ? build_device(device)
                                                               : raise_error(&error);
}

static PyObject *allocate_to_hand_over(PyObject *Py_UNUSED(module), PyObject *args)
{
    long long count;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "Ln", &count, &size))
        return NULL;
    void *data;
    ften_error error;
    if (ften_host_allocate(count, (size_t)size, &data, &error) != FTEN_OK)
        return raise_error(&error);
    return Py_BuildValue("NN", PyLong_FromVoidPtr(data), PyLong_FromVoidPtr(ften_host_free));
}

static PyObject *expect_result(PyObject *Py_UNUSED(module), PyObject *address)
{
    void *data;
    if (!parse_address(address, &data))
        return NULL;
    ften_device_cache_expect(ften_device_cache_shared(), data);
    Py_RETURN_NONE;
}

static PyObject *keep_result(PyObject *Py_UNUSED(module), PyObject *args)
{
    void *data;
    uint64_t identity, version[2];
    if (!PyArg_ParseTuple(args, "O&K(KK)", parse_address, &data, &identity, &version[0],
                          &version[1]))
        return NULL;
    ften_device_cache_keep(ften_device_cache_shared(), data, identity, version);
    Py_RETURN_NONE;
}

/* For buffers that VTK allocates. */
static PyObject *advise_huge_pages(PyObject *Py_UNUSED(module), PyObject *args)
{
    char *data;
    Py_ssize_t bytes;
    if (!PyArg_ParseTuple(args, "O&n", parse_address, &data, &bytes))
        return NULL;
#ifdef MADV_HUGEPAGE
    size_t into_page = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    if (bytes >= 4 << 20)
        (void)madvise(data - into_page, (size_t)bytes + into_page, MADV_HUGEPAGE);
#endif
    Py_RETURN_NONE;
}

PyMethodDef memory_functions[] = {
    {"allocate", allocate, METH_VARARGS, NULL},
    {"allocate_to_hand_over", allocate_to_hand_over, METH_VARARGS, NULL},
    {"expect_result", expect_result, METH_O, NULL},
    {"keep_result", keep_result, METH_VARARGS, NULL},
    {"copy", copy, METH_VARARGS, NULL},
    {"gpu_named", gpu_named, METH_VARARGS, NULL},
    {"advise_huge_pages", advise_huge_pages, METH_VARARGS, NULL},
    {0},
};
