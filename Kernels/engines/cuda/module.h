/* Compiled kernels, kept in memory by their whole source. Safe from any thread; every call needs
 * the module's GPU entered. */
#ifndef FTEN_ENGINES_CUDA_MODULE_H
#define FTEN_ENGINES_CUDA_MODULE_H

#include "engines/cuda/driver.h"
#include "engines/cuda/progress.h"
#include "fieldtensor/launch.h"

typedef struct ften_module ften_module;

enum {
    FTEN_KEPT_MODULES = 128
};

ften_status ften_module_acquire(const ften_gpu *gpu, const char *source,
                                const ften_progress *progress, ften_module **module,
                                ften_error *error);

/* Its launches must have finished. Null is ignored. */
void ften_module_release(ften_module *module);

/* Queues the kernel of that name. Each kernel has one parameter, which this copies. */
ften_status ften_module_launch(const ften_module *module, const char *name,
                               const ften_launch *launch, void *parameter, ften_error *error);

#endif
