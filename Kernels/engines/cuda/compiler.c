#include "engines/cuda/compiler.h"

#include "engines/cuda/driver.h"
#include "engines/cuda/toolkit.h"

#include <nvrtc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define NVRTC_NAME(major) "nvrtc64_" major "0_0.dll"
#define BUILTINS_NAME "nvrtc-builtins64_%d%d.dll"
#else
#define NVRTC_NAME(major) "libnvrtc.so." major
#define BUILTINS_NAME "libnvrtc-builtins.so.%d.%d"
#endif

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion)                                                                                \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetProgramLog)                                                                          \
    X(nvrtcGetNumSupportedArchs)                                                                   \
    X(nvrtcGetSupportedArchs)                                                                      \
    X(nvrtcGetPTXSize)                                                                             \
    X(nvrtcGetPTX)                                                                                 \
    X(nvrtcGetCUBINSize)                                                                           \
    X(nvrtcGetCUBIN)

enum {
    OLDEST_MAJOR = 12,
    NEWEST_MAJOR = 13,
    OLDEST_ARCHITECTURE_OF_NEWEST = 75,
    PATIENCE_SECONDS = 120
};

typedef struct compiler {
    NVRTC_FUNCTIONS(FTEN_FUNCTION_MEMBER)
    /* Null in early releases of NVRTC 12, which cannot be interrupted. */
    nvrtcResult (*set_flow_callback)(nvrtcProgram, int (*)(void *, void *), void *);
    bool is_loaded;
} compiler;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static compiler compilers[NEWEST_MAJOR + 1];

/* NVRTC opens its builtins by bare name, which fails unless their folder is on the search path. */
static void preload_builtins(const compiler *nvrtc)
{
    char path[FTEN_PATH_SIZE];
    int major, minor;
    if (!ften_library_path((void *)nvrtc->nvrtcVersion, path) ||
        nvrtc->nvrtcVersion(&major, &minor) != NVRTC_SUCCESS)
        return;
    int folder = ften_folder_length(path);
    snprintf(path + folder, sizeof path - (size_t)folder, BUILTINS_NAME, major, minor);
    (void)ften_library_open(path);
}

static bool load(compiler *nvrtc, int major)
{
    char name[32];
    snprintf(name, sizeof name, NVRTC_NAME("%d"), major);
    void *library = ften_open_toolkit_library(name);
    if (!library)
        return false;
    bool is_complete = true;
#define LOAD(name)                                                                                 \
    is_complete &= (nvrtc->name = (__typeof__(name) *)ften_library_symbol(library, #name)) != NULL;
    NVRTC_FUNCTIONS(LOAD)
    nvrtc->set_flow_callback =
        (__typeof__(nvrtc->set_flow_callback))ften_library_symbol(library, "nvrtcSetFlowCallback");
    if (is_complete)
        preload_builtins(nvrtc);
    return is_complete;
}

static ften_status find_compiler(int architecture, int driver_version, const compiler **found,
                                 ften_error *error)
{
    if (driver_version / 1000 < OLDEST_MAJOR)
        return ften_fail(error, FTEN_NO_DEVICE,
                         "the NVIDIA driver is for CUDA %d, and CUDA %d or later is needed",
                         driver_version / 1000, OLDEST_MAJOR);
    bool suits_newest =
        driver_version / 1000 >= NEWEST_MAJOR && architecture >= OLDEST_ARCHITECTURE_OF_NEWEST;
    *found = NULL;
    pthread_mutex_lock(&lock);
    for (int major = suits_newest ? NEWEST_MAJOR : OLDEST_MAJOR; major >= OLDEST_MAJOR && !*found;
         major--) {
        compiler *nvrtc = &compilers[major];
        if (!nvrtc->is_loaded)
            nvrtc->is_loaded = load(nvrtc, major);
        if (nvrtc->is_loaded)
            *found = nvrtc;
    }
    pthread_mutex_unlock(&lock);
    if (!*found)
        return ften_fail(error, FTEN_NO_DEVICE,
                         "CUDA's run-time compiler is missing: this GPU and driver need %s; "
                         "install the CUDA Toolkit, or set CUDA_HOME to its folder",
                         suits_newest ? NVRTC_NAME("13") " or " NVRTC_NAME("12")
                                      : NVRTC_NAME("12"));
    return FTEN_OK;
}

typedef struct watch {
    const ften_progress *progress;
    pthread_t caller;
    time_t deadline;
    _Atomic ften_status verdict;
} watch;

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* NVRTC may ask from any thread, and wants a yes to stay a yes. */
static int should_cancel(void *payload, void *reserved)
{
    (void)reserved;
    watch *watching = payload;
    if (!watching->verdict && pthread_equal(watching->caller, pthread_self()) &&
        ften_progress_tell(watching->progress, NULL) != FTEN_OK)
        watching->verdict = FTEN_ABORTED;
    if (!watching->verdict && seconds_now() > watching->deadline)
        watching->verdict = FTEN_TOO_LARGE;
    return watching->verdict != FTEN_OK;
}

static ften_status check(const compiler *nvrtc, nvrtcResult result, ften_error *error)
{
    if (result == NVRTC_SUCCESS)
        return FTEN_OK;
    return ften_fail(error, FTEN_DEVICE_FAILED, "CUDA's run-time compiler failed: %s",
                     nvrtc->nvrtcGetErrorString(result));
}

/* The newest architecture up to `*architecture` that this NVRTC knows, if there is one. */
static ften_status lower_to_known(const compiler *nvrtc, int *architecture, ften_error *error)
{
    int count;
    FTEN_TRY(check(nvrtc, nvrtc->nvrtcGetNumSupportedArchs(&count), error));
    int *known = calloc((size_t)count + 1, sizeof *known);
    if (!known)
        return ften_fail_memory(error);
    ften_status status = check(nvrtc, nvrtc->nvrtcGetSupportedArchs(known), error);
    while (count > 0 && known[count - 1] > *architecture)
        count--;
    if (count > 0)
        *architecture = known[count - 1];
    free(known);
    return status;
}

static ften_status build(const compiler *nvrtc, nvrtcProgram program, int architecture,
                         watch *watching, ften_cubin *cubin, ften_error *error)
{
    int known = architecture;
    FTEN_TRY(lower_to_known(nvrtc, &known, error));
    bool is_ptx = known != architecture;
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", is_ptx ? "compute" : "sm", known);
    /* These make + - * / and sqrt round as they do on the CPU. */
    const char *const options[] = {target,
                                   "--fmad=false",
                                   "--ftz=false",
                                   "--prec-div=true",
                                   "--prec-sqrt=true",
                                   "--ptxas-options=-v",
                                   "--disable-warnings"};
    if (nvrtc->set_flow_callback)
        FTEN_TRY(check(nvrtc, nvrtc->set_flow_callback(program, should_cancel, watching), error));
    nvrtcResult result =
        nvrtc->nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (watching->verdict == FTEN_ABORTED)
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    if (watching->verdict)
        return ften_fail(error, FTEN_TOO_LARGE,
                         "CUDA's run-time compiler was abandoned after %d seconds",
                         PATIENCE_SECONDS);
    size_t size;
    FTEN_TRY(check(nvrtc, nvrtc->nvrtcGetProgramLogSize(program, &size), error));
    if (!(cubin->log = calloc(size + 1, 1)))
        return ften_fail_memory(error);
    FTEN_TRY(check(nvrtc, nvrtc->nvrtcGetProgramLog(program, cubin->log), error));
    if (result != NVRTC_SUCCESS)
        return ften_fail(error, FTEN_DEVICE_FAILED,
                         "CUDA's run-time compiler failed for sm_%d: %s\n%s", architecture,
                         nvrtc->nvrtcGetErrorString(result), cubin->log);
    FTEN_TRY(check(nvrtc,
                   (is_ptx ? nvrtc->nvrtcGetPTXSize : nvrtc->nvrtcGetCUBINSize)(program, &size),
                   error));
    if (!(cubin->code = calloc(size + 1, 1)))
        return ften_fail_memory(error);
    return check(nvrtc, (is_ptx ? nvrtc->nvrtcGetPTX : nvrtc->nvrtcGetCUBIN)(program, cubin->code),
                 error);
}

ften_status ften_cubin_compile(const char *source, int architecture, int driver_version,
                               const ften_progress *progress, ften_cubin *cubin, ften_error *error)
{
    *cubin = (ften_cubin){0};
    const compiler *nvrtc;
    FTEN_TRY(find_compiler(architecture, driver_version, &nvrtc, error));
    nvrtcProgram program;
    FTEN_TRY(check(nvrtc, nvrtc->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL),
                   error));
    watch watching = {progress, pthread_self(), seconds_now() + PATIENCE_SECONDS, FTEN_OK};
    ften_status status = build(nvrtc, program, architecture, &watching, cubin, error);
    (void)nvrtc->nvrtcDestroyProgram(&program);
    if (status != FTEN_OK)
        ften_cubin_release(cubin);
    return status;
}

void ften_cubin_release(ften_cubin *cubin)
{
    free(cubin->code);
    free(cubin->log);
    *cubin = (ften_cubin){0};
}
