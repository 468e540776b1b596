#include "engines/cpu/kit.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DECLARE_KIT(kit)                                                                           \
    extern const ften_arithmetic ften_##kit##_arithmetic;                                          \
    extern const ften_transfers ften_##kit##_transfers;                                            \
    extern ften_row_tally ften_##kit##_tally

#define KIT(kit, name, flags, vector_bytes, real_bytes)                                            \
    {                                                                                              \
        name, flags, vector_bytes, real_bytes, &ften_##kit##_arithmetic, &ften_##kit##_transfers,  \
            ften_##kit##_tally                                                                     \
    }

#define KITS(set, name, vector_bytes)                                                              \
    {                                                                                              \
        KIT(set##_4, name, set##_flags, vector_bytes, 4),                                          \
            KIT(set##_8, name, set##_flags, vector_bytes, 8)                                       \
    }

DECLARE_KIT(base_4);
DECLARE_KIT(base_8);
static const char *const base_flags[] = {NULL};

#ifdef __x86_64__

DECLARE_KIT(avx2_4);
DECLARE_KIT(avx2_8);
DECLARE_KIT(avx512_4);
DECLARE_KIT(avx512_8);
static const char *const avx2_flags[] = {"-mavx2", "-mfma", NULL};
static const char *const avx512_flags[] = {"-mavx512f", "-mavx512dq", "-mfma", NULL};

static const ften_kit kits[][2] = {KITS(base, "SSE2", 16), KITS(avx2, "AVX2", 32),
                                   KITS(avx512, "AVX-512", 64)};

static int supported_kit_count(void)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 1;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? 3 : 2;
}

#else

static const ften_kit kits[][2] = {KITS(base, "portable", 16)};

static int supported_kit_count(void)
{
    return 1;
}

#endif

static const ften_kit *chosen;

static void choose(void)
{
    const char *wanted = getenv("FIELDTENSOR_INSTRUCTION_SET");
    for (int i = 0; i < supported_kit_count(); i++) {
        chosen = kits[i];
        if (wanted && strcasecmp(wanted, chosen->instruction_set) == 0)
            break;
    }
}

const ften_kit *ften_kit_for(ften_dtype real)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return &chosen[real == FTEN_FLOAT64];
}

double ften_cpu_evaluate(ften_operation operation, const double operands[3])
{
    enum {
        GRAIN = FTEN_ROW_GRAIN / sizeof(double)
    };
    double rows[4][GRAIN];
    ften_operand repeated[3];
    for (int i = 0; i < 3; i++) {
        for (int lane = 0; lane < GRAIN; lane++)
            rows[i][lane] = operands[i];
        repeated[i] = (ften_operand){rows[i], 0};
    }
    ften_kit_for(FTEN_FLOAT64)->arithmetic->loops[operation](rows[3], repeated, FTEN_ROW_GRAIN);
    return rows[3][0];
}
