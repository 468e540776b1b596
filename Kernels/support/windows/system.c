#include "support/windows/wide.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ften_host_name(char name[FTEN_HOST_NAME_SIZE])
{
    wchar_t wide[FTEN_HOST_NAME_SIZE];
    DWORD size = FTEN_HOST_NAME_SIZE;
    memset(name, 0, FTEN_HOST_NAME_SIZE);
    if (GetComputerNameExW(ComputerNamePhysicalDnsHostname, wide, &size))
        (void)ften_narrow(wide, name, FTEN_HOST_NAME_SIZE - 1);
}

int ften_online_cores(void)
{
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? (int)count : 1;
}

int64_t ften_physical_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? (int64_t)memory.ullTotalPhys : 0;
}

char *ften_environment_copy(const char *variable)
{
    ften_wide_text name;
    const wchar_t *wide = ften_widen(variable, name) ? _wgetenv(name) : NULL;
    int size = wide ? 3 * (int)wcslen(wide) + 1 : 0;
    char *value = wide ? calloc((size_t)size, 1) : NULL;
    if (value)
        (void)ften_narrow(wide, value, size);
    return value;
}

bool ften_parse_decimal(const char *digits, double *number)
{
    _locale_t plain = _create_locale(LC_ALL, "C");
    if (!plain)
        return false;
    *number = _strtod_l(digits, NULL, plain);
    _free_locale(plain);
    return true;
}

bool ften_thread_create(pthread_t *thread, size_t stack_bytes, void *(*routine)(void *))
{
    /* The pool's workers never leave this library, so it must stay. */
    HMODULE self;
    (void)GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                             (const void *)ften_thread_create, &self);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    bool started = pthread_create(thread, &attributes, routine, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void ften_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

void *ften_aligned_allocate(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void ften_aligned_free(void *data)
{
    _aligned_free(data);
}

/* Large pages need a privilege that users lack. */
void ften_advise_huge_pages(void *data, size_t bytes)
{
    (void)data, (void)bytes;
}

bool ften_offer_pages(void *data, size_t bytes)
{
    return VirtualAlloc(data, bytes, MEM_RESET, PAGE_READWRITE) != NULL;
}

static _Thread_local char library_failure[1024];

static void note_library_failure(const char *path)
{
    char words[512];
    wchar_t wide[sizeof words / 3];
    DWORD code = GetLastError();
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, wide, sizeof wide / sizeof *wide, NULL);
    while (length && wcschr(L"\r\n. ", wide[length - 1]))
        wide[--length] = 0;
    if (!length || !ften_narrow(wide, words, sizeof words))
        (void)snprintf(words, sizeof words, "error %lu", code);
    (void)snprintf(library_failure, sizeof library_failure, "%s: %s", path, words);
}

/* Neither the working folder nor the PATH decides which code runs. */
void *ften_library_open(const char *path)
{
    bool is_bare = ften_folder_length(path) == 0;
    DWORD places =
        LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* or a damaged file brings up a dialog */
    ften_wide_text wide;
    bool is_named = is_bare ? ften_widen(path, wide) : ften_widen_path(path, wide);
    HMODULE library = is_named ? LoadLibraryExW(wide, NULL, places) : NULL;
    if (!library)
        note_library_failure(path);
    SetThreadErrorMode(mode, NULL);
    return library;
}

const char *ften_library_failure(void)
{
    return library_failure;
}

void *ften_library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

void ften_library_close(void *library)
{
    (void)FreeLibrary(library);
}

bool ften_library_path(const void *address, char path[FTEN_PATH_SIZE])
{
    HMODULE library;
    ften_wide_text wide;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &library) &&
           GetModuleFileNameW(library, wide, FTEN_PATH_SIZE) &&
           ften_narrow(wide, path, FTEN_PATH_SIZE);
}
