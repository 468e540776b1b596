#include "ir/operators.h"

#define INFO(id, name, width, flags) {width, flags},

const ften_operator_info ften_operator_infos[FTEN_OPERATOR_COUNT] = {FTEN_OPERATORS(INFO)};
