#include "dataset/arrays.h"

#include "dataset/name_table.h"
#include "fieldtensor/tensor.h"

#include <inttypes.h>
#include <string.h>

typedef struct ften_piece_loans {
    ften_field *arrays[3]; /* by association, then array; without components until it is lent */
    ften_name_table names[3];
    ften_field positions;
    ften_cells *cells;
} ften_piece_loans;

/* Keeps every index exact in float64, and every count of bytes within 64 bits. */
static const int64_t most_samples = INT64_C(1) << 48;

ften_extent ften_mesh_samples(const ften_mesh *mesh, ften_association association)
{
    bool is_cells = association == FTEN_CELL_DATA;
    if (!ften_mesh_is_structured(mesh))
        return ften_list_extent(is_cells ? mesh->cell_count : mesh->point_count);
    return is_cells ? ften_cells_between(mesh->extent, mesh->extent) : mesh->extent;
}

int64_t ften_count_samples(const ften_mesh *mesh, ften_association association)
{
    ften_extent samples = ften_mesh_samples(mesh, association);
    return ften_sample_count(&samples);
}

const char *ften_association_name(ften_association association)
{
    return association == FTEN_POINT_DATA  ? "point"
           : association == FTEN_CELL_DATA ? "cell"
                                           : "field";
}

static bool has_sane_size(const ften_mesh *mesh)
{
    if (!ften_mesh_is_structured(mesh))
        return mesh->point_count >= 0 && mesh->point_count <= most_samples &&
               mesh->cell_count >= 0 && mesh->cell_count <= most_samples;
    double count = 1;
    for (int i = 0; i < 6; i++)
        if (mesh->extent.bounds[i] < -most_samples || mesh->extent.bounds[i] > most_samples)
            return false;
    for (int axis = 0; axis < 3; axis++)
        count *= (double)ften_max(1, ften_length(&mesh->extent, axis) - 1);
    return count <= (double)most_samples;
}

ften_status ften_check_dataset(ften_execution *execution)
{
    const ften_dataset *dataset = execution->dataset;
    if (dataset->piece_count < 0 || (dataset->piece_count && !dataset->pieces))
        return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "the list of %d pieces is missing",
                         dataset->piece_count);
    for (int i = 0; i < dataset->piece_count; i++) {
        const ften_mesh *mesh = &dataset->pieces[i].mesh;
        if ((unsigned)mesh->kind > FTEN_MESH_UNSTRUCTURED)
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT, "%d is no kind of mesh",
                             (int)mesh->kind);
        if (!has_sane_size(mesh))
            return ften_fail(&execution->error, FTEN_TOO_LARGE,
                             "piece %d does not have from 0 to 2^48 samples", i);
    }
    FTEN_TAKE(execution, execution->loans, dataset->piece_count + 1);
    execution->loans++; /* so that FTEN_WHOLE_DATASET has an entry */
    return FTEN_OK;
}

const ften_array_list *ften_arrays_of(const ften_execution *execution, int piece,
                                      ften_association association)
{
    const ften_dataset *dataset = execution->dataset;
    return piece == FTEN_WHOLE_DATASET ? &dataset->field_data
                                       : &dataset->pieces[piece].data[association];
}

int ften_find_array(const ften_array_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (list->arrays[i].name && strcmp(list->arrays[i].name, name) == 0)
            return i;
    return -1;
}

static ften_field settle(ften_execution *execution, const ften_loan *loan)
{
    execution->report->bytes_copied += loan->bytes_copied;
    return (ften_field){loan->components, loan->identity, {loan->version[0], loan->version[1]}};
}

ften_status ften_borrow_array(ften_execution *execution, int piece, ften_association association,
                              int array, const ften_field **field)
{
    const ften_host *host = &execution->dataset->host;
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    ften_field **lent = &execution->loans[piece].arrays[association];
    if (!*lent)
        FTEN_TAKE(execution, *lent, list->count);
    *field = &(*lent)[array];
    if ((*field)->components)
        return FTEN_OK;
    ften_loan loan = {0};
    FTEN_TAKE(execution, loan.components, list->arrays[array].components);
    FTEN_TRY(host->lend_array(host->context, piece, association, array, &loan, &execution->error));
    (*lent)[array] = settle(execution, &loan);
    return FTEN_OK;
}

static ften_status check_positions(ften_execution *execution, const ften_mesh *mesh,
                                   const ften_view *views)
{
    bool is_rectilinear = mesh->kind == FTEN_MESH_RECTILINEAR;
    for (int axis = 0; axis < 3; axis++) {
        int64_t given = ften_shape_size(&views[axis].shape);
        int64_t wanted = is_rectilinear ? ften_length(&mesh->extent, axis)
                                        : ften_count_samples(mesh, FTEN_POINT_DATA);
        if (given != wanted)
            return ften_fail(&execution->error, FTEN_BAD_SHAPE,
                             "the mesh has %" PRId64 " %c coordinates for %" PRId64 " points%s",
                             given, "xyz"[axis], wanted, is_rectilinear ? " along that axis" : "");
    }
    return FTEN_OK;
}

ften_status ften_borrow_positions(ften_execution *execution, int piece, const ften_field **field)
{
    const ften_host *host = &execution->dataset->host;
    ften_field *lent = &execution->loans[piece].positions;
    *field = lent;
    if (lent->components)
        return FTEN_OK;
    ften_loan loan = {0};
    FTEN_TAKE(execution, loan.components, 3);
    FTEN_TRY(host->lend_positions(host->context, piece, &loan, &execution->error));
    FTEN_TRY(check_positions(execution, &execution->dataset->pieces[piece].mesh, loan.components));
    *lent = settle(execution, &loan);
    return FTEN_OK;
}

ften_status ften_borrow_cells(ften_execution *execution, int piece, const ften_cells **cells)
{
    const ften_host *host = &execution->dataset->host;
    ften_cells **lent = &execution->loans[piece].cells;
    if (!*lent) {
        FTEN_TAKE(execution, *lent, 1);
        FTEN_TRY(host->lend_cells(host->context, piece, *lent, &execution->error));
    }
    *cells = *lent;
    return FTEN_OK;
}

ften_status ften_borrow_ghost_flags(ften_execution *execution, int piece,
                                    ften_association association, const uint8_t **flags)
{
    *flags = NULL;
    const ften_array_list *list = ften_arrays_of(execution, piece, association);
    int index = ften_find_array(list, FTEN_GHOST_ARRAY);
    if (index < 0)
        return FTEN_OK;
    const ften_array *array = &list->arrays[index];
    int64_t samples = ften_count_samples(&execution->dataset->pieces[piece].mesh, association);
    if (array->tuples != samples)
        return ften_fail(&execution->error, FTEN_BAD_SHAPE,
                         "the array \"" FTEN_GHOST_ARRAY "\" has %" PRId64 " values for %" PRId64
                         " samples",
                         array->tuples, samples);
    if (array->dtype != FTEN_UINT8 || array->components != 1 || array->why_unusable)
        return ften_fail(&execution->error, FTEN_BAD_TYPE,
                         "the array \"" FTEN_GHOST_ARRAY "\" is not one unsigned byte per sample");
    const ften_field *field;
    FTEN_TRY(ften_borrow_array(execution, piece, association, index, &field));
    return ften_flatten_view(execution, field->components, FTEN_UINT8, (const void **)flags);
}

ften_status ften_flatten_view(ften_execution *execution, const ften_view *view, ften_dtype dtype,
                              const void **values)
{
    int64_t count = ften_shape_size(&view->shape);
    *values = view->data;
    if (!count || (view->dtype == dtype && view->device.kind == FTEN_CPU &&
                   ften_shape_is_contiguous(&view->shape)))
        return FTEN_OK;
    void *copy;
    FTEN_TRY(ften_take_buffer(execution, count, ften_dtype_size(dtype), &copy));
    *values = copy;
    return ften_view_flatten(view, copy, dtype, count, &execution->error);
}

/* From the global ids on, VTK's roles need one type of element. */
static unsigned fitting_roles(const ften_array *old, const ften_array *replacement)
{
    if (old->components != replacement->components)
        return 0;
    return old->dtype == replacement->dtype ? old->roles : old->roles & (FTEN_ROLE_GLOBAL_IDS - 1);
}

ften_status ften_add_array(ften_execution *execution, int piece, ften_association association,
                           ften_array array, bool activate, ften_device device, void **data)
{
    const ften_host *host = &execution->dataset->host;
    array.roles = 0;
    if (association != FTEN_FIELD_DATA) {
        if (strcmp(array.name, FTEN_GHOST_ARRAY) == 0)
            return ften_fail(&execution->error, FTEN_BAD_ARGUMENT,
                             "VTK keeps the name \"" FTEN_GHOST_ARRAY "\" for its ghost flags");
        const ften_array_list *list = ften_arrays_of(execution, piece, association);
        ften_name_table *names = &execution->loans[piece].names[association];
        if (!names->capacity)
            FTEN_TRY(ften_name_table_of(execution, list, names));
        int old = ften_name_table_find(names, array.name);
        array.roles = old < 0 ? 0 : fitting_roles(&list->arrays[old], &array);
        /* Slice keeps only the first component of an image's active scalars. */
        if (activate && (array.components == 1 || array.components == 3))
            array.roles |= array.components == 1 ? FTEN_ROLE_SCALARS : FTEN_ROLE_VECTORS;
    }
    return host->add_array(host->context, piece, association, &array, device, data,
                           &execution->error);
}

ften_status ften_view_tuples(ften_execution *execution, void *tuples, ften_dtype dtype,
                             int components, int64_t count, const ften_view **views)
{
    ften_view *made;
    FTEN_TAKE(execution, made, components);
    for (int c = 0; c < components; c++)
        made[c] = (ften_view){.data = (char *)tuples + (count ? c * ften_dtype_size(dtype) : 0),
                              .dtype = dtype,
                              .shape = {1, {count}, {components}}};
    *views = made;
    return FTEN_OK;
}

static const char *sample_address(const ften_view *view, const ften_extent *all, int64_t i,
                                  int64_t j, int64_t k)
{
    const int64_t *strides = view->shape.strides;
    int64_t offset = view->shape.rank == 1 ? ften_sample_offset(all, i, j, k) * strides[0]
                                           : (k - ften_first(all, 2)) * strides[0] +
                                                 (j - ften_first(all, 1)) * strides[1] +
                                                 (i - ften_first(all, 0)) * strides[2];
    return (const char *)view->data + offset * (int64_t)ften_dtype_size(view->dtype);
}

static bool are_interleaved(const ften_view *components, int count)
{
    for (int c = 0; c < count; c++) {
        const ften_view *view = &components[c];
        if (view->shape.rank != 1 || view->shape.strides[0] != count ||
            view->data != (char *)components[0].data + c * ften_dtype_size(view->dtype))
            return false;
    }
    return true;
}

void ften_copy_samples(const ften_view *components, int count, ften_extent all, ften_extent part,
                       void *tuples, ften_extent target)
{
    int64_t size = (int64_t)ften_dtype_size(components[0].dtype);
    int64_t first = ften_first(&part, 0);
    int64_t length = ften_length(&part, 0);
    bool is_interleaved = are_interleaved(components, count);
    FTEN_FOR_EACH_ROW (part, j, k) {
        char *row = (char *)tuples + ften_sample_offset(&target, first, j, k) * count * size;
        if (is_interleaved)
            memcpy(row, sample_address(components, &all, first, j, k),
                   (size_t)(length * count * size));
        for (int c = 0; c < count && !is_interleaved; c++) {
            const ften_shape *shape = &components[c].shape;
            const char *from = sample_address(&components[c], &all, first, j, k);
            for (int64_t i = 0; i < length; i++)
                memcpy(row + (i * count + c) * size,
                       from + i * shape->strides[shape->rank - 1] * size, (size_t)size);
        }
    }
}
