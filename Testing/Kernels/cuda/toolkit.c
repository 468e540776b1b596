/* Where the Toolkit's libraries are sought. The stand-in's driver plays the library. */
#include "check.h"

#include "engines/cuda/toolkit.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int failures;

static char root[PATH_MAX];

/* The text lasts until the next call. */
static char *below_root(const char *path)
{
    static char full[2 * PATH_MAX];
    snprintf(full, sizeof full, "%s/%s", root, path);
    return full;
}

static void make_link(const char *path, const char *target)
{
    char *full = below_root(path);
    for (char *slash = full; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        (void)mkdir(full, 0700);
    }
    (void)unlink(full);
    REQUIRE(target ? symlink(target, full) == 0 : fclose(fopen(full, "w")) == 0);
}

static bool is_found(const char *name)
{
    void *library = ften_open_toolkit_library(name);
    if (library)
        dlclose(library);
    return library;
}

int main(int count, char **arguments)
{
    REQUIRE(count == 2 && getcwd(root, sizeof root));
    make_link("kit [1]/lib64/libin-kit.so", arguments[1]);
    make_link("kit [1]/bin/nvcc", NULL);
    make_link("links/bin/nvcc", "../../kit [1]/bin/nvcc");
    make_link("venv/lib/python3.12/site-packages/nvidia/cu13/lib/libin-pip.so", arguments[1]);
    CHECK(!is_found("libin-kit.so") && !is_found("libin-pip.so"));
    setenv("CUDA_HOME", below_root("kit [1]"), 1);
    CHECK(is_found("libin-kit.so"));
    setenv("CUDA_HOME", "kit [1]", 1);
    setenv("PATH", ":links/bin:venv/bin", 1);
    CHECK(!is_found("libin-kit.so") && !is_found("libin-pip.so"));
    setenv("PATH", below_root("links/bin"), 1);
    CHECK(is_found("libin-kit.so"));
    setenv("PATH", below_root("nowhere::"), 1);
    CHECK(!is_found("libin-kit.so"));
    setenv("PATH", below_root("venv/bin"), 1);
    CHECK(is_found("libin-pip.so"));
    return failures != 0;
}
