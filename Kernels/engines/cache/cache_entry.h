/* One compiled kernel on disk: the shared library, then its whole key, then a checksum of both.
 * The loader ignores the tail, and we check it first, because a damaged library can crash dlopen.
 */
#ifndef FTEN_ENGINES_CACHE_CACHE_ENTRY_H
#define FTEN_ENGINES_CACHE_CACHE_ENTRY_H

#include "engines/cache/cache_folder.h"
#include "engines/cache/compiler.h"

typedef struct ften_cache_entry {
    char folder[FTEN_CACHE_FOLDER_SIZE];
    char path[PATH_MAX];
    ften_compiler compiler;
    char *key;           /* owned: the compiler, its flags and the machine, then the source */
    size_t source_start; /* within the key */
    uint64_t hash;
} ften_cache_entry;

/* On success, free `entry->key` later. */
ften_status ften_cache_entry_init(ften_cache_entry *entry, const char *source,
                                  const char *const *target_flags, ften_error *error);

typedef enum ften_entry_state {
    FTEN_ENTRY_ABSENT,
    FTEN_ENTRY_DAMAGED, /* and now removed */
    FTEN_ENTRY_SOUND
} ften_entry_state;

ften_entry_state ften_cache_entry_check(const ften_cache_entry *entry);

/* Builds it aside and renames it into place, so any number of processes may do so at once. */
ften_status ften_cache_entry_build(const ften_cache_entry *entry,
                                   bool (*keep_waiting)(void *context), void *context,
                                   ften_error *error);

#endif
