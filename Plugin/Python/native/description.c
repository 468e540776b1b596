/* Reading what a host says of its dataset. */
#include "host.h"

#include <stdio.h>

PyObject *scratch_keep(PyObject *scratch, PyObject *object)
{
    if (!object)
        return NULL;
    int failed = PyList_Append(scratch, object);
    Py_DECREF(object);
    return failed ? NULL : object;
}

static int parse_array(PyObject *scratch, PyObject *object, ften_array *array)
{
    PyObject *names, *lend;
    if (!PyArg_ParseTuple(object, "zO&iOLIizzzO", &array->name, parse_dtype, &array->dtype,
                          &array->components, &names, &array->tuples, &array->roles,
                          &array->vtk_type, &array->why_unusable, &array->units, &array->text,
                          &lend))
        return 0;
    if (names != Py_None)
        array->component_names = parse_items(scratch, names, sizeof(char *), parse_text);
    return names == Py_None || array->component_names;
}

static int parse_arrays(PyObject *scratch, PyObject *objects, ften_array_list *list)
{
    list->count = (int)PyList_Size(objects);
    if (list->count <= 0)
        return list->count == 0;
    ften_array *arrays = scratch_allocate(scratch, list->count, sizeof *arrays);
    list->arrays = arrays;
    for (int i = 0; arrays && i < list->count; i++)
        if (!parse_array(scratch, PyList_GetItem(objects, i), &arrays[i]))
            return 0;
    return arrays != NULL;
}

int parse_real(PyObject *object, void *real)
{
    return PyArg_Parse(object, "d", real);
}

int parse_extent(PyObject *object, void *extent)
{
    int64_t *b = ((ften_extent *)extent)->bounds;
    return PyArg_Parse(object, "(LLLLLL)", &b[0], &b[1], &b[2], &b[3], &b[4], &b[5]);
}

int parse_demand(PyObject *object, void *stored)
{
    stored_demand *parsed = stored;
    ften_demand *demand = &parsed->demand;
    PyObject *extent, *spacing;
    if (!PyArg_ParseTuple(object, "iiOO", &demand->piece_count, &demand->ghost_layers, &extent,
                          &spacing))
        return 0;
    double *s = parsed->spacing;
    demand->whole_extent = extent == Py_None ? NULL : &parsed->whole_extent;
    demand->spacing = spacing == Py_None ? NULL : s;
    return (!demand->whole_extent || parse_extent(extent, &parsed->whole_extent)) &&
           (!demand->spacing || PyArg_Parse(spacing, "(ddd)", &s[0], &s[1], &s[2]));
}

int parse_mesh(PyObject *object, void *mesh)
{
    ften_mesh *parsed = mesh;
    int64_t *b = parsed->extent.bounds;
    double *o = parsed->origin, *s = parsed->spacing, *d = parsed->direction;
    return PyArg_ParseTuple(object, "I(LLLLLL)LL(ddd)(ddd)(ddddddddd)", &parsed->kind, &b[0], &b[1],
                            &b[2], &b[3], &b[4], &b[5], &parsed->point_count, &parsed->cell_count,
                            &o[0], &o[1], &o[2], &s[0], &s[1], &s[2], &d[0], &d[1], &d[2], &d[3],
                            &d[4], &d[5], &d[6], &d[7], &d[8]);
}

static int parse_piece(PyObject *scratch, PyObject *object, ften_dataset_piece *piece)
{
    PyObject *data[3];
    if (!PyArg_ParseTuple(object, "O&(OOO)Kizi", parse_mesh, &piece->mesh, &data[0], &data[1],
                          &data[2], &piece->group, &piece->block, &piece->block_name,
                          &piece->level))
        return 0;
    for (int i = 0; i < 3; i++)
        if (!parse_arrays(scratch, data[i], &piece->data[i]))
            return 0;
    return 1;
}

int parse_dataset(PyObject *scratch, PyObject *host, computation *work, hosted_dataset *hosted)
{
    *hosted = (hosted_dataset){.host = host, .scratch = scratch, .work = work};
    ften_dataset *dataset = &hosted->dataset;
    PyObject *description = scratch_keep(scratch, PyObject_CallMethod(host, "description", NULL));
    PyObject *pieces, *field_data, *times;
    const char *failure;
    if (!description ||
        !PyArg_ParseTuple(description, "IO!Ozd(O!iKO)OizO&", &dataset->kind, &PyList_Type, &pieces,
                          &field_data, &dataset->other_block_type, &dataset->timeline.time,
                          &PyTuple_Type, &times, &dataset->timeline.step,
                          &dataset->timeline.identity, &hosted->steps, &hosted->communicator,
                          &dataset->thread_limit, &failure, parse_demand, &hosted->asked) ||
        !parse_arrays(scratch, field_data, &dataset->field_data))
        return 0;
    dataset->demand = hosted->asked.demand;
    dataset->timeline.step_count = (int)PyTuple_Size(times);
    if (!(dataset->timeline.step_times = parse_items(scratch, times, sizeof(double), parse_real)))
        return 0;
    if (failure) {
        snprintf(hosted->failure.message, sizeof hosted->failure.message, "%s", failure);
        dataset->failure = &hosted->failure;
    }
    dataset->piece_count = (int)PyList_Size(pieces);
    ften_dataset_piece *parsed = scratch_allocate(scratch, dataset->piece_count, sizeof *parsed);
    dataset->pieces = parsed;
    for (int i = 0; parsed && i < dataset->piece_count; i++)
        if (!parse_piece(scratch, PyList_GetItem(pieces, i), &parsed[i]))
            return 0;
    return parsed && connect_host(hosted);
}
