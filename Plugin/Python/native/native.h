/* What the files of the extension share. fieldtensor/_native.pyi describes the Python side. */
#ifndef FIELDTENSOR_PYTHON_NATIVE_H
#define FIELDTENSOR_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "fieldtensor/view.h"

extern PyMethodDef memory_functions[];
extern PyMethodDef program_functions[];

/* Raises fieldtensor.Error and returns null. */
PyObject *raise_error(const ften_error *error);

/* Decodes the library's text, which a full buffer may have cut inside a character. */
PyObject *build_text(const char *text);

/* A tuple of `count` texts or Nones; None for null `texts`. */
PyObject *build_texts(const char *const *texts, int count);
PyObject *build_integers(const int64_t *values, int count);
PyObject *build_device(ften_device device);

/* Converters for the "O&" format: 1 on success, 0 with an exception set. */
int parse_address(PyObject *object, void *address);
int parse_dtype(PyObject *object, void *dtype);
int parse_device(PyObject *object, void *device);
int parse_view(PyObject *object, void *view);

/* Calls `body` with a fresh scratch list, and releases that afterwards. */
PyObject *call_with_scratch(PyObject *(*body)(PyObject *scratch, PyObject *args), PyObject *args);

/* Zeroed memory that lives as long as the list `scratch`. Null with an exception set. */
void *scratch_allocate(PyObject *scratch, Py_ssize_t count, size_t size);

/* Parses each item of a tuple into scratch memory. Null with an exception set. */
void *parse_items(PyObject *scratch, PyObject *tuple, size_t size,
                  int (*parse)(PyObject *, void *));

#endif
