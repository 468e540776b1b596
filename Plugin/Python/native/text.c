/* The tokens of a program's text, and the language's catalogue. */
#include "native.h"

#include "fieldtensor/language.h"

static PyObject *tokens(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *text;
    if (!PyArg_ParseTuple(args, "s", &text))
        return NULL;
    PyObject *list = PyList_New(0);
    for (ften_span span = {0}; list && ften_text_next_span(text, &span);) {
        PyObject *token =
            Py_BuildValue("iN", (int)span.kind,
                          PyUnicode_DecodeUTF8(text + span.start, (Py_ssize_t)span.length, NULL));
        if (!token || PyList_Append(list, token) < 0)
            Py_CLEAR(list);
        Py_XDECREF(token);
    }
    return list;
}

static PyObject *words(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    const ften_word *all;
    int count;
    ften_error error;
    if (ften_language_words(&all, &count, &error) != FTEN_OK)
        return raise_error(&error);
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; i < count && tuple; i++)
        fill_tuple(&tuple, i,
                   Py_BuildValue("sNs", all[i].name,
                                 PyBool_FromLong(all[i].kind == FTEN_WORD_FUNCTION), all[i].group));
    return tuple;
}

PyMethodDef text_functions[] = {
    {"tokens", tokens, METH_VARARGS, NULL},
    {"words", words, METH_NOARGS, NULL},
    {0},
};
