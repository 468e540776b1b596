/* Finding what nodes are computed from. */
#include "ir/planner.h"

#include <stdlib.h>

ften_value ften_temporary_read(const ften_planner *self, ften_value value)
{
    const ften_node *node = &self->nodes[value];
    if ((node->kind != FTEN_NODE_LOAD && node->kind != FTEN_NODE_GATHER) ||
        node->load.source != FTEN_SOURCE_TEMPORARY)
        return FTEN_NO_VALUE;
    const ften_node *read = &self->nodes[node->load.component];
    return node->load.component - (read->kind == FTEN_NODE_OPERATOR ? read->call.result : 0);
}

int ften_inputs_of(const ften_planner *self, ften_value value, ften_value inputs[4])
{
    int count = 0;
    if (self->scheduler.is_in_memory[value])
        return 0;
    for (int i = 0; i < 3; i++) {
        ften_value operand = self->nodes[value].operands[i];
        if (operand != FTEN_NO_VALUE && self->nodes[operand].varies)
            inputs[count++] = operand;
    }
    inputs[count] = ften_temporary_read(self, value);
    return count + (inputs[count] != FTEN_NO_VALUE);
}

void ften_start_search(ften_planner *self)
{
    self->search++;
}

int ften_note_found(ften_planner *self, ften_value value, ften_value *list, int count)
{
    if (self->nodes[value].varies && self->states[value].search != self->search) {
        self->states[value].search = self->search;
        list[count++] = value;
    }
    return count;
}

int ften_list_needs(ften_planner *self, ften_value *list, int count, int most)
{
    for (int i = 0; i < count && count <= most; i++) {
        ften_value inputs[4];
        for (int j = ften_inputs_of(self, list[i], inputs); j--;)
            count = ften_note_found(self, inputs[j], list, count);
    }
    return count;
}

static int compare_values(const void *first, const void *second)
{
    return *(const ften_value *)first - *(const ften_value *)second;
}

void ften_sort_values(ften_value *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_values);
}
