#include "engines/cuda/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Opens `prefix/folders/name`, where only `folders` is a pattern. A relative prefix would make the
 * working folder decide which code runs. */
static void *open_under(const char *prefix, const char *folders, const char *name)
{
    if (!prefix || prefix[0] != '/' || strlen(prefix) >= PATH_MAX)
        return NULL;
    char pattern[2 * PATH_MAX + 128], *end = pattern;
    for (; *prefix; *end++ = *prefix++)
        if (strchr("*?[\\", *prefix))
            *end++ = '\\';
    snprintf(end, sizeof pattern - (size_t)(end - pattern), "/%s/%s", folders, name);
    glob_t found = {0};
    void *library = NULL;
    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc && !library; i++)
            library = dlopen(found.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
    return library;
}

static void *open_in_toolkit(const char *prefix, const char *name)
{
    void *library = open_under(prefix, "lib64", name);
    return library ? library : open_under(prefix, "lib", name);
}

static void *open_in_python(const char *prefix, const char *name)
{
    return open_under(prefix, "lib/python3*/*-packages/nvidia/*/lib", name);
}

/* Cuts that many names off the path's end. */
static const char *ascend(char *path, int levels)
{
    for (char *slash; levels > 0 && (slash = strrchr(path, '/')); levels--)
        *slash = 0;
    return path;
}

/* Takes the folder above each one on the PATH as a prefix: that of the real nvcc, or as it is. */
static void *open_along_path(const char *name, bool is_for_nvcc)
{
    void *library = NULL;
    for (const char *rest = getenv("PATH"); rest && *rest && !library; rest += strspn(rest, ":")) {
        int length = (int)strcspn(rest, ":");
        char nvcc[PATH_MAX], resolved[PATH_MAX];
        snprintf(nvcc, sizeof nvcc, "%.*s/nvcc", length, rest);
        if (!is_for_nvcc)
            library = open_in_python(ascend(nvcc, 2), name);
        else if (rest[0] == '/' && realpath(nvcc, resolved))
            library = open_in_toolkit(ascend(resolved, 2), name);
        rest += length;
    }
    return library;
}

/* An installed wheel has this library in fieldtensor/libraries, beside pip's `nvidia` folder. */
static void *open_beside_this_library(const char *name)
{
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr((void *)ften_open_toolkit_library, &self) || !realpath(self.dli_fname, path))
        return NULL;
    return open_under(ascend(path, 3), "nvidia/*/lib", name);
}

void *ften_open_toolkit_library(const char *name)
{
    static const char *const variables[] = {"CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME"};
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < sizeof variables / sizeof *variables && !library; i++)
        library = open_in_toolkit(getenv(variables[i]), name);
    library = library ? library : open_along_path(name, true);
    library = library ? library : open_in_toolkit("/usr/local/cuda", name);
    library = library ? library : open_beside_this_library(name);
    return library ? library : open_along_path(name, false);
}
