#include "engines/cuda/module.h"

#include "engines/cuda/buffers.h"
#include "engines/cuda/compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct ften_module {
    ften_module *next;
    CUmodule handle;
    int users;
    size_t length;
    char source[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ften_module *modules[FTEN_MAX_GPUS]; /* the most recently used first */

static ften_module *take_out(ften_module **link, const char *source, size_t length)
{
    for (; *link; link = &(*link)->next) {
        ften_module *module = *link;
        if (module->length == length && memcmp(module->source, source, length) == 0) {
            *link = module->next;
            return module;
        }
    }
    return NULL;
}

static void put_first(ften_module **list, ften_module *module)
{
    module->users++;
    module->next = *list;
    *list = module;
}

static void unload_oldest(ften_module **link)
{
    for (int kept = 0; *link;) {
        ften_module *module = *link;
        if (kept >= FTEN_KEPT_MODULES && !module->users) {
            *link = module->next;
            (void)ften_driver.cuModuleUnload(module->handle);
            free(module);
        } else {
            kept++;
            link = &module->next;
        }
    }
}

static ften_status load(const ften_gpu *gpu, const ften_progress *progress, ften_module *module,
                        ften_error *error)
{
    ften_cubin cubin;
    FTEN_TRY(ften_cubin_compile(module->source, gpu->architecture, gpu->driver_version, progress,
                                &cubin, error));
    ften_status status;
    do {
        status = FTEN_DRIVE(error, cuModuleLoadData, &module->handle, cubin.code);
    } while (status == FTEN_NO_MEMORY && ften_buffers_evict(gpu));
    ften_cubin_release(&cubin);
    return status;
}

ften_status ften_module_acquire(const ften_gpu *gpu, const char *source,
                                const ften_progress *progress, ften_module **module,
                                ften_error *error)
{
    ften_module **list = &modules[gpu->index];
    size_t length = strlen(source);
    pthread_mutex_lock(&lock);
    *module = take_out(list, source, length);
    if (*module)
        put_first(list, *module);
    pthread_mutex_unlock(&lock);
    if (*module)
        return FTEN_OK;

    /* Nobody waits for another's compiler. If two build the same text, the spare copy ages out. */
    ften_module *fresh = calloc(1, sizeof *fresh + length + 1);
    if (!fresh)
        return ften_fail_memory(error);
    fresh->length = length;
    memcpy(fresh->source, source, length + 1);
    ften_status status = load(gpu, progress, fresh, error);
    if (status != FTEN_OK) {
        free(fresh);
        return status;
    }
    pthread_mutex_lock(&lock);
    put_first(list, fresh);
    unload_oldest(list);
    pthread_mutex_unlock(&lock);
    *module = fresh;
    return FTEN_OK;
}

void ften_module_release(ften_module *module)
{
    if (!module)
        return;
    pthread_mutex_lock(&lock);
    module->users--;
    pthread_mutex_unlock(&lock);
}

ften_status ften_module_launch(const ften_module *module, const char *name,
                               const ften_launch *launch, void *parameter, ften_error *error)
{
    CUfunction function;
    FTEN_TRY(FTEN_DRIVE(error, cuModuleGetFunction, &function, module->handle, name));
    return FTEN_DRIVE(error, cuLaunchKernel, function, launch->blocks[0], launch->blocks[1],
                      launch->blocks[2], launch->threads[0], launch->threads[1], launch->threads[2],
                      0, FTEN_STREAM, &parameter, NULL);
}
