/* Python's json module as the library's parser and printer. It may be called without the GIL. */
#include "native.h"

#include "fieldtensor/json.h"

#include <stdio.h>

/* Names that are not UTF-8 keep their bytes. */
static const char stray_bytes[] = "surrogateescape";

static PyObject *encode(PyObject *text)
{
    return PyUnicode_AsEncodedString(text, "utf-8", stray_bytes);
}

static int add_text(ften_json *parent, const char *key, PyObject *text)
{
    PyObject *bytes = encode(text);
    if (bytes)
        ften_json_add_text(parent, key, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
    Py_XDECREF(bytes);
    return bytes != NULL;
}

/* 1 on success, 0 with an exception set. */
static int add_value(ften_json *parent, const char *key, PyObject *value)
{
    if (PyUnicode_Check(value))
        return add_text(parent, key, value);
    ften_json_kind kind = PyDict_Check(value)   ? FTEN_JSON_OBJECT
                          : PyList_Check(value) ? FTEN_JSON_LIST
                          : PyBool_Check(value) ? FTEN_JSON_BOOL
                          : value == Py_None    ? FTEN_JSON_NULL
                                                : FTEN_JSON_REAL;
    bool is_number = kind == FTEN_JSON_BOOL || kind == FTEN_JSON_REAL;
    ften_json *node = ften_json_add(parent, key, kind, is_number ? PyFloat_AsDouble(value) : 0);
    int is_well = !PyErr_Occurred();
    for (Py_ssize_t i = 0; is_well && node && kind == FTEN_JSON_LIST && i < PyList_Size(value); i++)
        is_well = add_value(node, NULL, PyList_GetItem(value, i));
    PyObject *name, *member;
    for (Py_ssize_t at = 0;
         is_well && node && kind == FTEN_JSON_OBJECT && PyDict_Next(value, &at, &name, &member);) {
        PyObject *bytes = encode(name);
        is_well = bytes && add_value(node, PyBytes_AsString(bytes), member);
        Py_XDECREF(bytes);
    }
    return is_well;
}

static PyObject *build_value(const ften_json *node)
{
    switch (node->kind) {
    case FTEN_JSON_NULL:
        Py_RETURN_NONE;
    case FTEN_JSON_BOOL:
        return PyBool_FromLong(node->number != 0);
    case FTEN_JSON_INTEGER:
        return PyLong_FromDouble(node->number);
    case FTEN_JSON_REAL:
        return PyFloat_FromDouble(node->number);
    case FTEN_JSON_TEXT:
        return PyUnicode_DecodeUTF8(node->text, (Py_ssize_t)node->length, stray_bytes);
    default:
        break;
    }
    PyObject *value = node->kind == FTEN_JSON_LIST ? PyList_New(0) : PyDict_New();
    for (const ften_json *entry = node->first; value && entry; entry = entry->next) {
        PyObject *item = build_value(entry);
        if (!item || (entry->key ? PyDict_SetItemString(value, entry->key, item)
                                 : PyList_Append(value, item)) < 0)
            Py_CLEAR(value);
        Py_XDECREF(item);
    }
    return value;
}

/* Turns the exception into the library's error. */
static ften_status take_exception(ften_error *error)
{
    ften_status status = PyErr_ExceptionMatches(PyExc_MemoryError) ? FTEN_NO_MEMORY
                         : PyErr_ExceptionMatches(PyExc_Exception) ? FTEN_BAD_FILE
                                                                   : FTEN_ABORTED;
    snprintf(error->message, sizeof error->message, "%s",
             status == FTEN_ABORTED ? "the run was aborted" : "out of memory");
    if (status == FTEN_ABORTED)
        return status; /* such as KeyboardInterrupt, which stays set for the caller */
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *text = status == FTEN_BAD_FILE && value ? PyObject_Str(value) : NULL;
    PyObject *bytes = text ? encode(text) : NULL;
    if (bytes)
        snprintf(error->message, sizeof error->message, "%s", PyBytes_AsString(bytes));
    PyObject *const held[] = {bytes, text, type, value, traceback};
    for (size_t i = 0; i < sizeof held / sizeof(PyObject *); i++)
        Py_XDECREF(held[i]);
    PyErr_Clear();
    return status;
}

/* Adds what a function of fieldtensor._json gives. It takes `arguments`, which may be null. */
static ften_status add_result_of(const char *function, PyObject *arguments, ften_json *result,
                                 ften_error *error)
{
    PyObject *module = arguments ? PyImport_ImportModule("fieldtensor._json") : NULL;
    PyObject *value = module ? PyObject_CallMethod(module, function, "O", arguments) : NULL;
    int is_well = value && add_value(result, NULL, value);
    Py_XDECREF(value);
    Py_XDECREF(module);
    Py_XDECREF(arguments);
    return is_well ? FTEN_OK : take_exception(error);
}

static ften_status parse(void *Py_UNUSED(context), const char *text, size_t length,
                         ften_json *result, ften_error *error)
{
    PyGILState_STATE held = PyGILState_Ensure();
    ften_status status =
        add_result_of("parse", Py_BuildValue("(y#)", text, (Py_ssize_t)length), result, error);
    PyGILState_Release(held);
    return status;
}

static ften_status print(void *Py_UNUSED(context), const ften_json *value, bool is_indented,
                         ften_json *result, ften_error *error)
{
    PyGILState_STATE held = PyGILState_Ensure();
    ften_status status = add_result_of(
        "print_value", Py_BuildValue("(Ni)", build_value(value), is_indented), result, error);
    PyGILState_Release(held);
    return status;
}

const ften_json_codec json_codec = {parse, print, NULL};
