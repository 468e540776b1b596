#include "engines/cache/kernel_cache.h"

#include "engines/cache/background.h"
#include "support/error.h"
#include "support/platform.h"

#include <stdlib.h>

static ften_status open_entry(const ften_kernel_request *request, ften_cache_entry *entry,
                              void **library, bool *was_damaged, ften_error *error)
{
    ften_entry_state state = ften_cache_entry_check(entry);
    *was_damaged = state == FTEN_ENTRY_DAMAGED;
    if (state != FTEN_ENTRY_SOUND)
        FTEN_TRY(request->waits
                     ? ften_cache_entry_build(entry, request->keep_waiting, request->context, error)
                     : ften_build_in_background(entry, error));
    *library = ften_library_open(entry->path);
    if (!*library)
        return ften_fail(error, FTEN_SYSTEM_FAILED,
                         "it cannot be loaded from the kernel cache (mounted noexec?): %s",
                         ften_library_failure());
    return FTEN_OK;
}

ften_status ften_kernel_cache_open(const ften_kernel_request *request, void **library,
                                   bool *was_damaged, ften_error *error)
{
    ften_cache_entry entry;
    FTEN_TRY(ften_cache_entry_init(&entry, request->source, request->target_flags, error));
    ften_status status = open_entry(request, &entry, library, was_damaged, error);
    free(entry.key);
    return status;
}
