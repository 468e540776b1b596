/* Compiling and running programs. Arguments are tuples, so nothing changes under a running call. */
#include "native.h"

#include "fieldtensor/run.h"

#include <time.h>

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

static int parse_text(PyObject *object, void *text)
{
    return PyArg_Parse(object, "z", text);
}

static ften_field_type *parse_field_types(PyObject *scratch, PyObject *tuple)
{
    ften_field_type *types = scratch_allocate(scratch, PyTuple_Size(tuple), sizeof *types);
    for (Py_ssize_t i = 0; types && i < PyTuple_Size(tuple); i++) {
        ften_field_type *type = &types[i];
        PyObject *names;
        int is_uniform;
        if (!PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "sO&iOpz", &type->name, parse_dtype,
                              &type->dtype, &type->components, &names, &is_uniform,
                              &type->why_unusable))
            return NULL;
        type->role = is_uniform ? FTEN_FIELD_UNIFORM : FTEN_FIELD_SAMPLED;
        if (type->why_unusable)
            type->role = FTEN_FIELD_UNUSABLE;
        if (names == Py_None)
            continue;
        type->component_names = parse_items(scratch, names, sizeof(char *), parse_text);
        if (!type->component_names)
            return NULL;
    }
    return types;
}

/* Takes `item`, which may be null. After a failure `*list` is null. */
static void append(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *build_outputs(const ften_program *program)
{
    PyObject *list = PyList_New(0);
    for (int i = 0; list && i < ften_program_output_count(program); i++) {
        const ften_output *output = ften_program_output(program, i);
        append(&list, Py_BuildValue("ssiNN", output->name, ften_dtype_name(output->dtype),
                                    output->components,
                                    build_texts(output->component_names, output->components),
                                    PyBool_FromLong(output->is_uniform)));
    }
    return list;
}

static PyObject *build_warnings(const ften_program *program)
{
    PyObject *list = PyList_New(0);
    for (int i = 0; list && i < ften_program_warning_count(program); i++)
        append(&list, build_text(ften_program_warning(program, i)));
    return list;
}

static PyObject *build_reads(const ften_program *program, int field_count)
{
    PyObject *list = PyList_New(0);
    for (int i = 0; list && i < field_count; i++)
        append(&list, PyBool_FromLong(ften_program_reads_field(program, i)));
    return list;
}

/* Takes `program`. */
static PyObject *describe(ften_program *program, int field_count)
{
    PyObject *capsule = PyCapsule_New(program, program_capsule, free_program);
    if (!capsule) {
        ften_program_free(program);
        return NULL;
    }
    return Py_BuildValue("NNNNNsii", capsule, build_outputs(program), build_warnings(program),
                         build_reads(program, field_count),
                         PyBool_FromLong(ften_program_reads_positions(program)),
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

typedef struct signal_watch {
    PyThreadState *thread;
    double next_check;
} signal_watch;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Checks are spaced out because taking the GIL from a busy thread costs milliseconds. */
static const double seconds_between_checks = 0.05;

static bool continue_unless_interrupted(void *context, double Py_UNUSED(fraction))
{
    signal_watch *watch = context;
    if (seconds_now() < watch->next_check)
        return true;
    PyEval_RestoreThread(watch->thread);
    bool is_interrupted = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    watch->thread = PyEval_SaveThread();
    watch->next_check = seconds_now() + seconds_between_checks;
    return !is_interrupted;
}

static PyObject *build_report(const ften_report *report)
{
    return Py_BuildValue("NsziLLNN", build_device(report->device), ften_engine_name(report->engine),
                         report->instruction_set, report->threads,
                         (long long)report->bytes_to_device, (long long)report->bytes_from_device,
                         PyBool_FromLong(report->rounded_integers), build_text(report->fallback));
}

static PyObject *run_with(PyObject *scratch, PyObject *args)
{
    ften_program *program;
    PyObject *grid_object, *fields, *positions, *outputs;
    ften_grid grid = {0};
    ften_piece piece = {0};
    signal_watch watch = {.next_check = seconds_now() + seconds_between_checks};
    ften_run_options options = {.progress = continue_unless_interrupted, .context = &watch};
    int engine;
    if (!PyArg_ParseTuple(args, "O&OO&O!O!O&bdO!O&sii", parse_program, &program, &grid_object,
                          parse_extent, &piece.extent, &PyTuple_Type, &fields, &PyTuple_Type,
                          &positions, parse_address, &piece.skip, &piece.skip_bits, &piece.time,
                          &PyTuple_Type, &outputs, parse_device, &piece.output_device,
                          &options.device, &engine, &options.threads))
        return NULL;
    options.cpu_engine = (ften_engine)engine;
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

    ften_report report = {0};
    ften_error error;
    watch.thread = PyEval_SaveThread();
    ften_status status = ften_program_run(program, &piece, &options, &report, &error);
    PyEval_RestoreThread(watch.thread);
    if (PyErr_Occurred())
        return NULL;
    return status == FTEN_OK ? build_report(&report) : raise_error(&error);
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
    {"run", run, METH_VARARGS, NULL},
    {0},
};
