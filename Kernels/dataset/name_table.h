/* Finding one of thousands of names at once. */
#ifndef FTEN_DATASET_NAME_TABLE_H
#define FTEN_DATASET_NAME_TABLE_H

#include "dataset/execution.h"

/* It borrows its names. */
typedef struct ften_name_table {
    struct ften_name_entry *entries;
    size_t capacity;
} ften_name_table;

/* An empty table with room for `count` names. False when memory runs out. */
bool ften_name_table_init(ften_arena *arena, int count, ften_name_table *table);

/* The same, until the execution ends. */
ften_status ften_name_table_create(ften_execution *execution, int count, ften_name_table *table);

/* Each named array's place in the list. */
ften_status ften_name_table_of(ften_execution *execution, const ften_array_list *list,
                               ften_name_table *table);

/* False, and no change, if the name is there already. */
bool ften_name_table_add(ften_name_table *table, const char *name, int number);

/* The name's number, or -1. */
int ften_name_table_find(const ften_name_table *table, const char *name);

#endif
