/* Reading files, and noticing that they have changed. A failure's message lacks the path. */
#ifndef FTEN_SUPPORT_FILE_H
#define FTEN_SUPPORT_FILE_H

#include "fieldtensor/status.h"
#include "support/arena.h"

/* Fails with the system's words for `errno`. */
ften_status ften_fail_system(ften_error *error);

/* Opens a regular file to read. `*descriptor` is -1 after a failure. */
ften_status ften_file_open(const char *path, int *descriptor, int64_t *size, ften_error *error);

/* Reads or writes all of `count` bytes. */
ften_status ften_file_move_bytes(int descriptor, bool writes, void *bytes, int64_t count,
                                 int64_t offset, ften_error *error);

/* Differs once a file has been written or replaced. It is 0 only if there is no such file. */
uint64_t ften_file_stamp(const char *path);

/* Reads a whole file into `arena`, and terminates it. */
ften_status ften_file_read(const char *path, ften_arena *arena, const char **text, size_t *length,
                           ften_error *error);

#endif
