#include "engines/cuda/residency.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct resident {
    struct resident *next;
    ften_resident_key key;
    CUdeviceptr memory;
    uint64_t last_job;
} resident;

struct ften_device_cache {
    int64_t budget;
    int64_t bytes;
    uint64_t job;
    resident *residents;
};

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

static void drop(ften_device_cache *cache, resident **link)
{
    resident *dropped = *link;
    *link = dropped->next;
    cache->bytes -= dropped->key.bytes;
    ften_gpu_enter_and_free(dropped->key.gpu, dropped->memory);
    free(dropped);
}

void ften_device_cache_free(ften_device_cache *cache)
{
    while (cache && cache->residents)
        drop(cache, &cache->residents);
    free(cache);
}

void ften_residency_begin(ften_device_cache *cache)
{
    cache->job++;
}

static bool has_version(const resident *candidate, const uint64_t version[2])
{
    return memcmp(candidate->key.version, version, sizeof candidate->key.version) == 0;
}

static bool is_same_part(const ften_resident_key *a, const ften_resident_key *b)
{
    return a->gpu == b->gpu && a->dtype == b->dtype && a->first_component == b->first_component &&
           a->width == b->width && a->bytes == b->bytes;
}

CUdeviceptr ften_residency_find(ften_device_cache *cache, const ften_resident_key *key)
{
    CUdeviceptr found = 0;
    for (resident **link = &cache->residents; *link;) {
        resident *candidate = *link;
        bool is_same_field = candidate->key.identity == key->identity;
        bool is_current = is_same_field && has_version(candidate, key->version);
        if (is_same_field && !is_current && candidate->last_job != cache->job) {
            drop(cache, link);
            continue;
        }
        if (is_current && is_same_part(&candidate->key, key)) {
            candidate->last_job = cache->job;
            found = candidate->memory;
        }
        link = &candidate->next;
    }
    return found;
}

bool ften_residency_evict(ften_device_cache *cache)
{
    resident **oldest = NULL;
    for (resident **link = &cache->residents; *link; link = &(*link)->next)
        if ((*link)->last_job != cache->job &&
            (!oldest || (*link)->last_job <= (*oldest)->last_job))
            oldest = link;
    if (oldest)
        drop(cache, oldest);
    return oldest != NULL;
}

bool ften_residency_make_room(ften_device_cache *cache, const ften_resident_key *key)
{
    int64_t budget = cache->budget ? cache->budget : key->gpu->total_bytes / 2;
    int64_t in_use = 0;
    for (const resident *each = cache->residents; each; each = each->next)
        in_use += each->last_job == cache->job ? each->key.bytes : 0;
    if (key->bytes > budget - in_use)
        return false;
    while (key->bytes > budget - cache->bytes && ften_residency_evict(cache))
        continue;
    return true;
}

ften_status ften_residency_add(ften_device_cache *cache, const ften_resident_key *key,
                               CUdeviceptr memory, ften_error *error)
{
    resident *added = malloc(sizeof *added);
    if (!added)
        return ften_fail_memory(error);
    *added = (resident){cache->residents, *key, memory, cache->job};
    cache->residents = added;
    cache->bytes += key->bytes;
    return FTEN_OK;
}

int64_t ften_residency_bytes_of(const ften_device_cache *cache, const ften_field *field)
{
    int64_t bytes = 0;
    for (const resident *each = cache->residents; each; each = each->next)
        if (each->key.identity == field->identity && has_version(each, field->version))
            bytes += each->key.bytes;
    return bytes;
}
