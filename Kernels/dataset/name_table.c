#include "dataset/name_table.h"

#include "support/hash.h"

#include <string.h>

typedef struct ften_name_entry {
    const char *name; /* null for a free entry */
    int number;
} entry;

bool ften_name_table_init(ften_arena *arena, int count, ften_name_table *table)
{
    table->entries = FTEN_NEW(arena, entry, 2 * (size_t)count + 1);
    table->capacity = table->entries ? 2 * (size_t)count + 1 : 0;
    return table->entries;
}

ften_status ften_name_table_create(ften_execution *execution, int count, ften_name_table *table)
{
    return ften_name_table_init(&execution->arena, count, table)
               ? FTEN_OK
               : ften_fail_memory(&execution->error);
}

ften_status ften_name_table_of(ften_execution *execution, const ften_array_list *list,
                               ften_name_table *table)
{
    FTEN_TRY(ften_name_table_create(execution, list->count, table));
    for (int i = 0; i < list->count; i++)
        if (list->arrays[i].name)
            ften_name_table_add(table, list->arrays[i].name, i);
    return FTEN_OK;
}

static entry *entry_for(const ften_name_table *table, const char *name)
{
    size_t at = ften_hash_bytes(FTEN_HASH_START, name, strlen(name)) % table->capacity;
    while (table->entries[at].name && strcmp(table->entries[at].name, name) != 0)
        at = (at + 1) % table->capacity;
    return &table->entries[at];
}

bool ften_name_table_add(ften_name_table *table, const char *name, int number)
{
    entry *found = entry_for(table, name);
    if (found->name)
        return false;
    *found = (entry){name, number};
    return true;
}

int ften_name_table_find(const ften_name_table *table, const char *name)
{
    const entry *found = entry_for(table, name);
    return found->name ? found->number : -1;
}
