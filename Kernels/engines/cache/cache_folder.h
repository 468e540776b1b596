/* The folder of compiled kernels: private to its user, and bounded in size. */
#ifndef FTEN_ENGINES_CACHE_CACHE_FOLDER_H
#define FTEN_ENGINES_CACHE_CACHE_FOLDER_H

#include "fieldtensor/status.h"

#include <limits.h>

/* Every name in the folder starts so; nothing else there is ever removed. */
#define FTEN_CACHE_PREFIX "kernel-"

/* Leaves room in a path for any name that the cache uses. */
enum {
    FTEN_CACHE_FOLDER_SIZE = PATH_MAX - 64
};

/* Creates it if need be. Refuses one that another user could write to. */
ften_status ften_cache_folder(char folder[FTEN_CACHE_FOLDER_SIZE], ften_error *error);

/* Removes the files that were used longest ago, until the rest fit in FIELDTENSOR_CACHE_MIB. */
void ften_cache_folder_trim(const char *folder);

#endif
