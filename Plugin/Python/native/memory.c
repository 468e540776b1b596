/* Buffers for results. */
#include "native.h"

#include "fieldtensor/memory.h"

#include <sys/mman.h>
#include <unistd.h>

static void free_host(PyObject *capsule)
{
    ften_host_free(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *args)
{
    long long count;
    ften_dtype dtype;
    if (!PyArg_ParseTuple(args, "LO&", &count, parse_dtype, &dtype))
        return NULL;
    void *data;
    ften_error error;
    if (ften_host_allocate(count, ften_dtype_size(dtype), &data, &error) != FTEN_OK)
        return raise_error(&error);
    PyObject *owner = PyCapsule_New(data, NULL, free_host);
    if (!owner) {
        ften_host_free(data);
        return NULL;
    }
    return Py_BuildValue("NN", PyLong_FromVoidPtr(data), owner);
}

/* For buffers that VTK allocates: from Python it cannot be given one with its deleter. */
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
    {"advise_huge_pages", advise_huge_pages, METH_VARARGS, NULL},
    {0},
};
