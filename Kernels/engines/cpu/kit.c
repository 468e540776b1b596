#include "engines/cpu/kit.h"

#include "support/instruction_set.h"

#define DECLARE_KIT(kit)                                                                           \
    extern const ften_arithmetic ften_##kit##_arithmetic;                                          \
    extern const ften_row_routines ften_##kit##_rows;                                              \
    extern ften_gather ften_##kit##_gather;                                                        \
    extern ften_row_tally ften_##kit##_tally;                                                      \
    extern ften_row_description ften_##kit##_describe;
#define DECLARE_KITS(set, name, vector_bytes, ...)                                                 \
    DECLARE_KIT(set##_4)                                                                           \
    DECLARE_KIT(set##_8) static const char *const set##_flags[] = {__VA_ARGS__ NULL};

FTEN_INSTRUCTION_SETS(DECLARE_KITS)

#define KIT(kit, ...)                                                                              \
    {                                                                                              \
        __VA_ARGS__, &ften_##kit##_arithmetic, &ften_##kit##_rows, ften_##kit##_gather,            \
            ften_##kit##_tally, ften_##kit##_describe                                              \
    }
#define KITS(set, name, vector_bytes, ...)                                                         \
    {KIT(set##_4, set##_flags, vector_bytes, 4), KIT(set##_8, set##_flags, vector_bytes, 8)},

const ften_kit *ften_kit_for(ften_dtype real)
{
    static const ften_kit kits[][2] = {FTEN_INSTRUCTION_SETS(KITS)};
    return &kits[ften_instruction_set()][real == FTEN_FLOAT64];
}

double ften_cpu_evaluate(ften_operation operation, const double operands[3])
{
    enum {
        GRAIN = FTEN_ROW_GRAIN / sizeof(double)
    };
    double rows[4][GRAIN];
    ften_operand repeated[FTEN_MOST_OPERANDS] = {[3] = {rows, 0}};
    for (int i = 0; i < 3; i++) {
        for (int lane = 0; lane < GRAIN; lane++)
            rows[i][lane] = operands[i];
        repeated[i] = (ften_operand){rows[i], 0};
    }
    ften_kit_for(FTEN_FLOAT64)->arithmetic->loops[operation](rows[3], repeated, FTEN_ROW_GRAIN);
    return rows[3][0];
}
