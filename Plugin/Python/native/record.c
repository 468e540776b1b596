#include "record.h"

static int parse_affine(PyObject *object, void *affine)
{
    ften_affine *parsed = affine;
    return PyArg_ParseTuple(object, "ddd", &parsed->scale, &parsed->bias, &parsed->center);
}

static int parse_flag(PyObject *object, void *flag)
{
    int truth = PyObject_IsTrue(object);
    *(bool *)flag = truth > 0;
    return truth >= 0;
}

int parse_record(PyObject *scratch, PyObject *object, ften_channel_record *record)
{
    PyObject *types, *affines, *flags;
    if (!PyArg_ParseTuple(object, "O!O!O!", &PyTuple_Type, &types, &PyTuple_Type, &affines,
                          &PyTuple_Type, &flags))
        return 0;
    int count = (int)PyTuple_Size(types);
    ften_recorded_array *arrays = scratch_allocate(scratch, count, sizeof *arrays);
    if (!arrays)
        return 0;
    for (int i = 0; i < count; i++) {
        ften_field_type type;
        if (!parse_field_type(scratch, PyTuple_GetItem(types, i), &type))
            return 0;
        arrays[i] = (ften_recorded_array){type.name, type.dtype, type.components,
                                          .component_names = type.component_names};
    }
    *record = (ften_channel_record){arrays, count, .channel_count = (int)PyTuple_Size(affines)};
    return (record->affines = parse_items(scratch, affines, sizeof(ften_affine), parse_affine)) &&
           (record->was_constant = parse_items(scratch, flags, sizeof(bool), parse_flag));
}

PyObject *build_record(const ften_channel_record *record)
{
    PyObject *arrays = PyTuple_New(record->array_count);
    for (int i = 0; arrays && i < record->array_count; i++) {
        const ften_recorded_array *array = &record->arrays[i];
        fill_tuple(&arrays, i,
                   Py_BuildValue("ssiN", array->name, ften_dtype_name(array->dtype),
                                 array->components,
                                 build_texts(array->component_names, array->components)));
    }
    PyObject *channels = arrays ? PyTuple_New(record->channel_count) : NULL;
    for (int c = 0; channels && c < record->channel_count; c++) {
        const ften_affine *affine = &record->affines[c];
        fill_tuple(&channels, c,
                   Py_BuildValue("(ddd)N", affine->scale, affine->bias, affine->center,
                                 PyBool_FromLong(record->was_constant[c])));
    }
    return Py_BuildValue("NN", arrays, channels);
}
