#include "support/file.h"

#include "support/error.h"
#include "support/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

ften_status ften_fail_system(ften_error *error)
{
    if (errno == ENOMEM)
        return ften_fail_memory(error);
    return ften_fail(error, FTEN_SYSTEM_FAILED, "%s", strerror(errno));
}

ften_status ften_file_open(const char *path, int *descriptor, int64_t *size, ften_error *error)
{
    /* Without O_NONBLOCK a named pipe would wait for a writer. */
    *descriptor = open(path ? path : "", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    ften_status status = FTEN_OK;
    if (*descriptor < 0 || fstat(*descriptor, &facts) != 0)
        status = ften_fail_system(error);
    else if (!S_ISREG(facts.st_mode))
        status = ften_fail(error, FTEN_BAD_FILE, "it is not a regular file");
    else
        *size = facts.st_size;
    if (status != FTEN_OK && *descriptor >= 0) {
        (void)close(*descriptor);
        *descriptor = -1;
    }
    return status;
}

ften_status ften_file_move_bytes(int descriptor, bool writes, void *bytes, int64_t count,
                                 int64_t offset, ften_error *error)
{
    for (int64_t done = 0; done < count;) {
        char *at = (char *)bytes + done;
        ssize_t moved = writes ? pwrite(descriptor, at, (size_t)(count - done), offset + done)
                               : pread(descriptor, at, (size_t)(count - done), offset + done);
        if (moved == 0)
            return ften_fail(error, FTEN_BAD_FILE, "the file is truncated");
        if (moved < 0 && errno != EINTR)
            return ften_fail_system(error);
        done += moved < 0 ? 0 : moved;
    }
    return FTEN_OK;
}

uint64_t ften_file_stamp(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return errno != ENOENT && errno != ENAMETOOLONG;
    const uint64_t parts[] = {facts.st_dev,         facts.st_ino,          facts.st_size,
                              facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_ctime};
    uint64_t stamp = FTEN_HASH_START;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        stamp = ften_hash_word(stamp, parts[i]);
    return stamp | 1;
}

ften_status ften_file_read(const char *path, ften_arena *arena, const char **text, size_t *length,
                           ften_error *error)
{
    int descriptor;
    int64_t size = 0;
    FTEN_TRY(ften_file_open(path, &descriptor, &size, error));
    char *bytes = FTEN_NEW(arena, char, size + 1);
    ften_status status = bytes ? ften_file_move_bytes(descriptor, false, bytes, size, 0, error)
                               : ften_fail_memory(error);
    (void)close(descriptor);
    *text = bytes;
    *length = (size_t)size;
    return status;
}
