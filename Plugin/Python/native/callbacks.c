/* The library's calls to a host and to its communicator. They come without the GIL. */
#include "host.h"

#include <stdio.h>

/* An earlier exception, such as Ctrl-C's, which waits while the ranks agree on the failure. */
typedef struct pending {
    PyObject *type, *value, *traceback;
} pending;

static pending enter(const hosted_dataset *hosted)
{
    pending earlier;
    PyEval_RestoreThread(hosted->work->thread);
    PyErr_Fetch(&earlier.type, &earlier.value, &earlier.traceback);
    return earlier;
}

/* Tells the library of a new exception. The first one is what the caller will see. */
static ften_status leave(const hosted_dataset *hosted, pending earlier, ften_error *error)
{
    pending raised;
    PyErr_Fetch(&raised.type, &raised.value, &raised.traceback);
    ften_status status = raised.type ? FTEN_BAD_ARGUMENT : FTEN_OK;
    if (raised.type && error) {
        PyErr_NormalizeException(&raised.type, &raised.value, &raised.traceback);
        PyObject *text = PyObject_Str(raised.value);
        const char *message = "the host failed";
        if (text)
            PyArg_Parse(text, "s", &message);
        *error = (ften_error){.status = status};
        snprintf(error->message, sizeof error->message, "%s", message);
        Py_XDECREF(text);
    }
    PyErr_Restore(raised.type, raised.value, raised.traceback);
    if (earlier.type)
        PyErr_Restore(earlier.type, earlier.value, earlier.traceback);
    hosted->work->thread = PyEval_SaveThread();
    return status;
}

/* The result of a method, which lasts until the library's call has returned. */
#define CALL(hosted, object, ...)                                                                  \
    scratch_keep((hosted)->scratch, PyObject_CallMethod((hosted)->object, __VA_ARGS__))

static void parse_loan(PyObject *object, ften_loan *loan)
{
    PyObject *views;
    if (!object || !PyArg_ParseTuple(object, "O!LK(KK)", &PyTuple_Type, &views, &loan->bytes_copied,
                                     &loan->identity, &loan->version[0], &loan->version[1]))
        return;
    for (Py_ssize_t i = 0; i < PyTuple_Size(views); i++)
        if (!parse_view(PyTuple_GetItem(views, i), &loan->components[i]))
            return;
}

static ften_status lend_array(void *context, int piece, ften_association association, int array,
                              ften_loan *loan, ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    parse_loan(CALL(hosted, host, "lend_array", "iIi", piece, association, array), loan);
    return leave(hosted, earlier, error);
}

static ften_status lend_positions(void *context, int piece, ften_loan *loan, ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    parse_loan(CALL(hosted, host, "lend_positions", "i", piece), loan);
    return leave(hosted, earlier, error);
}

static int parse_optional_view(PyObject *object, void *view)
{
    return object == Py_None || parse_view(object, view);
}

static int parse_index_lists(PyObject *object, void *lists)
{
    ften_index_lists *parsed = lists;
    return PyArg_ParseTuple(object, "O&O&", parse_optional_view, &parsed->offsets,
                            parse_optional_view, &parsed->indices);
}

static void parse_cells(PyObject *object, ften_cells *cells)
{
    PyObject *lists;
    if (!object || !PyArg_ParseTuple(object, "O!O&O&(O&O&)", &PyTuple_Type, &lists,
                                     parse_index_lists, &cells->face_points, parse_index_lists,
                                     &cells->cell_faces, parse_optional_view, &cells->face_stream,
                                     parse_optional_view, &cells->face_starts))
        return;
    for (Py_ssize_t i = 0; i < PyTuple_Size(lists); i++) {
        ften_cell_list *list = &cells->lists[i];
        ften_view types = {0};
        if (!PyArg_ParseTuple(PyTuple_GetItem(lists, i), "ILO&O&", &list->family, &list->count,
                              parse_optional_view, &types, parse_index_lists, &list->points))
            return;
        list->types = types.data;
    }
}

static ften_status lend_cells(void *context, int piece, ften_cells *cells, ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    parse_cells(CALL(hosted, host, "lend_cells", "i", piece), cells);
    return leave(hosted, earlier, error);
}

static ften_status crop(void *context, int piece, const ften_extent *points, ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    CALL(hosted, host, "crop", "iN", piece, build_integers(points->bounds, 6));
    return leave(hosted, earlier, error);
}

static ften_status add_array(void *context, int piece, ften_association association,
                             const ften_array *array, ften_device device, void **data,
                             ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    PyObject *address =
        CALL(hosted, host, "add_described", "iI(ssiNLIiOz)N", piece, association, array->name,
             ften_dtype_name(array->dtype), array->components,
             build_texts(array->component_names, array->components), (long long)array->tuples,
             array->roles, array->vtk_type, Py_None, array->units, build_device(device));
    if (address)
        parse_address(address, data);
    return leave(hosted, earlier, error);
}

static ften_status set_text(void *context, int piece, const char *name, const char *text,
                            ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    CALL(hosted, host, "set_text", "isz", piece, name, text);
    return leave(hosted, earlier, error);
}

PyObject *build_image(const ften_mesh *image)
{
    const double *o = image->origin, *s = image->spacing;
    return Py_BuildValue("N(ddd)(ddd)", build_integers(image->extent.bounds, 6), o[0], o[1], o[2],
                         s[0], s[1], s[2]);
}

static ften_status replace_image(void *context, int piece, const ften_mesh *image,
                                 ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    CALL(hosted, host, "replace_image", "iN", piece, build_image(image));
    return leave(hosted, earlier, error);
}

static ften_status lend_step(void *context, int step, const ften_dataset **dataset,
                             ften_error *error)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    PyObject *loans = hosted->step_loans;
    PyObject *host = scratch_keep(loans, PyObject_CallMethod(hosted->steps, "lend", "i", step));
    hosted_dataset *lent =
        host && host != Py_None ? scratch_allocate(loans, 1, sizeof *lent) : NULL;
    *dataset = lent && parse_dataset(loans, host, hosted->work, lent) ? &lent->dataset : NULL;
    return leave(hosted, earlier, error);
}

static void release_steps(void *context)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    if (PyList_SetSlice(hosted->step_loans, 0, PY_SSIZE_T_MAX, NULL) == 0)
        Py_XDECREF(PyObject_CallMethod(hosted->steps, "release", NULL));
    leave(hosted, earlier, NULL);
}

static bool maximum(void *context, int64_t *value)
{
    const hosted_dataset *hosted = context;
    pending earlier = enter(hosted);
    PyObject *greatest = CALL(hosted, communicator, "maximum", "L", (long long)*value);
    if (greatest)
        *value = PyLong_AsLongLong(greatest);
    return leave(hosted, earlier, NULL) == FTEN_OK;
}

static PyObject *build_memory(const void *data, int64_t size)
{
    enum {
        WRITABLE = 0x200 /* PyBUF_WRITE, which the limited API of Python 3.9 does not name */
    };
    return PyMemoryView_FromMemory((char *)data, (Py_ssize_t)size, WRITABLE);
}

static ften_status run_model(void *context, const ften_view *input,
                             const ften_run_options *Py_UNUSED(options), ften_view *answer,
                             ften_error *error)
{
    const hosted_model *model = context;
    pending earlier = enter(model->hosted);
    int64_t bytes = ften_shape_size(&input->shape) * (int64_t)ften_dtype_size(input->dtype);
    PyObject *view = NULL;
    if (PyList_SetSlice(model->answers, 0, PY_SSIZE_T_MAX, NULL) == 0)
        view = PyObject_CallFunction(model->function, "NsN", build_memory(input->data, bytes),
                                     ften_dtype_name(input->dtype),
                                     build_integers(input->shape.extents, input->shape.rank));
    if (scratch_keep(model->answers, view))
        parse_view(view, answer);
    return leave(model->hosted, earlier, error);
}

int connect_model(const hosted_dataset *hosted, PyObject *scratch, PyObject *function,
                  hosted_model *model)
{
    model->model.context = model;
    model->model.run = run_model;
    model->hosted = hosted;
    model->function = function;
    model->answers = scratch_keep(scratch, PyList_New(0));
    return model->answers != NULL;
}

static bool all_gather(void *context, const void *mine, void *all, const int64_t *sizes,
                       const int64_t *offsets)
{
    const hosted_dataset *hosted = context;
    const ften_communicator *link = &hosted->dataset.communicator;
    pending earlier = enter(hosted);
    CALL(hosted, communicator, "all_gather", "NN", build_memory(mine, sizes[link->rank]),
         build_memory(all, offsets[link->size - 1] + sizes[link->size - 1]));
    return leave(hosted, earlier, NULL) == FTEN_OK;
}

static bool pass(const hosted_dataset *hosted, const char *method, const void *data, int64_t size,
                 int rank)
{
    pending earlier = enter(hosted);
    CALL(hosted, communicator, method, "Ni", build_memory(data, size), rank);
    return leave(hosted, earlier, NULL) == FTEN_OK;
}

static bool send_bytes(void *context, const void *data, int64_t size, int receiver)
{
    return pass(context, "send", data, size, receiver);
}

static bool receive_bytes(void *context, void *data, int64_t size, int sender)
{
    return pass(context, "receive", data, size, sender);
}

static int read_integer(PyObject *object, const char *name, int *value)
{
    PyObject *attribute = PyObject_GetAttrString(object, name);
    int is_read = attribute && PyArg_Parse(attribute, "i", value);
    Py_XDECREF(attribute);
    return is_read;
}

int connect_host(hosted_dataset *hosted)
{
    hosted->dataset.host = (ften_host){hosted, lend_array, lend_positions, lend_cells,
                                       crop,   add_array,  set_text,       replace_image};
    if (hosted->steps != Py_None) {
        ften_timeline *timeline = &hosted->dataset.timeline;
        timeline->context = hosted;
        timeline->lend_step = lend_step;
        timeline->release_steps = release_steps;
        if (!(hosted->step_loans = scratch_keep(hosted->scratch, PyList_New(0))))
            return 0;
    }
    if (hosted->communicator == Py_None)
        return 1;
    ften_communicator *link = &hosted->dataset.communicator;
    *link = (ften_communicator){hosted, 0, 0, maximum, all_gather, send_bytes, receive_bytes};
    return read_integer(hosted->communicator, "rank", &link->rank) &&
           read_integer(hosted->communicator, "size", &link->size);
}
