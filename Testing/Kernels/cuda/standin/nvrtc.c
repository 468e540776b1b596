/* NVRTC, played by the host's C compiler. Built kernels are kept in the build tree. */
#include "internal.h"

#include <inttypes.h>
#include <limits.h>
#include <nvrtc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct _nvrtcProgram {
    char library[PATH_MAX];
    int (*should_cancel)(void *, void *);
    void *payload;
    char source[];
};

static const char kernel_mark[] = "extern \"C\"";

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result == NVRTC_ERROR_COMPILATION ? "stand-in compilation error" : "stand-in failure";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    STANDIN_CALL_OR(nvrtcVersion, NVRTC_ERROR_INVALID_INPUT);
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs)
{
    STANDIN_CALL_OR(nvrtcGetNumSupportedArchs, NVRTC_ERROR_INVALID_INPUT);
    *numArchs = 2;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs)
{
    STANDIN_CALL_OR(nvrtcGetSupportedArchs, NVRTC_ERROR_INVALID_INPUT);
    supportedArchs[0] = 75;
    supportedArchs[1] = STANDIN_NEWEST_ARCHITECTURE;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames)
{
    STANDIN_CALL_OR(nvrtcCreateProgram, NVRTC_ERROR_OUT_OF_MEMORY);
    (void)name, (void)headers, (void)includeNames;
    STANDIN_REQUIRE(!numHeaders && !strstr(src, "#include"), "NVRTC has no headers");
    *prog = calloc(1, sizeof **prog + strlen(src) + 1);
    STANDIN_REQUIRE(*prog, "the host has the memory");
    memcpy((*prog)->source, src, strlen(src) + 1);
    standin_add(STANDIN_PROGRAMS, 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    STANDIN_CALL(nvrtcDestroyProgram);
    free(*prog);
    *prog = NULL;
    standin_add(STANDIN_PROGRAMS, -1);
    return is_failing ? NVRTC_ERROR_INVALID_PROGRAM : NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram prog, int (*callback)(void *, void *), void *payload)
{
    STANDIN_CALL_OR(nvrtcSetFlowCallback, NVRTC_ERROR_INVALID_INPUT);
    prog->should_cancel = callback;
    prog->payload = payload;
    return NVRTC_SUCCESS;
}

/* Copies the source without its kernel marks, and exports each kernel. A kernel is declared as
 * `extern "C" __global__ void __launch_bounds__(256) name(type parameter)`. */
static void write_as_c(FILE *file, const char *source)
{
    const char *rest = source;
    for (const char *mark; (mark = strstr(rest, kernel_mark)); rest = mark + strlen(kernel_mark))
        fwrite(rest, 1, (size_t)(mark - rest), file);
    fputs(rest, file);
    for (const char *mark = source; (mark = strstr(mark + 1, kernel_mark));) {
        char name[64], parameter[128];
        STANDIN_REQUIRE(sscanf(mark + strlen(kernel_mark),
                               " __global__ void __launch_bounds__(256) %63[^(](%127[^),])", name,
                               parameter) == 2 &&
                            strrchr(parameter, ' '),
                        "a kernel has bounds and one parameter");
        *strrchr(parameter, ' ') = 0;
        fprintf(file, "STANDIN_KERNEL(%s, %s)\n", name, parameter);
    }
}

static bool build(const char *source, const char *library)
{
    char text_path[PATH_MAX + 32], built_path[PATH_MAX + 32];
    snprintf(text_path, sizeof text_path, "%s.%d.c", library, (int)gettid());
    snprintf(built_path, sizeof built_path, "%s.%d", library, (int)gettid());
    (void)mkdir(STANDIN_KERNEL_FOLDER, 0700);
    FILE *file = fopen(text_path, "w");
    STANDIN_REQUIRE(file, "the build tree is writable");
    write_as_c(file, source);
    fclose(file);
    /* The traps catch a misaligned vector, or an index that overflows. Both at once build slowly.
     */
    char *const command[] = {STANDIN_COMPILER,
                             "-shared",
                             "-fPIC",
                             "-pipe",
                             "-nostdlib",
                             "-ffp-contract=off",
                             "-fno-builtin",
                             "-fno-stack-protector",
                             "-Werror=implicit-function-declaration",
                             strstr(source, "const ft_run_") ? "-fsanitize=alignment"
                                                             : "-fsanitize=signed-integer-overflow",
                             "-fsanitize-undefined-trap-on-error",
                             "-include",
                             STANDIN_BUILTINS,
                             "-o",
                             built_path,
                             text_path,
                             "-lm",
                             "-lc",
                             NULL};
    pid_t child;
    int status;
    bool is_built = posix_spawn(&child, command[0], NULL, NULL, command, environ) == 0 &&
                    waitpid(child, &status, 0) == child && status == 0 &&
                    rename(built_path, library) == 0;
    if (is_built)
        unlink(text_path);
    return is_built;
}

static void keep_source(const char *source, uint64_t hash)
{
    const char *folder = getenv("FTEN_STANDIN_SOURCES");
    if (!folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".cu", folder, hash);
    FILE *file = fopen(path, "w");
    STANDIN_REQUIRE(file, "FTEN_STANDIN_SOURCES is a writable folder");
    fputs(source, file);
    fclose(file);
}

static bool has_option(int count, const char *const *options, const char *wanted)
{
    while (count-- > 0)
        if (strcmp(options[count], wanted) == 0)
            return true;
    return false;
}

static bool is_compilation_failing(void)
{
    STANDIN_CALL(nvrtcCompileProgram);
    return is_failing;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options)
{
    STANDIN_REQUIRE(has_option(numOptions, options, "--fmad=false") &&
                        (has_option(numOptions, options, "--gpu-architecture=sm_90") ||
                         has_option(numOptions, options, "--gpu-architecture=compute_90")),
                    "compile for the newest known architecture, without contraction");
    if (is_compilation_failing() ||
        (prog->should_cancel && prog->should_cancel(prog->payload, NULL)))
        return NVRTC_ERROR_COMPILATION;
    struct stat builtins;
    STANDIN_REQUIRE(stat(STANDIN_BUILTINS, &builtins) == 0, "the source tree is in place");
    uint64_t hash = (uint64_t)builtins.st_mtime;
    for (const char *c = prog->source; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001B3U;
    snprintf(prog->library, sizeof prog->library, "%s/%016" PRIx64 "-%zu.so", STANDIN_KERNEL_FOLDER,
             hash, strlen(prog->source));
    keep_source(prog->source, hash);
    standin_add(STANDIN_COMPILATIONS, 1);
    return access(prog->library, R_OK) == 0 || build(prog->source, prog->library)
               ? NVRTC_SUCCESS
               : NVRTC_ERROR_COMPILATION;
}

/* The host compiler's messages go to the test's own output. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet)
{
    STANDIN_CALL_OR(nvrtcGetProgramLogSize, NVRTC_ERROR_INVALID_PROGRAM);
    (void)prog;
    *logSizeRet = 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log)
{
    STANDIN_CALL_OR(nvrtcGetProgramLog, NVRTC_ERROR_INVALID_PROGRAM);
    (void)prog;
    *log = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet)
{
    STANDIN_CALL_OR(nvrtcGetCUBINSize, NVRTC_ERROR_INVALID_PROGRAM);
    *cubinSizeRet = strlen(prog->library) + 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin)
{
    STANDIN_CALL_OR(nvrtcGetCUBIN, NVRTC_ERROR_INVALID_PROGRAM);
    memcpy(cubin, prog->library, strlen(prog->library) + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *ptxSizeRet)
{
    STANDIN_CALL_OR(nvrtcGetPTXSize, NVRTC_ERROR_INVALID_PROGRAM);
    *ptxSizeRet = sizeof STANDIN_PTX_MARK + strlen(prog->library);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx)
{
    STANDIN_CALL_OR(nvrtcGetPTX, NVRTC_ERROR_INVALID_PROGRAM);
    sprintf(ptx, STANDIN_PTX_MARK "%s", prog->library);
    return NVRTC_SUCCESS;
}
