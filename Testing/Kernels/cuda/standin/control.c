/* Settings, counters, injected failures, devices and contexts. */
#include "internal.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct CUctx_st {
    int retains;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int64_t counters[STANDIN_COUNTERS];
static pid_t initialised_by;
static struct CUctx_st contexts[STANDIN_MAX_DEVICES];
static _Thread_local CUcontext stack[8];
static _Thread_local int depth;

void standin_abort(const char *rule)
{
    fprintf(stderr, "CUDA stand-in: broken rule: %s\n", rule);
    abort();
}

void standin_add(standin_counter counter, int64_t amount)
{
    counters[counter] += amount;
}

int64_t standin_count(standin_counter counter)
{
    return counters[counter];
}

int64_t standin_setting(const char *name, int64_t otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtoll(text, NULL, 10) : otherwise;
}

int standin_architecture(void)
{
    return (int)standin_setting("FTEN_STANDIN_SM", STANDIN_NEWEST_ARCHITECTURE);
}

static bool is_due_to_fail(const char *name)
{
    static char plan[128];
    static long calls;
    const char *wanted = getenv("FTEN_STANDIN_FAIL");
    if (strcmp(plan, wanted ? wanted : "") != 0) {
        snprintf(plan, sizeof plan, "%s", wanted ? wanted : "");
        calls = 0;
    }
    const char *colon = strchr(plan, ':');
    if (!colon || (plan[0] != '*' && (strlen(name) != (size_t)(colon - plan) ||
                                      strncmp(plan, name, strlen(name)) != 0)))
        return false;
    char *end;
    long due = strtol(colon + 1, &end, 10);
    calls++;
    return calls == due || (*end == '+' && calls > due);
}

bool standin_begin_call(const char *name)
{
    STANDIN_REQUIRE(!initialised_by || initialised_by == getpid(),
                    "a forked child must not use its parent's driver");
    pthread_mutex_lock(&lock);
    bool is_failing = is_due_to_fail(name);
    standin_add(STANDIN_CALLS, 1);
    standin_add(STANDIN_INJECTED_FAILURES, is_failing);
    return is_failing;
}

void standin_end_call(const bool *is_failing)
{
    (void)is_failing;
    pthread_mutex_unlock(&lock);
}

int standin_current_device(void)
{
    STANDIN_REQUIRE(depth > 0, "this call needs a current context");
    return (int)(stack[depth - 1] - contexts);
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_NO_DEVICE ? "the stand-in has no device" : "stand-in failure";
    return CUDA_SUCCESS;
}

static int device_count(void)
{
    int64_t count = standin_setting("FTEN_STANDIN_DEVICES", 1);
    return count < STANDIN_MAX_DEVICES ? (int)count : STANDIN_MAX_DEVICES;
}

CUresult cuInit(unsigned int Flags)
{
    STANDIN_CALL_OR(cuInit, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    STANDIN_REQUIRE(Flags == 0, "cuInit takes no flags");
    if (device_count() < 1)
        return CUDA_ERROR_NO_DEVICE;
    initialised_by = getpid();
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    STANDIN_CALL_OR(cuDriverGetVersion, CUDA_ERROR_UNKNOWN);
    *driverVersion = 13000;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    STANDIN_CALL_OR(cuDeviceGetCount, CUDA_ERROR_UNKNOWN);
    STANDIN_REQUIRE(initialised_by, "cuInit comes first");
    *count = device_count();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    STANDIN_CALL_OR(cuDeviceGet, CUDA_ERROR_UNKNOWN);
    STANDIN_REQUIRE(initialised_by, "cuInit comes first");
    *device = ordinal;
    return ordinal >= 0 && ordinal < device_count() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    (void)dev;
    snprintf(name, (size_t)len, "%s", STANDIN_DEVICE_NAME);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    STANDIN_CALL_OR(cuDeviceGetAttribute, CUDA_ERROR_UNKNOWN);
    (void)dev;
    if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *pi = standin_architecture() / 10;
    else if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *pi = standin_architecture() % 10;
    else if (attrib == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
        *pi = (int)standin_setting("FTEN_STANDIN_SM_COUNT", 3);
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    STANDIN_CALL_OR(cuDevicePrimaryCtxRetain, CUDA_ERROR_OUT_OF_MEMORY);
    contexts[dev].retains++;
    *pctx = &contexts[dev];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    STANDIN_CALL_OR(cuCtxPushCurrent, CUDA_ERROR_UNKNOWN);
    STANDIN_REQUIRE(ctx && ctx->retains > 0 && depth < 8, "push a retained context, and pop it");
    stack[depth++] = ctx;
    standin_add(STANDIN_PUSHED_CONTEXTS, 1);
    return CUDA_SUCCESS;
}

/* Like every call that gives something back, it does so even when it reports a failure: no caller
 * could do more about it. */
CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    STANDIN_CALL(cuCtxPopCurrent);
    STANDIN_REQUIRE(depth > 0, "pop only what was pushed");
    *pctx = stack[--depth];
    standin_add(STANDIN_PUSHED_CONTEXTS, -1);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

/* The real NVRTC asks a loaded driver for this, and does without. */
CUresult cuGetExportTable(const void **ppExportTable, const CUuuid *pExportTableId)
{
    (void)pExportTableId;
    *ppExportTable = NULL;
    return CUDA_ERROR_NOT_SUPPORTED;
}
