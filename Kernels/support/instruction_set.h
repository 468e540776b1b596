/* Which build of the vector routines runs. Kernels/cmake/InstructionSets.cmake lists the same. */
#ifndef FTEN_SUPPORT_INSTRUCTION_SET_H
#define FTEN_SUPPORT_INSTRUCTION_SET_H

/* X(suffix, name, vector bytes, compiler flags...), from the oldest on. */
#ifdef __x86_64__
#define FTEN_INSTRUCTION_SETS(X)                                                                   \
    X(base, "SSE2", 16, )                                                                          \
    X(avx2, "AVX2", 32, "-mavx2", "-mfma", )                                                       \
    X(avx512, "AVX-512", 64, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl", "-mfma", )
#else
#define FTEN_INSTRUCTION_SETS(X) X(base, "portable", 16, )
#endif

/* A row of that list: the last that the processor has, or the one of those that
 * FIELDTENSOR_INSTRUCTION_SET names when the library is first used. */
int ften_instruction_set(void);
const char *ften_instruction_set_name(void);

#endif
