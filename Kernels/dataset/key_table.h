/* Numbers by keys of a fixed size, such as positions. */
#ifndef FTEN_DATASET_KEY_TABLE_H
#define FTEN_DATASET_KEY_TABLE_H

#include "dataset/execution.h"

/* Set the size and zero the rest. Keys are compared as bytes, so they must have no padding. */
typedef struct ften_key_table {
    size_t key_size; /* a multiple of 8 */
    ften_list keys;
    ften_list numbers;
    int *buckets; /* 1 more than a place in the lists, or 0 */
    size_t bucket_count;
} ften_key_table;

/* Gives a new key the number `*number`. For a known key, sets that to the key's own. */
ften_status ften_key_table_add(ften_execution *execution, ften_key_table *table, const void *key,
                               int *number);

/* The key's number, or -1. */
int ften_key_table_find(const ften_key_table *table, const void *key);

/* Of a key whose size is a multiple of 8. */
uint64_t ften_hash_key(const void *key, size_t size);

#endif
