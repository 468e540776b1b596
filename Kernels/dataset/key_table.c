#include "dataset/key_table.h"

#include <string.h>

/* Round coordinates differ in their highest bits alone, so those must reach all others. */
uint64_t ften_hash_key(const void *key, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)key + at, sizeof word);
        hash ^= word;
        for (int round = 0; round < 2; round++)
            hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash ^ hash >> 32;
}

static const char *key_at(const ften_key_table *table, int place)
{
    return (const char *)table->keys.items + (size_t)place * table->key_size;
}

static int *bucket_for(const ften_key_table *table, const void *key)
{
    size_t at = ften_hash_key(key, table->key_size) % table->bucket_count;
    while (table->buckets[at] &&
           memcmp(key_at(table, table->buckets[at] - 1), key, table->key_size) != 0)
        at = at + 1 < table->bucket_count ? at + 1 : 0;
    return &table->buckets[at];
}

ften_status ften_key_table_add(ften_execution *execution, ften_key_table *table, const void *key,
                               int *number)
{
    if (2 * (size_t)table->keys.count >= table->bucket_count) {
        size_t count = 2 * table->bucket_count + 15;
        FTEN_TAKE(execution, table->buckets, count);
        table->bucket_count = count;
        for (int i = 0; i < table->keys.count; i++)
            *bucket_for(table, key_at(table, i)) = i + 1;
    }
    int *bucket = bucket_for(table, key);
    if (*bucket) {
        *number = ((int *)table->numbers.items)[*bucket - 1];
        return FTEN_OK;
    }
    FTEN_TRY(FTEN_APPEND(execution, &table->numbers, *number));
    FTEN_TRY(ften_append(execution, &table->keys, key, table->key_size));
    *bucket = table->keys.count;
    return FTEN_OK;
}

int ften_key_table_find(const ften_key_table *table, const void *key)
{
    int place = table->bucket_count ? *bucket_for(table, key) : 0;
    return place ? ((const int *)table->numbers.items)[place - 1] : -1;
}
