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
    return ften_cpu_evaluate((ften_operation)node->details[0], operands);
}

static bool read_field_data(const ften_piece *piece, const int32_t *details, double *value)
{
    const ften_view *view = &piece->fields[details[0]].components[details[1]];
    return ften_kit_for(FTEN_FLOAT64)->transfers->convert(value, view->data, view->dtype, 1, 1);
}

bool ften_evaluate_uniforms(const ften_graph *graph, const ften_piece *piece,
                            const ften_geometry *geometry, const ften_partial *totals,
                            double *values)
{
    bool rounded = false;
    for (ften_value i = 0; i < graph->count; i++) {
        const ften_node *node = &graph->nodes[i];
        const int32_t *details = node->details;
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
            rounded |= read_field_data(piece, details, &values[i]);
            break;
        case FTEN_NODE_GEOMETRY:
            values[i] = geometry->numbers[details[0]];
            break;
        case FTEN_NODE_TOTAL:
            values[i] =
                totals ? ften_tally_result(&totals[details[0]], (ften_reduction_kind)details[1])
                       : NAN;
            break;
        default:
            values[i] = node->constant;
        }
    }
    return rounded;
}
