/* Builds the kernels that other tests have left in a folder with the real NVRTC.
 *
 *     test_cuda_nvrtc [--lean] ARCHITECTURE FOLDER...
 *
 * A lean kernel spills nothing and, if it is a float32 program's, has no float64 instruction. */
#include "check.h"

#include "engines/cuda/compiler.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <nvrtc.h>
#include <string.h>

enum {
    SKIPPED = 77,
    DRIVER_VERSION = 13000
};

int failures;

/* From the library that ften_cubin_compile has loaded. */
static void *nvrtc_symbol(const char *name)
{
    void *library = dlopen("libnvrtc.so.13", RTLD_NOW | RTLD_NOLOAD);
    library = library ? library : dlopen("libnvrtc.so.12", RTLD_NOW | RTLD_NOLOAD);
    REQUIRE(library);
    return dlsym(library, name);
}

#define CALL(name, ...)                                                                            \
    REQUIRE(((__typeof__(name) *)nvrtc_symbol(#name))(__VA_ARGS__) == NVRTC_SUCCESS)

static bool uses_float64(const char *source)
{
    nvrtcProgram program;
    size_t size;
    CALL(nvrtcCreateProgram, &program, source, NULL, 0, NULL, NULL);
    CALL(nvrtcCompileProgram, program, 2, (const char *[]){"-arch=compute_90", "--fmad=false"});
    CALL(nvrtcGetPTXSize, program, &size);
    char *ptx = malloc(size);
    REQUIRE(ptx);
    CALL(nvrtcGetPTX, program, ptx);
    bool found = strstr(ptx, ".f64");
    free(ptx);
    CALL(nvrtcDestroyProgram, &program);
    return found;
}

static bool uses_local_memory(const char *log)
{
    static const char none[] = " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads";
    const char *frame = strstr(log, " bytes stack frame");
    REQUIRE(frame);
    for (; frame; frame = strstr(frame + 1, " bytes stack frame"))
        if (strncmp(frame - 2, none, strlen(none)) != 0)
            return true;
    return false;
}

static void check_file(const char *path, int architecture, bool is_lean)
{
    FILE *file = fopen(path, "r");
    char *source = NULL;
    size_t capacity;
    REQUIRE(file && getdelim(&source, &capacity, 0, file) > 0);
    fclose(file);
    ften_cubin cubin;
    ften_error error;
    ften_status status = ften_cubin_compile(source, architecture, DRIVER_VERSION,
                                            &(ften_progress){0}, &cubin, &error);
    if (status == FTEN_NO_DEVICE) {
        printf("%s\n", error.message);
        free(source);
        exit(SKIPPED);
    }
    /* Reductions and affines are float64 by definition. */
    bool is_float32 = strstr(source, "typedef float real;") && !strstr(source, "ft_fold(");
    const char *fault = status != FTEN_OK                               ? error.message
                        : memcmp(cubin.code, "\177ELF", 4) != 0         ? "not a cubin"
                        : is_lean && uses_local_memory(cubin.log)       ? cubin.log
                        : is_lean && is_float32 && uses_float64(source) ? "float64 in float32"
                                                                        : NULL;
    if (fault) {
        printf("FAIL %s: %s\n", path, fault);
        failures++;
    }
    ften_cubin_release(&cubin);
    free(source);
}

static bool refuse(void *context, double fraction)
{
    (void)context, (void)fraction;
    return false;
}

static void check_failures(int architecture)
{
    ften_cubin cubin;
    ften_error error;
    ften_progress progress = {0};
    CHECK(ften_cubin_compile("int i = nowhere;", architecture, DRIVER_VERSION, &progress, &cubin,
                             &error) == FTEN_DEVICE_FAILED);
    CHECK(strstr(error.message, "nowhere") && !cubin.code && !cubin.log);
    progress.options = &(ften_run_options){.progress = refuse};
    if (nvrtc_symbol("nvrtcSetFlowCallback"))
        CHECK(ften_cubin_compile("__global__ void f() {}", architecture, DRIVER_VERSION, &progress,
                                 &cubin, &error) == FTEN_ABORTED);
}

/* The driver compiles PTX further, and may fuse any operation that names no rounding. */
static void check_a_gpu_of_the_future(void)
{
    ften_cubin ptx;
    REQUIRE(ften_cubin_compile("__global__ void f(float *x) { x[0] = x[1] * x[2] + x[3]; }", 9990,
                               DRIVER_VERSION, &(ften_progress){0}, &ptx, NULL) == FTEN_OK);
    CHECK(strstr(ptx.code, ".target sm_") && !strstr(ptx.code, "fma."));
    CHECK(strstr(ptx.code, "mul.rn.f32") && strstr(ptx.code, "add.rn.f32"));
    ften_cubin_release(&ptx);
}

int main(int count, char **arguments)
{
    bool is_lean = count > 1 && strcmp(arguments[1], "--lean") == 0;
    REQUIRE(count > 2 + is_lean);
    int architecture = (int)strtol(arguments[1 + is_lean], NULL, 10);
    /* A kernel from NVRTC's own cache would come without the assembler's report. */
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    for (int i = 2 + is_lean; i < count; i++) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, "%s/*.cu", arguments[i]);
        glob_t files;
        REQUIRE(glob(pattern, 0, NULL, &files) == 0);
        for (size_t j = 0; j < files.gl_pathc; j++)
            check_file(files.gl_pathv[j], architecture, is_lean);
        printf("%s: %zu kernels for sm_%d\n", arguments[i], files.gl_pathc, architecture);
        globfree(&files);
    }
    check_failures(architecture);
    check_a_gpu_of_the_future();
    return failures != 0;
}
