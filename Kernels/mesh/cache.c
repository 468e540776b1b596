#include "mesh/cache.h"

#include "fieldtensor/memory.h"
#include "mesh/open_mesh.h"
#include "support/platform.h"
#include "support/settings.h"

#include <pthread.h>
#include <search.h>
#include <string.h>

enum {
    IDLE_BYTES = 256 << 20 /* kept of what the last evaluation did not use */
};

typedef struct product_key {
    ften_fingerprint mesh;
    ften_fingerprint variant;
    ften_product_maker *make;
} product_key;

typedef struct record {
    product_key key; /* first, so that a key's address can be compared as a record's */
    ften_product product;
    bool is_cached; /* else its one user releases it */
    int users;
    int64_t evaluation; /* the last that used it */
    struct record *older, *newer;
} record;

typedef struct ften_held_product {
    record *record;
    struct ften_held_product *next;
} ften_held_product;

struct ften_mesh_cache {
    pthread_mutex_t lock;
    void *tree;
    record unused; /* heads the ring of records without users, in the order of their release */
    int64_t budget;
    int64_t bytes;
    int64_t evaluation;
};

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(product_key));
}

static void free_record(record *item)
{
    for (int i = 0; i < item->product.part_count; i++)
        ften_host_free(item->product.parts[i]);
    free(item);
}

static void leave_ring(record *item)
{
    item->older->newer = item->newer;
    item->newer->older = item->older;
}

static void shrink_to(ften_mesh_cache *cache, int64_t bytes)
{
    for (record *item = cache->unused.newer; cache->bytes > bytes && item != &cache->unused;) {
        record *next = item->newer;
        leave_ring(item);
        tdelete(item, &cache->tree, compare_keys);
        cache->bytes -= item->product.bytes;
        free_record(item);
        item = next;
    }
}

ften_status ften_mesh_cache_create(int64_t budget, ften_mesh_cache **cache, ften_error *error)
{
    if (budget <= 0)
        budget = (int64_t)ften_positive_setting("FIELDTENSOR_MESH_CACHE_MIB", 0) << 20;
    if (budget <= 0)
        budget = ften_physical_bytes() / 4;
    ften_mesh_cache *made = *cache = malloc(sizeof *made);
    if (!made)
        return ften_fail_memory(error);
    *made = (ften_mesh_cache){.lock = PTHREAD_MUTEX_INITIALIZER, .budget = budget};
    made->unused.older = made->unused.newer = &made->unused;
    return FTEN_OK;
}

void ften_mesh_cache_free(ften_mesh_cache *cache)
{
    if (!cache)
        return;
    shrink_to(cache, 0);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

void ften_mesh_cache_trim(ften_mesh_cache *cache)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    int64_t idle = 0;
    for (const record *item = cache->unused.newer;
         item != &cache->unused && item->evaluation < cache->evaluation; item = item->newer)
        idle += item->product.bytes;
    shrink_to(cache, cache->bytes - idle + IDLE_BYTES);
    cache->evaluation++;
    pthread_mutex_unlock(&cache->lock);
}

int64_t ften_mesh_cache_bytes(ften_mesh_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    int64_t bytes = cache->bytes;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}

static record *take(ften_mesh_cache *cache, const product_key *key)
{
    pthread_mutex_lock(&cache->lock);
    record **found = tfind(key, &cache->tree, compare_keys);
    record *item = found ? *found : NULL;
    if (item && !item->users++)
        leave_ring(item);
    pthread_mutex_unlock(&cache->lock);
    return item;
}

/* The record stays its maker's own if memory runs out, or another thread made the same meanwhile.
 */
static void offer(ften_mesh_cache *cache, record *item)
{
    pthread_mutex_lock(&cache->lock);
    record **found = tsearch(item, &cache->tree, compare_keys);
    item->is_cached = found && *found == item;
    if (item->is_cached)
        cache->bytes += item->product.bytes;
    shrink_to(cache, cache->budget);
    pthread_mutex_unlock(&cache->lock);
}

static void give_back(ften_mesh_cache *cache, record *item)
{
    pthread_mutex_lock(&cache->lock);
    if (!--item->users) {
        item->evaluation = cache->evaluation;
        item->older = cache->unused.older;
        item->newer = &cache->unused;
        item->older->newer = item->newer->older = item;
        shrink_to(cache, cache->budget);
    }
    pthread_mutex_unlock(&cache->lock);
}

void *ften_product_allocate(ften_product *product, int64_t count, size_t size, ften_error *error)
{
    void *part;
    if (ften_host_allocate(count, size, &part, error) != FTEN_OK)
        return NULL;
    product->bytes += count * (int64_t)size;
    return product->parts[product->part_count++] = part;
}

static ften_status make_record(ften_open_mesh *mesh, const product_key *key, const void *request,
                               record **made, ften_error *error)
{
    record *item = malloc(sizeof *item);
    if (!item)
        return ften_fail_memory(error);
    *item = (record){.key = *key, .product.bytes = sizeof *item, .users = 1};
    ften_status status = key->make(mesh, request, &item->product, error);
    if (status != FTEN_OK) {
        free_record(item);
        return status;
    }
    if (mesh->cache)
        offer(mesh->cache, item);
    *made = item;
    return FTEN_OK;
}

static ften_status hold(ften_open_mesh *mesh, product_key key, bool may_make, const void *request,
                        const void **first_part, ften_error *error)
{
    *first_part = NULL;
    ften_held_product *held = mesh->held;
    while (held && compare_keys(&held->record->key, &key) != 0)
        held = held->next;
    if (!held) {
        held = FTEN_NEW(&mesh->arena, ften_held_product, 1);
        if (!held)
            return ften_fail_memory(error);
        held->record = mesh->cache ? take(mesh->cache, &key) : NULL;
        if (!held->record && !may_make)
            return FTEN_OK;
        if (!held->record)
            FTEN_TRY(make_record(mesh, &key, request, &held->record, error));
        held->next = mesh->held;
        mesh->held = held;
    }
    *first_part = held->record->product.parts[0];
    return FTEN_OK;
}

ften_status ften_mesh_product(ften_open_mesh *mesh, ften_product_maker *make, const void *request,
                              ften_fingerprint variant, const void **first_part, ften_error *error)
{
    return hold(mesh, (product_key){mesh->fingerprint, variant, make}, true, request, first_part,
                error);
}

ften_status ften_mesh_kept_product(ften_open_mesh *mesh, ften_product_maker *make,
                                   ften_fingerprint variant, const void **first_part,
                                   ften_error *error)
{
    return hold(mesh, (product_key){mesh->fingerprint, variant, make}, false, NULL, first_part,
                error);
}

void ften_release_products(ften_open_mesh *mesh)
{
    for (const ften_held_product *held = mesh->held; held; held = held->next)
        if (held->record->is_cached)
            give_back(mesh->cache, held->record);
        else
            free_record(held->record);
}
