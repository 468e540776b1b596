#include "support/platform.h"

#include <dlfcn.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

void ften_host_name(char name[FTEN_HOST_NAME_SIZE])
{
    memset(name, 0, FTEN_HOST_NAME_SIZE);
    (void)gethostname(name, FTEN_HOST_NAME_SIZE - 1);
}

int ften_online_cores(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}

int64_t ften_physical_bytes(void)
{
    return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

char *ften_environment_copy(const char *variable)
{
    const char *value = getenv(variable);
    return value ? strdup(value) : NULL;
}

bool ften_parse_decimal(const char *digits, double *number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    *number = strtod_l(digits, NULL, plain);
    freelocale(plain);
    return true;
}

bool ften_thread_create(pthread_t *thread, size_t stack_bytes, void *(*routine)(void *))
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    /* A blocked fault would end the process without its crash report. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    bool started = pthread_create(thread, &attributes, routine, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void ften_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

void *ften_aligned_allocate(size_t alignment, size_t bytes)
{
    void *data;
    return posix_memalign(&data, alignment, bytes) == 0 ? data : NULL;
}

void ften_aligned_free(void *data)
{
    free(data);
}

void ften_advise_huge_pages(void *data, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    (void)madvise(data, bytes, MADV_HUGEPAGE);
#else
    (void)data, (void)bytes;
#endif
}

/* The headers of glibc 2.17, which wheels are built with, are older than this advice. A kernel
 * that is older too refuses it. */
#if defined __linux__ && !defined MADV_FREE
#define MADV_FREE 8
#endif

bool ften_offer_pages(void *data, size_t bytes)
{
    return madvise(data, bytes, MADV_FREE) == 0;
}

void *ften_library_open(const char *path)
{
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

const char *ften_library_failure(void)
{
    const char *words = dlerror();
    return words ? words : "unknown error";
}

void *ften_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void ften_library_close(void *library)
{
    (void)dlclose(library);
}

bool ften_library_path(const void *address, char path[FTEN_PATH_SIZE])
{
    Dl_info library;
    return dladdr(address, &library) &&
           snprintf(path, FTEN_PATH_SIZE, "%s", library.dli_fname) < FTEN_PATH_SIZE;
}

#ifdef __APPLE__
/* In place of -z nodelete, which its linker lacks. */
__attribute__((constructor)) static void stay_loaded(void)
{
    char path[FTEN_PATH_SIZE];
    if (ften_library_path((void *)stay_loaded, path))
        (void)dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}
#endif
