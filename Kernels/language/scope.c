#include "language/scope.h"

#include <string.h>

static const ften_binding **slot_of(const ften_scope *scope, const char *name, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 0x100000001B3U;
    for (size_t i = hash ^ hash >> 32;; i++) {
        const ften_binding **slot = &scope->slots[i & (scope->capacity - 1)];
        if (!*slot || (!strncmp((*slot)->name, name, length) && !(*slot)->name[length]))
            return slot;
    }
}

static void grow(ften_source *source, ften_scope *scope)
{
    ften_scope old = *scope;
    scope->capacity = old.capacity ? 4 * old.capacity : 16;
    scope->slots = FTEN_MAKE(source, const ften_binding *, scope->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(scope, old.slots[i]->name, strlen(old.slots[i]->name)) = old.slots[i];
}

void ften_bind(ften_source *source, ften_scope *scope, const char *name, int statement,
               void *meaning)
{
    if (2 * scope->count >= scope->capacity)
        grow(source, scope);
    const ften_binding **slot = slot_of(scope, name, strlen(name));
    ften_binding *binding = FTEN_MAKE(source, ften_binding, 1);
    *binding = (ften_binding){name, statement, meaning, *slot};
    scope->count += !*slot;
    *slot = binding;
}

static const ften_binding *newest_binding(const ften_scope *scope, const char *name, size_t length)
{
    return scope->count ? *slot_of(scope, name, length) : NULL;
}

void *ften_newest(const ften_scope *scope, const char *name, size_t length)
{
    const ften_binding *binding = newest_binding(scope, name, length);
    return binding ? binding->meaning : NULL;
}

void *ften_bound_before(ften_source *source, ften_place place, const ften_scope *scope,
                        const char *name, size_t length, int statement)
{
    const ften_binding *binding = newest_binding(scope, name, length);
    int64_t steps = (int64_t)length / 32;
    for (; binding && binding->statement >= statement; binding = binding->earlier)
        steps++;
    ften_spend(source, place, steps);
    return binding ? binding->meaning : NULL;
}

size_t ften_shorter_base(const char *name, size_t length)
{
    while (length > 0 && name[--length] != '_')
        continue;
    return length;
}
