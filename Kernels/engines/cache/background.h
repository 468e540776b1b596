/* Building cache entries on a thread of their own, one at a time. */
#ifndef FTEN_ENGINES_CACHE_BACKGROUND_H
#define FTEN_ENGINES_CACHE_BACKGROUND_H

#include "engines/cache/cache_entry.h"

/* Queues the entry, taking its key, unless it is known already. Always fails: with why its last
 * build did, or with word that it is being built. */
ften_status ften_build_in_background(ften_cache_entry *entry, ften_error *error);

#endif
