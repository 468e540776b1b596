#include "engines/cuda/buffers.h"

#include "support/chain.h"
#include "support/error.h"
#include "support/hash.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUCKETS = 4096,
    MOST_SPARE_BUFFERS = 64,
    SPARE_SHARE = 8 /* an eighth of a GPU's memory */
};

struct ften_buffer {
    const ften_gpu *gpu;
    CUdeviceptr memory;
    int64_t bytes;
    int users;
    ften_device_cache *cache; /* null while it has no key */
    ften_buffer_key key;
    ften_chain_link by_age; /* while it has no users: in `cached` or `spare` */
    ften_chain_link in_bucket;
    ften_chain_link in_cache;
};

struct ften_device_cache {
    int64_t budget; /* 0 shares half of each GPU with every other such cache */
    int64_t bytes;
    _Atomic bool takes_results;
    ften_chain buffers;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ften_chain cached; /* the oldest first */
static ften_chain spare;
static ften_chain buckets[BUCKETS];
static int spare_count;
static int64_t spare_bytes[FTEN_MAX_GPUS];
static int64_t unbudgeted_bytes[FTEN_MAX_GPUS];
static ften_device_cache shared_cache;

FTEN_LOCK_ACROSS_FORKS(lock)

/* Every version of a field falls in one bucket. */
static ften_chain *bucket_of(uint64_t identity, const void *address)
{
    uint64_t hash = ften_hash_word(ften_hash_word(FTEN_HASH_START, identity), (uintptr_t)address);
    return &buckets[hash % BUCKETS];
}

static int64_t *bytes_held(ften_device_cache *cache, const ften_gpu *gpu)
{
    return cache->budget ? &cache->bytes : &unbudgeted_bytes[gpu->index];
}

static int64_t budget_of(const ften_device_cache *cache, const ften_gpu *gpu)
{
    return cache->budget ? cache->budget : gpu->total_bytes / 2;
}

static void take_from_spare(ften_buffer *buffer)
{
    ften_chain_remove(&buffer->by_age);
    spare_count--;
    spare_bytes[buffer->gpu->index] -= buffer->bytes;
}

static void free_spare(ften_buffer *buffer)
{
    take_from_spare(buffer);
    ften_gpu_enter_and_free(buffer->gpu, buffer->memory);
    free(buffer);
}

static void trim_spare(int64_t bytes)
{
    for (ften_buffer *each = ften_chain_first(&spare), *next; each; each = next) {
        next = ften_chain_next(&each->by_age);
        int64_t held = spare_bytes[each->gpu->index];
        if (spare_count > MOST_SPARE_BUFFERS || held > bytes ||
            held > each->gpu->total_bytes / SPARE_SHARE)
            free_spare(each);
    }
}

static void make_spare(ften_buffer *buffer)
{
    ften_chain_append(&spare, buffer, &buffer->by_age);
    spare_count++;
    spare_bytes[buffer->gpu->index] += buffer->bytes;
}

/* One that is in use becomes spare when it is released. */
static void forget(ften_buffer *buffer)
{
    ften_chain_remove(&buffer->in_bucket);
    ften_chain_remove(&buffer->in_cache);
    *bytes_held(buffer->cache, buffer->gpu) -= buffer->bytes;
    buffer->cache = NULL;
    if (!buffer->users) {
        ften_chain_remove(&buffer->by_age);
        make_spare(buffer);
    }
}

/* Every change of the store ends here, so that the spare buffers keep to their bounds. */
static void trim_and_unlock(int64_t bytes)
{
    trim_spare(bytes);
    pthread_mutex_unlock(&lock);
}

static ften_buffer *oldest_on(const ften_chain *queue, const ften_gpu *gpu)
{
    ften_buffer *buffer = ften_chain_first(queue);
    while (buffer && buffer->gpu != gpu)
        buffer = ften_chain_next(&buffer->by_age);
    return buffer;
}

bool ften_buffers_evict(const ften_gpu *gpu)
{
    pthread_mutex_lock(&lock);
    ften_buffer *buffer = oldest_on(&spare, gpu);
    if (!buffer && (buffer = oldest_on(&cached, gpu)))
        forget(buffer);
    bool is_found = buffer;
    if (is_found)
        free_spare(buffer);
    pthread_mutex_unlock(&lock);
    return is_found;
}

void ften_buffers_trim(int64_t bytes)
{
    pthread_mutex_lock(&lock);
    trim_and_unlock(bytes);
}

ften_status ften_allocate_evicting(const ften_gpu *gpu, int64_t bytes, CUdeviceptr *memory,
                                   ften_error *error)
{
    ften_status status;
    do {
        status = ften_gpu_allocate(bytes, memory, error);
    } while (status == FTEN_NO_MEMORY && ften_buffers_evict(gpu));
    return status;
}

ften_status ften_buffer_acquire(const ften_gpu *gpu, int64_t bytes, ften_buffer **buffer,
                                ften_error *error)
{
    pthread_mutex_lock(&lock);
    ften_buffer *found = ften_chain_first(&spare);
    while (found && (found->gpu != gpu || found->bytes != bytes))
        found = ften_chain_next(&found->by_age);
    if (found) {
        take_from_spare(found);
        found->users = 1;
    }
    pthread_mutex_unlock(&lock);
    if ((*buffer = found))
        return FTEN_OK;

    ften_buffer *made = malloc(sizeof *made);
    if (!made)
        return ften_fail_memory(error);
    *made = (ften_buffer){.gpu = gpu, .bytes = bytes, .users = 1};
    ften_status status = ften_allocate_evicting(gpu, bytes, &made->memory, error);
    if (status == FTEN_OK)
        *buffer = made;
    else
        free(made);
    return status;
}

void ften_buffer_release(ften_buffer *buffer)
{
    if (!buffer)
        return;
    pthread_mutex_lock(&lock);
    buffer->users--;
    if (!buffer->users && buffer->cache)
        ften_chain_append(&cached, buffer, &buffer->by_age);
    else if (!buffer->users)
        make_spare(buffer);
    trim_and_unlock(INT64_MAX);
}

CUdeviceptr ften_buffer_memory(const ften_buffer *buffer)
{
    return buffer->memory;
}

static bool is_of_field(const ften_buffer *buffer, const ften_device_cache *cache,
                        uint64_t identity, const void *address)
{
    return buffer->cache == cache && buffer->key.identity == identity &&
           buffer->key.address == address;
}

static bool has_version(const ften_buffer *buffer, const uint64_t version[2])
{
    return memcmp(buffer->key.version, version, sizeof buffer->key.version) == 0;
}

static ften_buffer *look_up(ften_device_cache *cache, const ften_gpu *gpu,
                            const ften_buffer_key *key, int64_t bytes)
{
    ften_buffer *found = NULL;
    for (ften_buffer *each = ften_chain_first(bucket_of(key->identity, key->address)), *next; each;
         each = next) {
        next = ften_chain_next(&each->in_bucket);
        if (!is_of_field(each, cache, key->identity, key->address))
            continue;
        if (!has_version(each, key->version))
            forget(each);
        else if (each->gpu == gpu && each->bytes == bytes && each->key.dtype == key->dtype &&
                 each->key.first_component == key->first_component && each->key.width == key->width)
            found = each;
    }
    return found;
}

ften_buffer *ften_cache_find(ften_device_cache *cache, const ften_gpu *gpu,
                             const ften_buffer_key *key, int64_t bytes)
{
    pthread_mutex_lock(&lock);
    ften_buffer *found = look_up(cache, gpu, key, bytes);
    if (found && found->users++ == 0)
        ften_chain_remove(&found->by_age);
    trim_and_unlock(INT64_MAX);
    return found;
}

/* Takes the place of an equal buffer that another thread has added meanwhile. */
static void set_key(ften_buffer *buffer, ften_device_cache *cache, const ften_buffer_key *key)
{
    ften_buffer *equal = look_up(cache, buffer->gpu, key, buffer->bytes);
    if (equal)
        forget(equal);
    buffer->key = *key;
    ften_chain_prepend(bucket_of(key->identity, key->address), buffer, &buffer->in_bucket);
}

/* Forgets nothing unless that is enough. */
static bool make_room(ften_device_cache *cache, const ften_gpu *gpu, int64_t bytes)
{
    int64_t *held = bytes_held(cache, gpu);
    int64_t excess = bytes - (budget_of(cache, gpu) - *held);
    ften_buffer *end = ften_chain_first(&cached);
    for (; end && excess > 0; end = ften_chain_next(&end->by_age))
        excess -= bytes_held(end->cache, end->gpu) == held ? end->bytes : 0;
    for (ften_buffer *each = ften_chain_first(&cached), *next; excess <= 0 && each != end;
         each = next) {
        next = ften_chain_next(&each->by_age);
        if (bytes_held(each->cache, each->gpu) == held)
            forget(each);
    }
    return excess <= 0;
}

bool ften_cache_add(ften_device_cache *cache, const ften_buffer_key *key, ften_buffer *buffer)
{
    pthread_mutex_lock(&lock);
    bool has_room = make_room(cache, buffer->gpu, buffer->bytes);
    if (has_room) {
        set_key(buffer, cache, key);
        buffer->cache = cache;
        ften_chain_prepend(&cache->buffers, buffer, &buffer->in_cache);
        *bytes_held(cache, buffer->gpu) += buffer->bytes;
    }
    trim_and_unlock(INT64_MAX);
    return has_room;
}

bool ften_cache_wants_result(const ften_device_cache *cache, const ften_gpu *gpu, int64_t bytes)
{
    return cache && cache->takes_results && bytes <= budget_of(cache, gpu);
}

int64_t ften_cache_bytes_of(const ften_device_cache *cache, const ften_field *field)
{
    int64_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (const ften_buffer *each = ften_chain_first(bucket_of(field->identity, NULL)); each;
         each = ften_chain_next(&each->in_bucket))
        if (is_of_field(each, cache, field->identity, NULL) && has_version(each, field->version))
            bytes += each->bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}

static ften_buffer *find_result(const ften_device_cache *cache, const void *output)
{
    ften_buffer *buffer = ften_chain_first(bucket_of(0, output));
    while (buffer && !is_of_field(buffer, cache, 0, output))
        buffer = ften_chain_next(&buffer->in_bucket);
    return buffer;
}

void ften_device_cache_expect(ften_device_cache *cache, const void *output)
{
    if (!cache)
        return;
    cache->takes_results = true;
    pthread_mutex_lock(&lock);
    for (ften_buffer *earlier; (earlier = find_result(cache, output));)
        forget(earlier);
    trim_and_unlock(INT64_MAX);
}

void ften_device_cache_keep(ften_device_cache *cache, const void *output, uint64_t identity,
                            const uint64_t version[2])
{
    if (!cache || !identity)
        return;
    pthread_mutex_lock(&lock);
    ften_buffer *result = find_result(cache, output);
    if (result) {
        ften_chain_remove(&result->in_bucket);
        set_key(result, cache,
                &(ften_buffer_key){.identity = identity,
                                   .version = {version[0], version[1]},
                                   .dtype = result->key.dtype,
                                   .width = result->key.width});
    }
    trim_and_unlock(INT64_MAX);
}

ften_status ften_device_cache_create(int64_t budget, ften_device_cache **cache, ften_error *error)
{
    *cache = NULL;
    if (budget < 0)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a device cache's budget cannot be negative");
    if (!(*cache = calloc(1, sizeof **cache)))
        return ften_fail_memory(error);
    (*cache)->budget = budget;
    return FTEN_OK;
}

ften_device_cache *ften_device_cache_shared(void)
{
    return &shared_cache;
}

static void empty(ften_device_cache *cache, int64_t spare_bytes_left)
{
    pthread_mutex_lock(&lock);
    for (ften_buffer *each = ften_chain_first(&cache->buffers), *next; each; each = next) {
        next = ften_chain_next(&each->in_cache);
        forget(each);
    }
    trim_and_unlock(spare_bytes_left);
}

void ften_device_cache_clear(ften_device_cache *cache)
{
    if (cache)
        empty(cache, 0);
}

void ften_device_cache_free(ften_device_cache *cache)
{
    ften_device_cache_clear(cache);
    if (cache != &shared_cache)
        free(cache);
}

void ften_cache_recycle(ften_device_cache *cache)
{
    empty(cache, INT64_MAX);
    free(cache);
}
