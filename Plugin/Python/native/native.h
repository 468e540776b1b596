/* What the files of the extension share. fieldtensor/_native.pyi describes the Python side. */
#ifndef FIELDTENSOR_PYTHON_NATIVE_H
#define FIELDTENSOR_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "fieldtensor/json.h"
#include "fieldtensor/run.h"

extern const ften_json_codec json_codec;

extern PyMethodDef channel_functions[];
extern PyMethodDef dlpack_functions[];
extern PyMethodDef memory_functions[];
extern PyMethodDef model_functions[];
extern PyMethodDef scaling_functions[];
extern PyMethodDef calculation_functions[];
extern PyMethodDef table_functions[];
extern PyMethodDef series_functions[];
extern PyMethodDef stacking_functions[];
extern PyMethodDef text_functions[];

/* Raises fieldtensor.Error and returns null. */
PyObject *raise_error(const ften_error *error);

/* Decodes the library's text, which a full buffer may have cut inside a character. */
PyObject *build_text(const char *text);

/* Takes `item`, which may be null. After a failure `*tuple` is null. */
void fill_tuple(PyObject **tuple, int index, PyObject *item);

/* A tuple of `count` texts or Nones; None for null `texts`. */
PyObject *build_texts(const char *const *texts, int count);
PyObject *build_integers(const int64_t *values, int count);
PyObject *build_device(ften_device device);

/* Converters for the "O&" format: 1 on success, 0 with an exception set. */
int parse_text(PyObject *object, void *text);
int parse_address(PyObject *object, void *address);
int parse_dtype(PyObject *object, void *dtype);
int parse_device(PyObject *object, void *device);
int parse_shape(PyObject *object, void *shape); /* extents only */
int parse_view(PyObject *object, void *view);

/* Calls `body` with a fresh scratch list, and releases that afterwards. */
PyObject *call_with_scratch(PyObject *(*body)(PyObject *scratch, PyObject *args), PyObject *args);

/* Zeroed memory that lives as long as the list `scratch`. Null with an exception set. */
void *scratch_allocate(PyObject *scratch, Py_ssize_t count, size_t size);

/* Parses each item of a tuple into scratch memory. Null with an exception set. */
void *parse_items(PyObject *scratch, PyObject *tuple, size_t size,
                  int (*parse)(PyObject *, void *));

/* Like a converter, but it keeps the component names in scratch memory. */
int parse_field_type(PyObject *scratch, PyObject *object, ften_field_type *type);

/* A library call that runs without the GIL, and stops when a signal handler raises. */
typedef struct computation {
    ften_run_options options;
    ften_report report;
    ften_error error;
    PyThreadState *thread;
    double next_signal_check;
    PyObject *observer;   /* null, or a _program.Observer */
    double next_fraction; /* at which it hears of progress again */
    bool chooses_device_cache;
} computation;

/* The "O&" converter from RunOptions. */
int parse_computation(PyObject *object, void *work);

/* Releases the GIL. */
void begin_computation(computation *work);

/* Takes the GIL back. Gives the report as a tuple, or null with an exception set. */
PyObject *end_computation(computation *work, ften_status status);

#endif
