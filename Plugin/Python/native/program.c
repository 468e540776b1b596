/* Compiling and running programs. Arguments are tuples, so nothing changes under a running call. */
#include "native.h"

static const char program_capsule[] = "fieldtensor.program";

static void free_program(PyObject *capsule)
{
    ften_program_free(PyCapsule_GetPointer(capsule, program_capsule));
}

static int parse_program(PyObject *object, void *program)
{
    *(ften_program **)program = PyCapsule_GetPointer(object, program_capsule);
    return !PyErr_Occurred();
}

static ften_field_type *parse_field_types(PyObject *scratch, PyObject *tuple)
{
    ften_field_type *types = scratch_allocate(scratch, PyTuple_Size(tuple), sizeof *types);
    for (Py_ssize_t i = 0; types && i < PyTuple_Size(tuple); i++)
        if (!parse_field_type(scratch, PyTuple_GetItem(tuple, i), &types[i]))
            return NULL;
    return types;
}

static PyObject *build_outputs(const ften_program *program)
{
    PyObject *tuple = PyTuple_New(ften_program_output_count(program));
    for (int i = 0; tuple && i < ften_program_output_count(program); i++) {
        const ften_output *output = ften_program_output(program, i);
        fill_tuple(&tuple, i,
                   Py_BuildValue("ssiNN", output->name, ften_dtype_name(output->dtype),
                                 output->components,
                                 build_texts(output->component_names, output->components),
                                 PyBool_FromLong(output->is_uniform)));
    }
    return tuple;
}

static PyObject *build_warnings(const ften_program *program)
{
    PyObject *tuple = PyTuple_New(ften_program_warning_count(program));
    for (int i = 0; tuple && i < ften_program_warning_count(program); i++)
        fill_tuple(&tuple, i, build_text(ften_program_warning(program, i)));
    return tuple;
}

static PyObject *build_reads(const ften_program *program, int field_count)
{
    PyObject *tuple = PyTuple_New(field_count);
    for (int i = 0; tuple && i < field_count; i++)
        fill_tuple(&tuple, i, PyBool_FromLong(ften_program_reads_field(program, i)));
    return tuple;
}

/* Takes `program`. */
static PyObject *describe(ften_program *program, int field_count)
{
    PyObject *capsule = PyCapsule_New(program, program_capsule, free_program);
    if (!capsule) {
        ften_program_free(program);
        return NULL;
    }
    int64_t halo[3];
    ften_program_halo(program, halo);
    return Py_BuildValue("NNNNNNsii", capsule, build_outputs(program), build_warnings(program),
                         build_reads(program, field_count),
                         PyBool_FromLong(ften_program_reads_positions(program)),
                         PyBool_FromLong(halo[0] || halo[1] || halo[2]),
                         ften_dtype_name(ften_program_precision(program)),
                         ften_program_stage_count(program), ften_program_reduction_count(program));
}

static PyObject *compile_with(PyObject *scratch, PyObject *args)
{
    const char *text;
    PyObject *fields;
    ften_compile_options options = {0};
    int borders[3], replace_invalid;
    if (!PyArg_ParseTuple(args, "sO!sO&(iii)pd", &text, &PyTuple_Type, &fields,
                          &options.result_name, parse_dtype, &options.precision, &borders[0],
                          &borders[1], &borders[2], &replace_invalid, &options.replacement))
        return NULL;
    options.replace_invalid = replace_invalid;
    for (int axis = 0; axis < 3; axis++)
        options.borders[axis] = (ften_border)borders[axis];
    const ften_field_type *types = parse_field_types(scratch, fields);
    if (!types)
        return NULL;

    int count = (int)PyTuple_Size(fields);
    ften_program *program;
    ften_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ften_status status = ften_program_compile(text, types, count, &options, &program, &error);
    PyEval_RestoreThread(thread);
    return status == FTEN_OK ? describe(program, count) : raise_error(&error);
}

static int parse_extent(PyObject *object, void *extent)
{
    int64_t *b = ((ften_extent *)extent)->bounds;
    return PyArg_ParseTuple(object, "LLLLLL", &b[0], &b[1], &b[2], &b[3], &b[4], &b[5]);
}

static int parse_grid(PyObject *object, ften_grid *grid)
{
    double *o = grid->origin, *s = grid->spacing, *d = grid->direction;
    int centred[3];
    if (!PyArg_ParseTuple(object, "O&(ddd)(ddd)(ddddddddd)(ppp)", parse_extent, &grid->whole, &o[0],
                          &o[1], &o[2], &s[0], &s[1], &s[2], &d[0], &d[1], &d[2], &d[3], &d[4],
                          &d[5], &d[6], &d[7], &d[8], &centred[0], &centred[1], &centred[2]))
        return 0;
    for (int axis = 0; axis < 3; axis++)
        grid->cell_centred[axis] = centred[axis];
    return 1;
}

/* An unread field is an empty tuple. */
static ften_field *parse_fields(PyObject *scratch, PyObject *tuple)
{
    ften_field *fields = scratch_allocate(scratch, PyTuple_Size(tuple), sizeof *fields);
    for (Py_ssize_t i = 0; fields && i < PyTuple_Size(tuple); i++) {
        PyObject *views = PyTuple_GetItem(tuple, i);
        if (PyTuple_Size(views) == 0)
            continue;
        fields[i].components = parse_items(scratch, views, sizeof(ften_view), parse_view);
        if (!fields[i].components)
            return NULL;
    }
    return fields;
}

static PyObject *run_with(PyObject *scratch, PyObject *args)
{
    ften_program *program;
    PyObject *grid_object, *fields, *positions, *outputs;
    ften_grid grid = {0};
    ften_piece piece = {0};
    computation work;
    if (!PyArg_ParseTuple(args, "O&OO&O!O!O&bdO!O&O&", parse_program, &program, &grid_object,
                          parse_extent, &piece.extent, &PyTuple_Type, &fields, &PyTuple_Type,
                          &positions, parse_address, &piece.skip, &piece.skip_bits, &piece.time,
                          &PyTuple_Type, &outputs, parse_device, &piece.output_device,
                          parse_computation, &work))
        return NULL;
    if (grid_object != Py_None) {
        if (!parse_grid(grid_object, &grid))
            return NULL;
        piece.grid = &grid;
    }
    ften_field coordinates = {0};
    if (PyTuple_Size(positions) > 0) {
        coordinates.components = parse_items(scratch, positions, sizeof(ften_view), parse_view);
        if (!coordinates.components)
            return NULL;
        piece.positions = &coordinates;
    }
    piece.fields = parse_fields(scratch, fields);
    if (!piece.fields)
        return NULL;
    piece.outputs = parse_items(scratch, outputs, sizeof(void *), parse_address);
    if (!piece.outputs)
        return NULL;

    begin_computation(&work);
    return end_computation(
        &work, ften_program_run(program, &piece, &work.options, &work.report, &work.error));
}

static PyObject *needs_grid(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    ften_program *program;
    if (!parse_program(capsule, &program))
        return NULL;
    return PyBool_FromLong(ften_program_check_grid(program, NULL, NULL) != FTEN_OK);
}

static PyObject *compile(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(compile_with, args);
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *args)
{
    return call_with_scratch(run_with, args);
}

PyMethodDef program_functions[] = {
    {"compile", compile, METH_VARARGS, NULL},
    {"needs_grid", needs_grid, METH_O, NULL},
    {"run", run, METH_VARARGS, NULL},
    {0},
};
