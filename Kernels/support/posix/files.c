#include "support/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum {
    /* macOS refuses more than INT_MAX at once. */
    MOST_BYTES_AT_ONCE = 1 << 30
};

bool ften_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

int ften_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

char *ften_path_resolve(const char *path)
{
    return realpath(path, NULL);
}

void ften_folder_visit(const char *folder, const char *pattern,
                       bool (*visit)(void *context, const char *name), void *context)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0 && !visit(context, entry->d_name))
            break;
    (void)closedir(entries);
}

const char *ften_explain_errno(int cause)
{
    return strerror(cause);
}

int ften_descriptor_open(const char *path, ften_open_mode mode)
{
    static const int flags[] = {[FTEN_OPEN_TO_READ] = O_RDONLY | O_NONBLOCK,
                                [FTEN_OPEN_UNLESS_LINK] = O_RDONLY | O_NONBLOCK | O_NOFOLLOW,
                                [FTEN_OPEN_NEW] = O_RDWR | O_CREAT | O_EXCL};
    return open(path, flags[mode] | O_CLOEXEC, 0666);
}

static bool tell_facts(const struct stat *file, ften_file_facts *facts)
{
    *facts = (ften_file_facts){
        .is_regular = S_ISREG(file->st_mode),
        .has_name = file->st_nlink > 0,
        .size = file->st_size,
        .modified = (int64_t)((uint64_t)file->st_mtim.tv_sec * 1000000000 + file->st_mtim.tv_nsec),
        .version = {file->st_dev, file->st_ino, file->st_ctime}};
    return true;
}

bool ften_descriptor_facts(int descriptor, ften_file_facts *facts)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && tell_facts(&file, facts);
}

int64_t ften_descriptor_move(int descriptor, bool writes, void *bytes, int64_t count,
                             int64_t offset)
{
    size_t some = count < MOST_BYTES_AT_ONCE ? (size_t)count : MOST_BYTES_AT_ONCE;
    return writes ? pwrite(descriptor, bytes, some, offset)
                  : pread(descriptor, bytes, some, offset);
}

bool ften_descriptor_resize(int descriptor, int64_t size)
{
    return ftruncate(descriptor, size) == 0;
}

bool ften_descriptor_sync(int descriptor)
{
    return fsync(descriptor) == 0;
}

bool ften_descriptor_try_lock(int descriptor, bool is_exclusive)
{
    return flock(descriptor, (is_exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
}

bool ften_path_facts(const char *path, ften_file_facts *facts)
{
    struct stat file;
    return stat(path, &file) == 0 && tell_facts(&file, facts);
}

bool ften_path_is_writable(const char *path)
{
    return access(path, W_OK) == 0;
}

bool ften_path_remove(const char *path)
{
    return unlink(path) == 0;
}

bool ften_path_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void ften_copy_permissions(const char *from, const char *to, int descriptor)
{
    (void)to;
    struct stat file;
    if (stat(from, &file) == 0)
        (void)fchmod(descriptor, file.st_mode & 0777);
}

int ften_folder_lock_within(const char *folder, int milliseconds)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int waited = 0; lock >= 0 && waited < milliseconds; waited++) {
        if (ften_descriptor_try_lock(lock, true) || errno != EWOULDBLOCK)
            break;
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return lock;
}

void ften_folder_unlock(int lock)
{
    if (lock >= 0)
        (void)close(lock);
}
