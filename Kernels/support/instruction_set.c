#include "support/instruction_set.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

static int supported_count(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
                   ? 3
                   : 2;
#endif
    return 1;
}

#define NAME(suffix, name, ...) name,
static const char *const names[] = {FTEN_INSTRUCTION_SETS(NAME)};
static int chosen;

static void choose(void)
{
    const char *wanted = getenv("FIELDTENSOR_INSTRUCTION_SET");
    while (chosen + 1 < supported_count() && !(wanted && strcasecmp(wanted, names[chosen]) == 0))
        chosen++;
}

int ften_instruction_set(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

const char *ften_instruction_set_name(void)
{
    return names[ften_instruction_set()];
}
