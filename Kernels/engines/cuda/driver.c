#include "engines/cuda/driver.h"

#include "mesh/box.h"
#include "support/error.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#ifdef _WIN32
#define DRIVER_NAME "nvcuda.dll"
#else
#define DRIVER_NAME "libcuda.so.1" /* the name without a version may be a stub */
#endif

ften_driver_functions ften_driver;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pid_t started_by;
static int gpu_count;
static ften_gpu gpus[FTEN_MAX_GPUS];

FTEN_LOCK_ACROSS_FORKS(lock)

static const char *explain(CUresult result)
{
    const char *text = NULL;
    return ften_driver.cuGetErrorString(result, &text) == CUDA_SUCCESS && text ? text
                                                                               : "unknown error";
}

ften_status ften_driver_status(CUresult result, const char *function, ften_error *error)
{
    if (result == CUDA_SUCCESS)
        return FTEN_OK;
    return ften_fail(error,
                     result == CUDA_ERROR_OUT_OF_MEMORY ? FTEN_NO_MEMORY : FTEN_DEVICE_FAILED,
                     "CUDA failed in %s: %s (error %d)", function, explain(result), (int)result);
}

static ften_status load_driver(ften_error *error)
{
    /* Never closed: the driver does not survive that. */
    static void *library;
    if (!library)
        library = ften_library_open(DRIVER_NAME);
    if (!library)
        return ften_fail(error, FTEN_NO_DEVICE,
                         "no CUDA device: the NVIDIA driver cannot be loaded (%s)",
                         ften_library_failure());
    const char *missing = NULL;
#define LOAD(name)                                                                                 \
    if (!(ften_driver.name = (__typeof__(name) *)ften_library_symbol(library, FTEN_QUOTE(name))))  \
        missing = #name;
    FTEN_DRIVER_FUNCTIONS(LOAD)
    if (missing)
        return ften_fail(error, FTEN_NO_DEVICE, "no CUDA device: the NVIDIA driver lacks %s",
                         missing);
    return FTEN_OK;
}

static ften_status refuse_forked_child(ften_error *error)
{
    if (started_by && started_by != getpid())
        return ften_fail(error, FTEN_NO_DEVICE,
                         "no CUDA device: this process was forked from one that uses CUDA, which "
                         "the driver does not allow; spawn it instead");
    return FTEN_OK;
}

static ften_status start_driver(ften_error *error)
{
    if (started_by)
        return refuse_forked_child(error);
    FTEN_TRY(load_driver(error));
    CUresult result = ften_driver.cuInit(0);
    if (result != CUDA_SUCCESS)
        return ften_fail(error, FTEN_NO_DEVICE, "no CUDA device: %s (error %d in cuInit)",
                         explain(result), (int)result);
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceGetCount, &gpu_count));
    if (gpu_count < 1)
        return ften_fail(error, FTEN_NO_DEVICE, "no CUDA device: the driver lists none");
    gpu_count = (int)ften_min(gpu_count, FTEN_MAX_GPUS);
    started_by = getpid();
    return FTEN_OK;
}

static ften_status open_gpu(int index, ften_error *error)
{
    ften_gpu gpu = {.index = index};
    CUdevice device;
    int major, minor;
    size_t total_bytes;
    FTEN_TRY(FTEN_DRIVE(error, cuDriverGetVersion, &gpu.driver_version));
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceGet, &device, index));
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceGetAttribute, &major,
                        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceGetAttribute, &minor,
                        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceGetAttribute, &gpu.multiprocessors,
                        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
    FTEN_TRY(FTEN_DRIVE(error, cuDeviceTotalMem, &total_bytes, device));
    FTEN_TRY(FTEN_DRIVE(error, cuDevicePrimaryCtxRetain, &gpu.context, device));
    gpu.architecture = 10 * major + minor;
    gpu.total_bytes = (int64_t)total_bytes;
    gpus[index] = gpu;
    return FTEN_OK;
}

ften_status ften_gpu_count(int *count, ften_error *error)
{
    take_lock();
    ften_status status = start_driver(error);
    *count = gpu_count;
    drop_lock();
    return status;
}

ften_status ften_gpu_find(int index, const ften_gpu **gpu, ften_error *error)
{
    int count;
    FTEN_TRY(ften_gpu_count(&count, error));
    if (index < 0 || index >= count)
        return ften_fail(error, FTEN_NO_DEVICE, "no CUDA device %d: the last one is cuda:%d", index,
                         count - 1);
    take_lock();
    ften_status status = gpus[index].context ? FTEN_OK : open_gpu(index, error);
    drop_lock();
    *gpu = &gpus[index];
    return status;
}

bool ften_driver_is_started(void)
{
    return started_by != 0;
}

ften_status ften_gpu_enter(const ften_gpu *gpu, ften_error *error)
{
    FTEN_TRY(refuse_forked_child(error));
    return FTEN_DRIVE(error, cuCtxPushCurrent, gpu->context);
}

ften_status ften_gpu_find_and_enter(int index, const ften_gpu **gpu, ften_error *error)
{
    FTEN_TRY(ften_gpu_find(index, gpu, error));
    return ften_gpu_enter(*gpu, error);
}

ften_status ften_gpu_leave(ften_status status, ften_error *error)
{
    ften_status waited = FTEN_DRIVE(status ? NULL : error, cuStreamSynchronize, FTEN_STREAM);
    status = status ? status : waited;
    CUcontext ours;
    ften_status left = FTEN_DRIVE(status ? NULL : error, cuCtxPopCurrent, &ours);
    return status ? status : left;
}

ften_status ften_gpu_allocate(int64_t bytes, CUdeviceptr *memory, ften_error *error)
{
    CUresult result = ften_driver.cuMemAlloc(memory, (size_t)bytes);
    if (result != CUDA_SUCCESS)
        *memory = 0;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return ften_fail(error, FTEN_NO_MEMORY, "out of GPU memory: %" PRId64 " bytes are needed",
                         bytes);
    return ften_driver_status(result, "cuMemAlloc", error);
}

ften_status ften_gpu_room(int64_t *bytes, ften_error *error)
{
    size_t free_bytes, total_bytes;
    FTEN_TRY(FTEN_DRIVE(error, cuMemGetInfo, &free_bytes, &total_bytes));
    *bytes = (int64_t)(free_bytes - free_bytes / 8);
    return FTEN_OK;
}

void ften_gpu_enter_and_free(const ften_gpu *gpu, CUdeviceptr memory)
{
    if (!memory || refuse_forked_child(NULL) != FTEN_OK)
        return;
    /* With unified addressing the driver finds the memory's context by itself if it must. */
    bool entered = ften_gpu_enter(gpu, NULL) == FTEN_OK;
    /* These fail only in a context that is lost, and then the memory has gone with it. */
    (void)ften_driver.cuStreamSynchronize(FTEN_STREAM);
    (void)ften_driver.cuMemFree(memory);
    if (entered)
        (void)ften_gpu_leave(FTEN_OK, NULL);
}
