#include "ir/operations.h"

#include <stddef.h>

#define EXACT_ROW(id, name, operands, cost, expression) {#name, operands, cost, #expression},
#define LIBRARY_ROW(id, name, operands, cost, ...) {#name, operands, cost, NULL},

const ften_operation_info ften_operations[FTEN_OPERATION_COUNT] = {
    FTEN_EXACT_OPERATIONS(EXACT_ROW) FTEN_LIBRARY_OPERATIONS(LIBRARY_ROW)};
