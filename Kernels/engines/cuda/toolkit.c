#include "engines/cuda/toolkit.h"

#include "support/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where libraries lie: in a Toolkit, in a Python environment, and in its folder of packages. */
#ifdef _WIN32
#define NVCC "nvcc.exe"
static const char *const in_toolkit[] = {"bin/x64", "bin", NULL};
static const char *const in_python[] = {"Lib/site-packages/nvidia/*/bin/x86_64",
                                        "Lib/site-packages/nvidia/*/bin", "bin/x64", "bin", NULL};
static const char *const in_packages[] = {"nvidia/*/bin/x86_64", "nvidia/*/bin", NULL};
static const int levels_below_packages = 2; /* fieldtensor/NAME */
#else
#define NVCC "nvcc"
static const char *const in_toolkit[] = {"lib64", "lib", NULL};
static const char *const in_python[] = {"lib/python3*/*-packages/nvidia/*/lib", NULL};
static const char *const in_packages[] = {"nvidia/*/lib", NULL};
static const int levels_below_packages = 3; /* fieldtensor/libraries/NAME */
#endif

typedef struct search {
    const char *folder;
    const char *patterns; /* one for each level that remains, between slashes */
    const char *name;
    void *library;
} search;

static void descend(search *self);

static bool enter(void *context, const char *entry)
{
    search *self = context;
    char path[FTEN_PATH_SIZE];
    search below = {path, self->patterns, self->name, NULL};
    if (snprintf(path, sizeof path, "%s/%s", self->folder, entry) < FTEN_PATH_SIZE)
        descend(&below);
    self->library = below.library;
    return !self->library;
}

static void descend(search *self)
{
    char text[FTEN_PATH_SIZE];
    if (!*self->patterns) {
        if (snprintf(text, sizeof text, "%s/%s", self->folder, self->name) < FTEN_PATH_SIZE)
            self->library = ften_library_open(text);
        return;
    }
    int length = (int)strcspn(self->patterns, "/");
    (void)snprintf(text, sizeof text, "%.*s", length, self->patterns);
    self->patterns += length + (self->patterns[length] == '/');
    ften_folder_visit(self->folder, text, enter, self);
}

/* A relative prefix would make the working folder decide which code runs. */
static void *open_under(const char *prefix, const char *const *places, const char *name)
{
    search self = {.folder = prefix, .name = name};
    for (; prefix && ften_path_is_absolute(prefix) && *places && !self.library; places++) {
        self.patterns = *places;
        descend(&self);
    }
    return self.library;
}

/* Cuts that many names off the path's end. */
static const char *ascend(char *path, int levels)
{
    for (int length; path && levels > 0 && (length = ften_folder_length(path)); levels--)
        path[length - 1] = 0;
    return path;
}

/* Takes the folder that lies some levels above a real file as the prefix. */
static void *open_above(const char *file, int levels, const char *const *places, const char *name)
{
    char *resolved = ften_path_resolve(file);
    void *library = open_under(ascend(resolved, levels), places, name);
    free(resolved);
    return library;
}

/* Takes the folder above each one on the PATH as a prefix: that of the real nvcc, or as it is. */
static void *open_along_path(const char *name, bool is_for_nvcc)
{
    void *library = NULL;
    char *folders = ften_environment_copy("PATH");
    for (const char *rest = folders; rest && *rest && !library;) {
        int length = (int)strcspn(rest, FTEN_PATH_LIST_SEPARATOR);
        char nvcc[FTEN_PATH_SIZE];
        (void)snprintf(nvcc, sizeof nvcc, "%.*s/" NVCC, length, rest);
        if (ften_path_is_absolute(rest))
            library = is_for_nvcc ? open_above(nvcc, 2, in_toolkit, name)
                                  : open_under(ascend(nvcc, 2), in_python, name);
        rest += length + (rest[length] != 0);
    }
    free(folders);
    return library;
}

static void *open_beside_this_package(const char *name)
{
    char path[FTEN_PATH_SIZE];
    return ften_library_path((void *)ften_open_toolkit_library, path)
               ? open_above(path, levels_below_packages, in_packages, name)
               : NULL;
}

void *ften_open_toolkit_library(const char *name)
{
    static const char *const variables[] = {"CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME"};
    void *library = ften_library_open(name);
    for (size_t i = 0; i < sizeof variables / sizeof *variables && !library; i++) {
        char *prefix = ften_environment_copy(variables[i]);
        library = open_under(prefix, in_toolkit, name);
        free(prefix);
    }
    library = library ? library : open_along_path(name, true);
    library = library ? library : open_under("/usr/local/cuda", in_toolkit, name);
    library = library ? library : open_beside_this_package(name);
    return library ? library : open_along_path(name, false);
}
