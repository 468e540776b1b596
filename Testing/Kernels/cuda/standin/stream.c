/* Streams: copies, events, modules and launches. Work runs as late as CUDA allows. */
#include "internal.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PARAMETER_BYTES = 4096
};

struct CUstream_st {
    int device;
};

/* A stream's work up to that number. */
struct CUevent_st {
    CUstream stream;
    int64_t after;
};

struct CUmod_st {
    void *library;
    int device;
};

typedef struct work {
    struct work *next;
    int64_t number;
    int device;
    CUstream stream;
    /* A wait for another stream: */
    struct CUevent_st awaited;
    /* Or a copy: */
    void *to;
    const void *from;
    size_t bytes;
    /* Or a launch: */
    const standin_kernel *kernel;
    unsigned shape[6];
    uint64_t parameter[PARAMETER_BYTES / 8];
} work;

static work *queue;
static int64_t last_number;

static void *as_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}

static work *enqueue(CUstream stream)
{
    STANDIN_REQUIRE(!stream || stream->device == standin_current_device(),
                    "a stream has one context");
    work *added = calloc(1, sizeof *added);
    STANDIN_REQUIRE(added, "the host has the memory");
    added->number = ++last_number;
    added->stream = stream;
    added->device = standin_current_device();
    work **link = &queue;
    while (*link)
        link = &(*link)->next;
    standin_add(STANDIN_QUEUED, 1);
    return *link = added;
}

static const void *check_access(const void *address, unsigned long bytes)
{
    STANDIN_REQUIRE(standin_is_device_memory(address, bytes) && (uintptr_t)address % bytes == 0,
                    "a kernel's accesses are aligned, and within device allocations");
    return address;
}

static bool is_known_memory(const void *address, size_t bytes)
{
    return standin_is_device_memory(address, bytes) || standin_is_pinned_memory(address, bytes);
}

static void run(const work *task)
{
    standin_expose_memory(task->device, true);
    if (task->kernel) {
        task->kernel->run(task->parameter, task->shape, check_access);
    } else {
        STANDIN_REQUIRE(is_known_memory(task->to, task->bytes) &&
                            is_known_memory(task->from, task->bytes),
                        "memory outlives the copies that use it");
        memcpy(task->to, task->from, task->bytes);
    }
    standin_expose_memory(task->device, false);
}

static work *dequeue(work **link)
{
    work *taken = *link;
    *link = taken->next;
    standin_add(STANDIN_QUEUED, -1);
    return taken;
}

/* Runs nothing that the event does not depend on, so a missing dependency shows. */
static void run_until(struct CUevent_st event)
{
    for (work **link = &queue; *link && (*link)->number <= event.after;) {
        if ((*link)->stream != event.stream) {
            link = &(*link)->next;
            continue;
        }
        work *task = dequeue(link);
        if (task->kernel || task->to)
            run(task);
        else
            run_until(task->awaited);
        free(task);
        link = &queue;
    }
}

static CUresult wait_for(struct CUevent_st event, bool is_failing)
{
    while (is_failing && queue)
        free(dequeue(&queue));
    run_until(event);
    return is_failing ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    STANDIN_CALL(cuStreamSynchronize);
    return wait_for((struct CUevent_st){hStream, last_number}, is_failing);
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned int Flags)
{
    STANDIN_CALL_OR(cuStreamWaitEvent, CUDA_ERROR_UNKNOWN);
    (void)Flags;
    enqueue(hStream)->awaited = *hEvent;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned int Flags)
{
    STANDIN_CALL_OR(cuStreamCreate, CUDA_ERROR_OUT_OF_MEMORY);
    STANDIN_REQUIRE(Flags == CU_STREAM_NON_BLOCKING, "a stream of its own does not block");
    *phStream = malloc(sizeof **phStream);
    STANDIN_REQUIRE(*phStream, "the host has the memory");
    (*phStream)->device = standin_current_device();
    standin_add(STANDIN_STREAMS, 1);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream)
{
    STANDIN_CALL(cuStreamDestroy);
    free(hStream);
    standin_add(STANDIN_STREAMS, -1);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

static CUresult enqueue_copy(void *to, const void *from, size_t bytes, bool is_valid,
                             CUstream stream)
{
    STANDIN_REQUIRE(is_valid, "a queued copy stays within device and pinned allocations");
    work *copy = enqueue(stream);
    copy->to = to;
    copy->from = from;
    copy->bytes = bytes;
    return CUDA_SUCCESS;
}

static bool would_overlap(CUstream upload)
{
    const work *kernel = NULL, *download = NULL;
    for (const work *each = queue; each; each = each->next) {
        kernel = each->kernel ? each : kernel;
        download = standin_is_pinned_memory(each->to, each->bytes) ? each : download;
    }
    return kernel && download && kernel->stream != upload && download->stream != upload &&
           kernel->stream != download->stream;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                           CUstream hStream)
{
    STANDIN_CALL_OR(cuMemcpyHtoDAsync, CUDA_ERROR_UNKNOWN);
    void *to = as_pointer(dstDevice);
    standin_add(STANDIN_OVERLAPS, would_overlap(hStream));
    return enqueue_copy(to, srcHost, ByteCount,
                        standin_is_device_memory(to, ByteCount) &&
                            standin_is_pinned_memory(srcHost, ByteCount),
                        hStream);
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream)
{
    STANDIN_CALL_OR(cuMemcpyDtoHAsync, CUDA_ERROR_UNKNOWN);
    void *from = as_pointer(srcDevice);
    return enqueue_copy(dstHost, from, ByteCount,
                        standin_is_pinned_memory(dstHost, ByteCount) &&
                            standin_is_device_memory(from, ByteCount),
                        hStream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream)
{
    STANDIN_CALL_OR(cuMemcpyDtoDAsync, CUDA_ERROR_UNKNOWN);
    void *to = as_pointer(dstDevice), *from = as_pointer(srcDevice);
    return enqueue_copy(to, from, ByteCount,
                        standin_is_device_memory(to, ByteCount) &&
                            standin_is_device_memory(from, ByteCount),
                        hStream);
}

CUresult cuEventCreate(CUevent *phEvent, unsigned int Flags)
{
    STANDIN_CALL_OR(cuEventCreate, CUDA_ERROR_OUT_OF_MEMORY);
    (void)Flags;
    standin_current_device();
    *phEvent = calloc(1, sizeof **phEvent);
    STANDIN_REQUIRE(*phEvent, "the host has the memory");
    standin_add(STANDIN_EVENTS, 1);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent hEvent)
{
    STANDIN_CALL(cuEventDestroy);
    free(hEvent);
    standin_add(STANDIN_EVENTS, -1);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    STANDIN_CALL_OR(cuEventRecord, CUDA_ERROR_UNKNOWN);
    *hEvent = (struct CUevent_st){hStream, last_number};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    STANDIN_CALL(cuEventSynchronize);
    return wait_for(*hEvent, is_failing);
}

/* There is no time to give, so nothing measured here can pass for a GPU's figure. Like a
 * driver before 12.8, the stand-in has only the name without a version. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
    (void)hStart, (void)hEnd;
    *pMilliseconds = __builtin_nanf("");
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    STANDIN_CALL_OR(cuModuleLoadData, CUDA_ERROR_INVALID_IMAGE);
    if (strncmp(image, STANDIN_PTX_MARK, strlen(STANDIN_PTX_MARK)) == 0)
        image = (const char *)image + strlen(STANDIN_PTX_MARK);
    else if (standin_architecture() != STANDIN_NEWEST_ARCHITECTURE)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    *module = malloc(sizeof **module);
    STANDIN_REQUIRE(*module, "the host has the memory");
    **module = (struct CUmod_st){dlopen(image, RTLD_NOW | RTLD_LOCAL), standin_current_device()};
    STANDIN_REQUIRE((*module)->library, dlerror());
    standin_add(STANDIN_MODULES, 1);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    STANDIN_CALL(cuModuleUnload);
    STANDIN_REQUIRE(hmod->device == standin_current_device(), "a module has one context");
    dlclose(hmod->library);
    free(hmod);
    standin_add(STANDIN_MODULES, -1);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    STANDIN_CALL_OR(cuModuleGetFunction, CUDA_ERROR_NOT_FOUND);
    STANDIN_REQUIRE(hmod->device == standin_current_device(), "a module has one context");
    char symbol[128];
    snprintf(symbol, sizeof symbol, "standin_%s", name);
    *hfunc = dlsym(hmod->library, symbol);
    return *hfunc ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

/* A kernel here could use host memory unnoticed, where a GPU's would fault. */
static bool is_host_address(uint64_t word)
{
    uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    unsigned char residency;
    return word >> 40 && !standin_is_device_memory(as_pointer(word), 0) &&
           mincore(as_pointer(word - word % page_bytes), 1, &residency) == 0;
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                        unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                        unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra)
{
    STANDIN_CALL_OR(cuLaunchKernel, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    const standin_kernel *kernel = (const standin_kernel *)f;
    unsigned threads = blockDimX * blockDimY * blockDimZ;
    STANDIN_REQUIRE(gridDimX - 1 < INT32_MAX && gridDimY - 1 < 65535 && gridDimZ - 1 < 65535 &&
                        threads - 1 < 256 && blockDimZ <= 64,
                    "a launch keeps to the device's limits and the kernel's bounds");
    STANDIN_REQUIRE(kernel->parameter_bytes <= PARAMETER_BYTES && !sharedMemBytes && !extra,
                    "parameters fit in 4,096 bytes");
    work *launch = enqueue(hStream);
    launch->kernel = kernel;
    memcpy(launch->shape,
           (unsigned[]){gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ},
           sizeof launch->shape);
    memcpy(launch->parameter, kernelParams[0], kernel->parameter_bytes);
    for (size_t i = 0; i < kernel->parameter_bytes / 8; i++)
        STANDIN_REQUIRE(!is_host_address(launch->parameter[i]), "a kernel gets no host address");
    standin_add(STANDIN_LAUNCHES, 1);
    return CUDA_SUCCESS;
}
