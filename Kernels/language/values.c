#include "language/values.h"

#include "language/limits.h"
#include "language/lowering.h"

#include <string.h>

ften_typed *ften_new_value(ften_lowering *l, ften_form form, int64_t rows, int64_t columns)
{
    int64_t count = form == FTEN_SYMMETRIC ? 6 : rows * columns;
    if (count > FTEN_MAX_COMPONENTS)
        ften_refuse_size(&l->source, l->place, "a value has at most %d components, not %lld",
                         FTEN_MAX_COMPONENTS, (long long)count);
    ften_spend(&l->source, l->place, count);
    ften_typed *value = (ften_typed *)FTEN_MAKE(
        &l->source, char, sizeof(ften_typed) + (size_t)count * sizeof(ften_value));
    value->form = count == 1 ? FTEN_SCALAR : form;
    value->rows = (int)rows;
    value->columns = (int)columns;
    value->count = (int)count;
    return value;
}

const ften_typed *ften_scalar(ften_lowering *l, ften_value node)
{
    ften_typed *value = ften_new_value(l, FTEN_SCALAR, 1, 1);
    value->nodes[0] = node;
    return value;
}

const ften_typed *ften_number(ften_lowering *l, double number)
{
    return ften_scalar(l, ften_graph_constant(l->graph, number));
}

bool ften_is_zero(const ften_lowering *l, ften_value node)
{
    double constant;
    return ften_graph_is_constant(l->graph, node, &constant) && constant == 0;
}

int ften_slot_of(const ften_typed *value, int row, int column)
{
    if (value->form != FTEN_SYMMETRIC)
        return row * value->columns + column;
    if (row == column)
        return row;
    return row + column == 1 ? 3 : row + column == 3 ? 4 : 5; /* XY, YZ, XZ */
}

ften_value ften_entry(const ften_typed *value, int row, int column)
{
    return value->nodes[ften_slot_of(value, row, column)];
}

const char *const *ften_standard_names(const ften_typed *value)
{
    static const char *const vector[] = {"X", "Y", "Z"};
    static const char *const symmetric[] = {"XX", "YY", "ZZ", "XY", "YZ", "XZ"};
    static const char *const two[] = {"XX", "XY", "YX", "YY"};
    static const char *const three[] = {"XX", "XY", "XZ", "YX", "YY", "YZ", "ZX", "ZY", "ZZ"};
    if (value->form == FTEN_SCALAR || value->rows > 3)
        return NULL;
    if (value->form != FTEN_MATRIX)
        return value->form == FTEN_VECTOR ? vector : symmetric;
    return value->rows != value->columns ? NULL : value->rows == 2 ? two : three;
}

const char *ften_shape_text(ften_lowering *l, const ften_typed *value)
{
    switch (value->form) {
    case FTEN_SCALAR:
        return "a scalar";
    case FTEN_VECTOR:
        return ften_format(&l->source, "a vector of %d", value->count);
    case FTEN_SYMMETRIC:
        return "a symmetric 3x3 matrix";
    default:
        return ften_format(&l->source, "a %dx%d matrix", value->rows, value->columns);
    }
}

static bool is_vector_of(const ften_typed *value, int count)
{
    return value->form == FTEN_VECTOR && value->count == count;
}

static const char *mend_for_mismatch(ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    const char *product = ften_product_meant(l, a, b);
    if (a->form >= FTEN_SYMMETRIC && b->form == FTEN_VECTOR &&
        l->source.text[l->place.start] == '*')
        product = "@ for the matrix product";
    if (product)
        return ften_format(&l->source, "it works component by component; write %s", product);
    if ((is_vector_of(a, 2) && is_vector_of(b, 3)) || (is_vector_of(a, 3) && is_vector_of(b, 2)))
        return "the shapes must match, or one must be a scalar; write {v, 0} for (x, y, 0)";
    return "the shapes must match, or one must be a scalar";
}

const ften_typed *ften_wider(ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    if (!b || b->form == FTEN_SCALAR)
        return a;
    if (a->form != FTEN_SCALAR && (a->rows != b->rows || a->columns != b->columns ||
                                   (a->form == FTEN_VECTOR) != (b->form == FTEN_VECTOR))) {
        const ften_typed *operands[] = {a, b};
        ften_refuse_shapes(l, operands, 2, mend_for_mismatch(l, a, b));
    }
    return b->form > a->form ? b : a;
}

static ften_value broadcast(const ften_typed *operand, const ften_typed *result, int slot)
{
    if (operand->form == FTEN_SCALAR)
        return operand->nodes[0];
    return operand->form == result->form ? operand->nodes[slot]
                                         : ften_entry(operand, slot / 3, slot % 3);
}

/* Two tensors of one solver name their six components alike, in an order that must not be lost. */
static bool allows_names(const ften_typed *operand, const ften_typed *model)
{
    if (!operand || operand->form == FTEN_SCALAR || operand->names == model->names)
        return true;
    bool are_alike = operand->form == FTEN_SYMMETRIC && model->form == FTEN_SYMMETRIC &&
                     operand->names && model->names;
    for (int i = 0; are_alike && i < 6; i++)
        are_alike =
            operand->names[i] && model->names[i] && !strcmp(operand->names[i], model->names[i]);
    return are_alike;
}

const ften_typed *ften_elementwise(ften_lowering *l, ften_operation operation, const ften_typed *a,
                                   const ften_typed *b, const ften_typed *c)
{
    const ften_typed *model = ften_wider(l, ften_wider(l, a, b), c);
    ften_typed *result = ften_new_value(l, model->form, model->rows, model->columns);
    const ften_typed *operands[] = {a, b, c};
    bool keeps_names = allows_names(a, model) && allows_names(b, model) && allows_names(c, model);
    if (keeps_names && model->form != FTEN_SCALAR)
        result->names = model->names;
    for (int i = 0; !keeps_names && i < 3 && operands[i]; i++)
        ften_warn_of_matrix(l, operands[i]);
    for (int i = 0; i < result->count; i++) {
        ften_value first = broadcast(a, result, i);
        if (!b)
            result->nodes[i] = ften_graph_unary(l->graph, operation, first);
        else if (!c)
            result->nodes[i] =
                ften_graph_binary(l->graph, operation, first, broadcast(b, result, i));
        else
            result->nodes[i] = ften_graph_select(l->graph, first, broadcast(b, result, i),
                                                 broadcast(c, result, i));
    }
    return result;
}

/* On the left of a product a vector is a row. */
static ften_value left_entry(const ften_typed *a, int row, int column)
{
    return a->form == FTEN_VECTOR ? a->nodes[column] : ften_entry(a, row, column);
}

static bool are_transposes(const ften_typed *a, const ften_typed *b)
{
    if (a->form == FTEN_VECTOR || a->rows != b->columns)
        return false;
    for (int i = 0; i < a->rows; i++)
        for (int k = 0; k < a->columns; k++)
            if (ften_entry(a, i, k) != ften_entry(b, k, i))
                return false;
    return true;
}

static ften_value product_entry(ften_lowering *l, const ften_typed *a, const ften_typed *b, int row,
                                int column)
{
    ften_spend(&l->source, l->place, b->rows);
    ften_value sum = FTEN_NO_VALUE;
    for (int k = 0; k < b->rows; k++) {
        ften_value term = ften_graph_binary(l->graph, FTEN_OP_MULTIPLY, left_entry(a, row, k),
                                            ften_entry(b, k, column));
        sum = k ? ften_graph_binary(l->graph, FTEN_OP_ADD, sum, term) : term;
    }
    return sum;
}

const ften_typed *ften_matrix_product(ften_lowering *l, const ften_typed *a, const ften_typed *b)
{
    ften_warn_of_matrix(l, a);
    ften_warn_of_matrix(l, b);
    if (is_vector_of(a, 2) && b->rows == 3)
        a = ften_planar(l, a);
    if (is_vector_of(b, 2) && (a->form == FTEN_VECTOR ? a->rows : a->columns) == 3)
        b = ften_planar(l, b);
    const ften_typed *operands[] = {a, b};
    bool is_row = a->form == FTEN_VECTOR;
    if (a->form == FTEN_SCALAR || b->form == FTEN_SCALAR)
        ften_refuse_shapes(l, operands, 2, "write * to multiply by a scalar");
    if ((is_row ? a->rows : a->columns) != b->rows)
        ften_refuse_shapes(l, operands, 2,
                           is_row && b->form == FTEN_VECTOR
                               ? "their lengths differ"
                               : "the first needs as many columns as the second has rows");
    int rows = is_row ? 1 : a->rows;
    bool is_mirrored = are_transposes(a, b);
    ften_typed *result =
        is_row || b->form == FTEN_VECTOR
            ? ften_new_value(l, FTEN_VECTOR, (int64_t)rows * b->columns, 1)
            : ften_new_value(l, is_mirrored && rows == 3 ? FTEN_SYMMETRIC : FTEN_MATRIX, rows,
                             b->columns);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < b->columns; j++)
            result->nodes[ften_slot_of(result, i, j)] =
                is_mirrored && j < i ? ften_entry(result, j, i) : product_entry(l, a, b, i, j);
    return result;
}

ften_typed *ften_stack(ften_lowering *l, const ften_typed *const *parts, int count)
{
    int64_t total = 0;
    for (int i = 0; i < count; i++)
        total += parts[i]->count;
    ften_typed *result = ften_new_value(l, FTEN_VECTOR, total, 1);
    ften_value *next = result->nodes;
    for (int i = 0; i < count; i++) {
        memcpy(next, parts[i]->nodes, (size_t)parts[i]->count * sizeof *next);
        next += parts[i]->count;
    }
    return result;
}

enum {
    SCALARS = 1 << FTEN_SCALAR,
    VECTORS = 1 << FTEN_VECTOR,
    SYMMETRICS = 1 << FTEN_SYMMETRIC,
    MATRICES = 1 << FTEN_SYMMETRIC | 1 << FTEN_MATRIX
};

const ften_type *ften_find_type(const char *name)
{
    static const ften_type types[] = {
        {"any", "any value", SCALARS | VECTORS | MATRICES, 0, 0, false},
        {"scalar", "a scalar", SCALARS, 0, 0, false},
        {"vector", "a vector", VECTORS, 0, 0, false},
        {"vector2", "a vector of 2", VECTORS, 2, 0, false},
        {"vector3", "a vector of 3", VECTORS, 3, 0, false},
        {"matrix", "a matrix", MATRICES, 0, 0, false},
        {"matrix2", "a 2x2 matrix", MATRICES, 2, 0, false},
        {"matrix3", "a 3x3 matrix", MATRICES, 3, 0, false},
        {"symmetric2", "a symmetric 2x2 matrix", MATRICES, 2, 0, true},
        {"symmetric3", "a symmetric 3x3 matrix", SYMMETRICS, 3, 0, true},
        {"six", "six components", VECTORS | MATRICES, 0, 6, false}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (!strcmp(types[i].name, name))
            return &types[i];
    return NULL;
}

/* A 2x2 matrix has no symmetric form: it is symmetric when one node fills both corners. */
bool ften_has_type(const ften_typed *value, const ften_type *type)
{
    if (!(type->forms >> value->form & 1U) || (type->count && value->count != type->count))
        return false;
    if (type->size &&
        (value->rows != type->size || (value->form != FTEN_VECTOR && value->columns != type->size)))
        return false;
    return !type->is_mirrored || ften_entry(value, 0, 1) == ften_entry(value, 1, 0);
}
