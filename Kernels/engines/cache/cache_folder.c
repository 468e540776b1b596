#include "engines/cache/cache_folder.h"

#include "support/error.h"
#include "support/platform.h"
#include "support/settings.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_MIB = 64
};

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    (void)mkdir(path, 0700);
}

/* Whoever can write to a folder above can swap the cache for their own, unless it is sticky. */
static bool is_safe_above(const struct stat *folder)
{
    bool others_write =
        folder->st_mode & S_IWOTH || (folder->st_mode & S_IWGRP && folder->st_gid != getegid());
    return (folder->st_uid == geteuid() || folder->st_uid == 0) &&
           (!others_write || folder->st_mode & S_ISVTX);
}

static ften_status check_private(const char *folder, ften_error *error)
{
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return ften_fail(error, FTEN_SYSTEM_FAILED, "the kernel cache %s is not a folder", folder);
    if (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
        return ften_fail(error, FTEN_SYSTEM_FAILED, "another user can write to the kernel cache %s",
                         folder);
    char above[PATH_MAX];
    for (const char *slash = folder; slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(above, sizeof above, "%.*s", (int)(slash - folder) + 1, folder);
        if (stat(above, &status) != 0 || !is_safe_above(&status))
            return ften_fail(error, FTEN_SYSTEM_FAILED,
                             "another user can write to %s, which holds the kernel cache", above);
    }
    return FTEN_OK;
}

ften_status ften_cache_folder(char folder[FTEN_CACHE_FOLDER_SIZE], ften_error *error)
{
    const char *base = getenv("XDG_CACHE_HOME");
    bool has_base = base && *base == '/';
    base = has_base ? base : getenv("HOME");
    if (!base || *base != '/')
        return ften_fail(
            error, FTEN_SYSTEM_FAILED,
            "there is no kernel cache, because neither XDG_CACHE_HOME nor HOME is set");
    char wanted[PATH_MAX];
    char resolved[PATH_MAX];
    int length =
        snprintf(wanted, sizeof wanted, "%s%s/fieldtensor", base, has_base ? "" : "/.cache");
    errno = ENAMETOOLONG;
    if (length < PATH_MAX && access(wanted, F_OK) != 0)
        make_folders(wanted);
    int cause = errno;
    if (length >= PATH_MAX || !realpath(wanted, resolved) ||
        strlen(resolved) >= FTEN_CACHE_FOLDER_SIZE)
        return ften_fail(error, FTEN_SYSTEM_FAILED, "the kernel cache %s cannot be created: %s",
                         wanted, strerror(cause));
    memcpy(folder, resolved, strlen(resolved) + 1);
    return check_private(folder, error);
}

typedef struct cached_file {
    int64_t used; /* in nanoseconds */
    int64_t bytes;
    const char *name;
} cached_file;

static int is_ours(const struct dirent *entry)
{
    return strncmp(entry->d_name, FTEN_CACHE_PREFIX, strlen(FTEN_CACHE_PREFIX)) == 0;
}

static int newest_first(const void *first, const void *second)
{
    int64_t a = ((const cached_file *)first)->used;
    int64_t b = ((const cached_file *)second)->used;
    return (a < b) - (a > b);
}

static bool path_of(const char *folder, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void remove_oldest(const char *folder, struct dirent **entries, cached_file *files,
                          int count)
{
    char path[PATH_MAX];
    for (int i = 0; i < count; i++) {
        ften_file_facts facts = {0};
        if (path_of(folder, entries[i]->d_name, path))
            (void)ften_path_facts(path, &facts);
        files[i] = (cached_file){facts.modified, facts.size, entries[i]->d_name};
    }
    qsort(files, (size_t)count, sizeof *files, newest_first);
    int64_t room = (int64_t)ften_positive_setting("FIELDTENSOR_CACHE_MIB", DEFAULT_MIB) << 20;
    for (int i = 0; i < count; i++) {
        room -= files[i].bytes;
        if (room < 0 && i > 0 && path_of(folder, files[i].name, path))
            (void)unlink(path);
    }
}

void ften_cache_folder_trim(const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_ours, NULL);
    if (count < 0)
        return;
    cached_file *files = calloc((size_t)count + 1, sizeof *files);
    if (files)
        remove_oldest(folder, entries, files, count);
    free(files);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}
