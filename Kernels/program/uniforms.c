#include "program/uniforms.h"

#include "engines/cpu/kit.h"
#include "engines/tally.h"

#include <math.h>

static double apply(const ften_node *node, const double *values)
{
    double operands[3] = {0};
    for (int i = 0; i < 3; i++)
        if (node->operands[i] != FTEN_NO_VALUE)
            operands[i] = values[node->operands[i]];
    return ften_cpu_evaluate(node->operation, operands);
}

static bool read_field_data(const ften_piece *piece, const ften_node *node, double *value)
{
    const ften_view *view = &piece->fields[node->field.index].components[node->field.component];
    return ften_kit_for(FTEN_FLOAT64)->transfers->convert(value, view->data, view->dtype, 1, 1);
}

bool ften_evaluate_uniforms(const ften_graph *graph, const ften_piece *piece,
                            const ften_geometry *geometry, const ften_partial *totals,
                            double *values)
{
    bool rounded = false;
    for (ften_value i = 0; i < graph->count; i++) {
        const ften_node *node = &graph->nodes[i];
        if (node->varies)
            continue;
        switch (node->kind) {
        case FTEN_NODE_OPERATION:
            values[i] = apply(node, values);
            break;
        case FTEN_NODE_TIME:
            values[i] = piece->time;
            break;
        case FTEN_NODE_UNIFORM_FIELD:
            rounded |= read_field_data(piece, node, &values[i]);
            break;
        case FTEN_NODE_GEOMETRY:
            values[i] = geometry->numbers[node->geometry_number];
            break;
        case FTEN_NODE_TOTAL:
            values[i] =
                totals ? ften_tally_result(&totals[node->reduction.number], node->reduction.kind)
                       : NAN;
            break;
        default:
            values[i] = node->constant;
        }
    }
    return rounded;
}
