#include "support/file.h"

#include "support/error.h"
#include "support/hash.h"
#include "support/platform.h"

#include <errno.h>
#include <unistd.h>

ften_status ften_fail_system(ften_error *error)
{
    if (errno == ENOMEM)
        return ften_fail_memory(error);
    return ften_fail(error, FTEN_SYSTEM_FAILED, "%s", ften_explain_errno(errno));
}

ften_status ften_file_open(const char *path, int *descriptor, int64_t *size, ften_error *error)
{
    *descriptor = ften_descriptor_open(path ? path : "", FTEN_OPEN_TO_READ);
    ften_file_facts facts;
    ften_status status = FTEN_OK;
    if (*descriptor < 0 || !ften_descriptor_facts(*descriptor, &facts))
        status = ften_fail_system(error);
    else if (!facts.is_regular)
        status = ften_fail(error, FTEN_BAD_FILE, "it is not a regular file");
    else
        *size = facts.size;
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
        int64_t moved = ften_descriptor_move(descriptor, writes, (char *)bytes + done, count - done,
                                             offset + done);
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
    ften_file_facts facts;
    if (!ften_path_facts(path, &facts))
        return errno != ENOENT && errno != ENAMETOOLONG;
    uint64_t stamp = ften_hash_word(ften_hash_word(FTEN_HASH_START, facts.size), facts.modified);
    for (size_t i = 0; i < sizeof facts.version / sizeof *facts.version; i++)
        stamp = ften_hash_word(stamp, facts.version[i]);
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
