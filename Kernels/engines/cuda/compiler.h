/* NVRTC, loaded at run time. It needs no GPU. */
#ifndef FTEN_ENGINES_CUDA_COMPILER_H
#define FTEN_ENGINES_CUDA_COMPILER_H

#include "engines/cuda/progress.h"

typedef struct ften_cubin {
    char *code; /* or PTX, for the driver to finish */
    char *log;  /* with the assembler's count of registers and spills */
} ften_cubin;

/* Compiles for exactly sm_<architecture>, with an NVRTC that a driver of that version accepts. A
 * GPU that this NVRTC does not know gets PTX for the newest one before it. */
ften_status ften_cubin_compile(const char *source, int architecture, int driver_version,
                               const ften_progress *progress, ften_cubin *cubin, ften_error *error);

void ften_cubin_release(ften_cubin *cubin);

#endif
