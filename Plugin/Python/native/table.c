/* A program's statistics as a table. */
#include "host.h"

#include "fieldtensor/memory.h"
#include "fieldtensor/table.h"

static void free_values(PyObject *capsule)
{
    ften_host_free(PyCapsule_GetPointer(capsule, NULL));
}

/* Takes the column's numbers. */
static PyObject *build_column(ften_table_column *column, int64_t rows)
{
    if (column->dtype == FTEN_NO_DTYPE)
        return Py_BuildValue("NOiOiN", build_text(column->name), Py_None, 1, Py_None, 0,
                             build_texts(column->values, (int)rows));
    void *values = column->values;
    PyObject *owner = PyCapsule_New(values, NULL, free_values);
    if (!owner)
        return NULL;
    column->values = NULL;
    return Py_BuildValue("NsiNNN", build_text(column->name), ften_dtype_name(column->dtype),
                         column->components,
                         build_texts(column->component_names, column->components),
                         PyLong_FromVoidPtr(values), owner);
}

static PyObject *tabulate_with(PyObject *scratch, PyObject *args)
{
    dataset_call call;
    if (!begin_dataset_call(scratch, args, &call))
        return NULL;
    ften_table table;
    PyObject *outcome = end_dataset_call(
        &call, ften_dataset_tabulate(call.session, &call.hosted.dataset, &call.calculation,
                                     &call.work.options, &table, &call.report, &call.work.error));
    PyObject *result = NULL;
    if (outcome) {
        PyObject *columns = PyTuple_New(table.column_count);
        for (int i = 0; columns && i < table.column_count; i++)
            fill_tuple(&columns, i, build_column(&table.columns[i], table.row_count));
        result = Py_BuildValue("LNiiN", (long long)table.row_count, columns, table.key_count,
                               table.kind == FTEN_TABLE_HISTOGRAM, outcome);
    }
    ften_table_release(&table);
    return result;
}

static PyObject *tabulate(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(tabulate_with, args);
}

PyMethodDef table_functions[] = {
    {"tabulate", tabulate, METH_VARARGS, NULL},
    {0},
};
