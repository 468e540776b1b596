/* All that differs between POSIX systems and Windows. posix/ and windows/ each define it.
 *
 * Paths and texts are UTF-8 everywhere. A call that returns false, null or -1 leaves the cause in
 * `errno`. Threads, locks, clocks, `getpid` and `close` need nothing here: mingw-w64 has them. */
#ifndef FTEN_SUPPORT_PLATFORM_H
#define FTEN_SUPPORT_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define FTEN_PATH_LIST_SEPARATOR ";"
#else
#define FTEN_PATH_LIST_SEPARATOR ":"
#endif

enum {
    FTEN_PATH_SIZE = 4096,
    FTEN_HOST_NAME_SIZE = 256
};

/* The machine and the process */

void ften_host_name(char name[FTEN_HOST_NAME_SIZE]);
int ften_online_cores(void);
int64_t ften_physical_bytes(void);

/* A copy of an environment variable, to be freed; null if it is not set. For numbers and ASCII
 * words, getenv does as well. */
char *ften_environment_copy(const char *variable);

/* strtod, whatever the locale. False for want of memory. */
bool ften_parse_decimal(const char *digits, double *number);

/* pthread_create, for a thread that leaves the host's signals to the host's threads. */
bool ften_thread_create(pthread_t *thread, size_t stack_bytes, void *(*routine)(void *));

/* pthread_atfork, where there are forks. */
void ften_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Memory */

void *ften_aligned_allocate(size_t alignment, size_t bytes);
void ften_aligned_free(void *data);
void ften_advise_huge_pages(void *data, size_t bytes);

/* Lets the system take back these pages' content. False if it cannot. */
bool ften_offer_pages(void *data, size_t bytes);

/* Shared libraries */

/* By its path, or by its bare name in the system's own places. After a failure, and before any
 * other call, ften_library_failure says why. */
void *ften_library_open(const char *path);
const char *ften_library_failure(void);
void *ften_library_symbol(void *library, const char *name);
void ften_library_close(void *library);

/* The file that holds this function or constant. */
bool ften_library_path(const void *address, char path[FTEN_PATH_SIZE]);

/* Paths */

bool ften_path_is_absolute(const char *path);

/* Of all that precedes the last name, with its separator. */
int ften_folder_length(const char *path);

/* The absolute path of something that exists, with links followed. Free it. */
char *ften_path_resolve(const char *path);

/* Visits the names that match `pattern`, in which `*` is any text, until `visit` returns false. */
void ften_folder_visit(const char *folder, const char *pattern,
                       bool (*visit)(void *context, const char *name), void *context);

/* Files. support/file.h and support/draft.h build on these. */

typedef enum ften_open_mode {
    FTEN_OPEN_TO_READ,
    FTEN_OPEN_UNLESS_LINK, /* to read */
    FTEN_OPEN_NEW          /* to read and write; EEXIST if it is there */
} ften_open_mode;

typedef struct ften_file_facts {
    bool is_regular;
    bool has_name; /* false once an open file is removed */
    int64_t size;
    int64_t modified;    /* in nanoseconds since 1970 */
    uint64_t version[3]; /* its device, its number there, and when its facts last changed */
} ften_file_facts;

/* The system's words for a value of `errno`. */
const char *ften_explain_errno(int cause);

/* A descriptor that no child inherits. It never waits, as it would for a named pipe's writer. */
int ften_descriptor_open(const char *path, ften_open_mode mode);
bool ften_descriptor_facts(int descriptor, ften_file_facts *facts);

/* Returns how many bytes were read or written, which may be fewer. */
int64_t ften_descriptor_move(int descriptor, bool writes, void *bytes, int64_t count,
                             int64_t offset);
bool ften_descriptor_resize(int descriptor, int64_t size);
bool ften_descriptor_sync(int descriptor);

/* An advisory lock that lasts until `close`. EWOULDBLOCK if another holds it. */
bool ften_descriptor_try_lock(int descriptor, bool is_exclusive);

bool ften_path_facts(const char *path, ften_file_facts *facts);
bool ften_path_is_writable(const char *path);
bool ften_path_remove(const char *path);

/* Renames in one step, over a file that may be there. */
bool ften_path_replace(const char *from, const char *to);

/* Where the file system has permissions. `descriptor` is open on `to`. */
void ften_copy_permissions(const char *from, const char *to, int descriptor);

/* Waits at most that long for other holders, and then goes on without the lock. Pass the result,
 * or -1, to ften_folder_unlock on the same thread. */
int ften_folder_lock_within(const char *folder, int milliseconds);
void ften_folder_unlock(int lock);

#endif
