/* The CUDA driver, loaded at run time, and the GPUs that it offers. */
#ifndef FTEN_ENGINES_CUDA_DRIVER_H
#define FTEN_ENGINES_CUDA_DRIVER_H

#include "fieldtensor/status.h"

#include "support/platform.h"

#include <cuda.h>

/* cuda.h turns these into the versioned names, such as cuMemAlloc_v2, that the driver exports. */
#define FTEN_DRIVER_FUNCTIONS(X)                                                                   \
    X(cuGetErrorString)                                                                            \
    X(cuInit)                                                                                      \
    X(cuDriverGetVersion)                                                                          \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxPopCurrent)                                                                             \
    X(cuMemGetInfo)                                                                                \
    X(cuMemAlloc)                                                                                  \
    X(cuMemFree)                                                                                   \
    X(cuMemHostAlloc)                                                                              \
    X(cuMemFreeHost)                                                                               \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamWaitEvent)                                                                           \
    X(cuStreamSynchronize)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuModuleGetFunction)                                                                         \
    X(cuLaunchKernel)

#define FTEN_FUNCTION_MEMBER(name) __typeof__(name) *name;
#define FTEN_QUOTE(name) #name

typedef struct ften_driver_functions {
    FTEN_DRIVER_FUNCTIONS(FTEN_FUNCTION_MEMBER)
} ften_driver_functions;

/* Filled, and constant, once ften_gpu_count or ften_gpu_find has succeeded. */
extern ften_driver_functions ften_driver;

/* Calls the driver and yields a status. */
#define FTEN_DRIVE(error, function, ...)                                                           \
    ften_driver_status(ften_driver.function(__VA_ARGS__), #function, error)

ften_status ften_driver_status(CUresult result, const char *function, ften_error *error);

/* Kernels go to this stream. That orders them after what other libraries have queued there, which
 * is what DLPack promises by default. */
#define FTEN_STREAM ((CUstream)NULL)

/* A child must not inherit a lock from a thread that it does not have. */
#define FTEN_LOCK_ACROSS_FORKS(mutex)                                                              \
    static void take_##mutex(void)                                                                 \
    {                                                                                              \
        pthread_mutex_lock(&(mutex));                                                              \
    }                                                                                              \
    static void drop_##mutex(void)                                                                 \
    {                                                                                              \
        pthread_mutex_unlock(&(mutex));                                                            \
    }                                                                                              \
    __attribute__((constructor)) static void watch_for_forks(void)                                 \
    {                                                                                              \
        ften_watch_forks(take_##mutex, drop_##mutex, drop_##mutex);                                \
    }

enum {
    FTEN_MAX_GPUS = 64
};

/* Constant, and lasts as long as the process. */
typedef struct ften_gpu {
    int index;
    int architecture; /* 90 for sm_90 */
    int multiprocessors;
    int driver_version; /* 13000 for CUDA 13.0 */
    int64_t total_bytes;
    CUcontext context; /* the primary one: other libraries share it, so it is never reset */
} ften_gpu;

/* These two start the driver if need be. `*count` is at least 1 on success. */
ften_status ften_gpu_count(int *count, ften_error *error);
ften_status ften_gpu_find(int index, const ften_gpu **gpu, ften_error *error);

/* Whether this process has already paid for starting the driver. */
bool ften_driver_is_started(void);

/* Makes the GPU current on this thread, until the matching leave restores the caller's own. */
ften_status ften_gpu_enter(const ften_gpu *gpu, ften_error *error);
ften_status ften_gpu_find_and_enter(int index, const ften_gpu **gpu, ften_error *error);

/* Waits for all work, since faults surface late. Returns `status` unless that is FTEN_OK. */
ften_status ften_gpu_leave(ften_status status, ften_error *error);

/* These need an entered GPU. */
ften_status ften_gpu_allocate(int64_t bytes, CUdeviceptr *memory, ften_error *error);

/* Free memory, less a margin for the driver and for others. */
ften_status ften_gpu_room(int64_t *bytes, ften_error *error);

/* Needs no entered GPU. A forked child leaves its parent's memory alone. */
void ften_gpu_enter_and_free(const ften_gpu *gpu, CUdeviceptr memory);

static inline void *ften_gpu_pointer(CUdeviceptr memory)
{
    return (void *)(uintptr_t)memory;
}

#endif
