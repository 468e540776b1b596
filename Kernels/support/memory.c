/* Clearing fresh pages is up to half of a simple job, so large buffers that were released wait a
 * while for the next time step's. The system may take their pages whenever it wants them. */
#include "fieldtensor/memory.h"

#include "support/error.h"
#include "support/platform.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    CACHE_LINE_BYTES = 64,
    HUGE_PAGE_BYTES = 2 << 20,
    MOST_SPARES = 32,
    SHARE_OF_THE_MACHINE = 8
};

typedef struct buffer {
    void *data;
    int64_t bytes;
    struct buffer *older;
} buffer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static buffer *in_use; /* the large ones */
static buffer *spares;

static int64_t spare_limit(void)
{
    const char *text = getenv("FIELDTENSOR_REUSE_MIB");
    if (text && *text) {
        long long mib = strtoll(text, NULL, 10);
        return mib <= 0 ? 0 : mib > INT32_MAX ? INT64_MAX / 2 : mib << 20;
    }
    return ften_physical_bytes() / SHARE_OF_THE_MACHINE;
}

static void push(buffer **list, buffer *entry)
{
    entry->older = *list;
    *list = entry;
}

static buffer *unlink_at(buffer **link)
{
    buffer *entry = *link;
    if (entry)
        *link = entry->older;
    return entry;
}

static void discard(buffer *list)
{
    for (buffer *entry; (entry = unlink_at(&list)); free(entry))
        ften_aligned_free(entry->data);
}

/* Under the lock. Returns the oldest spares, beyond those that fit into `bytes`. */
static buffer *trim_spares(int64_t bytes)
{
    buffer **link = &spares;
    for (int count = 0; *link && count < MOST_SPARES && (bytes -= (*link)->bytes) >= 0; count++)
        link = &(*link)->older;
    buffer *excess = *link;
    *link = NULL;
    return excess;
}

/* If none fits, as many bytes of them go as are wanted: so spares never raise the peak. */
static buffer *take_spare(int64_t bytes)
{
    pthread_mutex_lock(&lock);
    int64_t total = 0;
    buffer **link = &spares;
    for (; *link && ((*link)->bytes < bytes || (*link)->bytes - bytes > bytes / 8);
         link = &(*link)->older)
        total += (*link)->bytes;
    buffer *found = unlink_at(link);
    buffer *excess = found ? NULL : trim_spares(total - bytes);
    pthread_mutex_unlock(&lock);
    discard(excess);
    return found;
}

static buffer *new_buffer(int64_t bytes)
{
    buffer *entry = malloc(sizeof *entry);
    if (!entry || !(entry->data = ften_aligned_allocate(HUGE_PAGE_BYTES, (size_t)bytes))) {
        free(entry);
        return NULL;
    }
    entry->bytes = bytes;
    ften_advise_huge_pages(entry->data, (size_t)bytes);
    return entry;
}

static void *allocate_large(int64_t bytes)
{
    buffer *entry = take_spare(bytes);
    if (!entry && !(entry = new_buffer(bytes)))
        return NULL;
    pthread_mutex_lock(&lock);
    push(&in_use, entry);
    pthread_mutex_unlock(&lock);
    return entry->data;
}

ften_status ften_host_allocate(int64_t count, size_t size, void **data, ften_error *error)
{
    *data = NULL;
    int64_t bytes;
    if (count < 0 || __builtin_mul_overflow(count, size, &bytes))
        return ften_fail(error, FTEN_TOO_LARGE, "cannot allocate %" PRId64 " items of %zu bytes",
                         count, size);
    if (bytes / 2 >= HUGE_PAGE_BYTES)
        *data = allocate_large(bytes);
    else
        *data = ften_aligned_allocate(CACHE_LINE_BYTES, bytes ? (size_t)bytes : 1);
    return *data ? FTEN_OK
                 : ften_fail(error, FTEN_NO_MEMORY, "out of memory: %" PRId64 " bytes are needed",
                             bytes);
}

/* Whole huge pages only, so that none is split. */
static bool offer_pages_to_system(const buffer *entry)
{
    return ften_offer_pages(entry->data, (size_t)(entry->bytes & -(int64_t)HUGE_PAGE_BYTES));
}

static buffer *take_from_use(const void *data)
{
    pthread_mutex_lock(&lock);
    buffer **link = &in_use;
    while (*link && (*link)->data != data)
        link = &(*link)->older;
    buffer *entry = unlink_at(link);
    pthread_mutex_unlock(&lock);
    return entry;
}

void ften_host_free(void *data)
{
    buffer *entry = data && (uintptr_t)data % HUGE_PAGE_BYTES == 0 ? take_from_use(data) : NULL;
    if (!entry) {
        ften_aligned_free(data);
        return;
    }
    int64_t limit = spare_limit();
    bool is_kept = entry->bytes <= limit && offer_pages_to_system(entry);
    pthread_mutex_lock(&lock);
    if (is_kept)
        push(&spares, entry);
    buffer *excess = trim_spares(limit);
    pthread_mutex_unlock(&lock);
    if (!is_kept)
        push(&excess, entry);
    discard(excess);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    ften_watch_forks(before_fork, after_fork, after_fork);
}
