#include "program/uniforms.h"

#include "engines/cpu/kit.h"
#include "engines/tally.h"
#include "program/mesh_columns.h"
#include "tensor/rows.h"

#include <math.h>

static double apply(const ften_node *node, const double *values)
{
    double operands[3] = {0};
    for (int i = 0; i < 3; i++)
        if (node->operands[i] != FTEN_NO_VALUE)
            operands[i] = values[node->operands[i]];
    return ften_cpu_evaluate(node->operation, operands);
}

static bool read_field_data(const ften_program *program, const ften_piece *piece,
                            const ften_node *node, double *value)
{
    int components = program->fields[node->field.index].components;
    const ften_view *view =
        &piece->fields[node->field.index].components[node->field.component % components];
    int64_t offset = node->field.component / components * view->shape.strides[0];
    const char *data = (const char *)view->data + offset * (int64_t)ften_dtype_size(view->dtype);
    return ften_to_reals(data, view->dtype, value, FTEN_FLOAT64, 1);
}

static double total(const ften_partial *totals, int number, ften_reduction_kind kind)
{
    return totals ? ften_tally_result(&totals[number], kind) : NAN;
}

bool ften_evaluate_uniforms(const ften_program *program, const ften_graph *graph,
                            const ften_site *site, const ften_checked_piece *checked,
                            const ften_partial *totals, double *values)
{
    const ften_piece *piece = &site->samples[program->space].piece;
    bool rounded = false;
    int reduction_count = 0;
    for (ften_value i = 0; i < graph->count; i++) {
        const ften_node *node = &graph->nodes[i];
        if (node->varies || (!checked && !program->survey.live[i]))
            continue;
        switch (node->kind) {
        case FTEN_NODE_OPERATION:
            values[i] = apply(node, values);
            break;
        case FTEN_NODE_TIME:
            values[i] = piece->time;
            break;
        case FTEN_NODE_UNIFORM_FIELD:
            rounded |= read_field_data(program, piece, node, &values[i]);
            break;
        case FTEN_NODE_GEOMETRY:
            values[i] =
                checked ? checked[node->space].geometry.numbers[node->geometry_number] : NAN;
            break;
        case FTEN_NODE_DIMENSION:
            values[i] =
                site->dimension ? site->dimension : ften_site_own_dimension(site, node->space);
            break;
        case FTEN_NODE_REDUCTION:
            values[i] = total(totals, reduction_count++, node->reduction.kind);
            break;
        case FTEN_NODE_TOTAL:
            values[i] = total(totals, node->reduction.number, node->reduction.kind);
            break;
        default:
            values[i] = node->constant;
        }
    }
    return rounded;
}
