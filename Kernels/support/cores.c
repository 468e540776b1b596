#include "support/cores.h"

#include "support/platform.h"

#ifdef __linux__

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct library_search {
    int to_skip;
    char path[PATH_MAX];
} library_search;

/* Wheels rename their copies, as in libgomp-a34b3233.so.1. */
static int match_openmp(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    library_search *search = context;
    const char *path = library->dlpi_name;
    if (!(strstr(path, "libgomp") || strstr(path, "libomp") || strstr(path, "libiomp")) ||
        search->to_skip-- > 0)
        return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", path);
    return 1;
}

static void add_places(void *openmp, cpu_set_t *mask)
{
    int (*place_count)(void) = (int (*)(void))dlsym(openmp, "omp_get_num_places");
    int (*size_of)(int) = (int (*)(int))dlsym(openmp, "omp_get_place_num_procs");
    void (*list)(int, int *) = (void (*)(int, int *))dlsym(openmp, "omp_get_place_proc_ids");
    for (int place = 0; place_count && size_of && list && place < place_count(); place++) {
        int members[CPU_SETSIZE];
        int size = size_of(place);
        if (size > CPU_SETSIZE)
            continue;
        list(place, members);
        for (int i = 0; i < size; i++)
            CPU_SET(members[i], mask);
    }
}

/* An OpenMP runtime that is told to bind threads pins the main one as soon as it is loaded. Only
 * its list of places still says what the process was given. */
static void add_openmp_places(cpu_set_t *mask)
{
    if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY"))
        return;
    for (int found = 0;; found++) {
        library_search search = {.to_skip = found};
        if (!dl_iterate_phdr(match_openmp, &search))
            return;
        void *openmp = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        if (openmp) {
            add_places(openmp, mask);
            dlclose(openmp);
        }
    }
}

void ften_cores_find(ften_cores *cores)
{
    cores->online = cores->allowed = ften_online_cores();
    if (sched_getaffinity(getpid(), sizeof cores->mask, &cores->mask) != 0) {
        CPU_ZERO(&cores->mask);
        return;
    }
    if (CPU_COUNT(&cores->mask) < cores->online)
        add_openmp_places(&cores->mask);
    cores->allowed = CPU_COUNT(&cores->mask);
}

void ften_cores_grant(const ften_cores *cores, pthread_t thread)
{
    (void)pthread_setaffinity_np(thread, sizeof cores->mask, &cores->mask);
}

#else

void ften_cores_find(ften_cores *cores)
{
    cores->online = cores->allowed = ften_online_cores();
}

void ften_cores_grant(const ften_cores *cores, pthread_t thread)
{
    (void)cores;
    (void)thread;
}

#endif
