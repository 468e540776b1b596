#include "dataset/programs.h"

#include "program/rows.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TEXTS = 8,
    /* Past this many sets of arrays a text starts afresh, so that an animation cannot fill memory.
     */
    MOST_FIELD_SETS = 256
};

/* Bytes that differ whenever what they describe does. A failure sticks. */
typedef struct key {
    char *bytes;
    size_t length;
    size_t capacity;
    bool has_failed;
} key;

typedef struct entry {
    struct entry *next;
    ften_compiled compiled;
    size_t key_length;
    char key[];
} entry;

typedef struct ften_cached_text {
    struct ften_cached_text *older;
    ften_arena arena; /* of the entries */
    key identity;
    key scratch;
    const ften_calculation *calculation; /* of the call at hand */
    entry *buckets[MOST_FIELD_SETS];
    int entry_count;
} cached_text;

static void add_bytes(key *self, const void *bytes, size_t length)
{
    if (self->length + length > self->capacity && !self->has_failed) {
        char *grown = realloc(self->bytes, 2 * (self->length + length));
        self->has_failed = !grown;
        if (grown)
            *self = (key){grown, self->length, 2 * (self->length + length), false};
    }
    if (!self->has_failed) {
        memcpy(self->bytes + self->length, bytes, length);
        self->length += length;
    }
}

static void add_number(key *self, int number)
{
    add_bytes(self, &number, sizeof number);
}

static void add_text(key *self, const char *text)
{
    add_bytes(self, text ? text : "\xFF", text ? strlen(text) + 1 : 1);
}

static void free_texts(cached_text **texts)
{
    while (*texts) {
        cached_text *text = *texts;
        *texts = text->older;
        for (int i = 0; i < MOST_FIELD_SETS; i++)
            for (entry *each = text->buckets[i]; each; each = each->next)
                ften_program_free((ften_program *)each->compiled.program);
        ften_arena_release(&text->arena);
        free(text->identity.bytes);
        free(text->scratch.bytes);
        free(text);
    }
}

void ften_program_cache_release(ften_program_cache *cache)
{
    free_texts(&cache->latest);
}

static key identity_of(const ften_calculation *calculation)
{
    const ften_compile_options *options = &calculation->options;
    key identity = {0};
    add_text(&identity, calculation->program);
    add_text(&identity, options->result_name);
    add_number(&identity, options->precision);
    add_bytes(&identity, options->borders, sizeof options->borders);
    add_number(&identity, options->replace_invalid);
    add_bytes(&identity, &options->replacement, sizeof options->replacement);
    add_number(&identity, options->derivative_order);
    add_number(&identity, calculation->is_table);
    return identity;
}

/* Takes the text of that identity out of the cache, and drops the oldest. */
static cached_text *take_text(ften_program_cache *cache, const key *identity)
{
    cached_text *found = NULL;
    cached_text **link = &cache->latest;
    for (int kept = 1; *link && kept < MOST_TEXTS;) {
        cached_text *text = *link;
        if (text->identity.length == identity->length &&
            memcmp(text->identity.bytes, identity->bytes, identity->length) == 0) {
            found = text;
            *link = text->older;
            found->older = NULL;
        } else {
            link = &text->older;
            kept++;
        }
    }
    free_texts(link);
    if (found && found->entry_count > MOST_FIELD_SETS)
        free_texts(&found);
    return found;
}

ften_status ften_program_cache_select(ften_execution *execution, ften_program_cache *cache,
                                      const ften_calculation *calculation)
{
    /* Another step of the same calculation must leave the programs that are in use. */
    if (execution->outer && cache->latest && cache->latest->calculation == calculation)
        return FTEN_OK;
    key identity = identity_of(calculation);
    cached_text *text = identity.has_failed ? NULL : take_text(cache, &identity);
    if (!text && !identity.has_failed)
        text = calloc(1, sizeof *text);
    if (!text) {
        free(identity.bytes);
        return ften_fail_memory(&execution->error);
    }
    free(text->identity.bytes);
    text->identity = identity;
    text->calculation = calculation;
    text->older = cache->latest;
    cache->latest = text;
    return FTEN_OK;
}

static void describe_fields(key *self, ften_association association, const ften_field_type *fields,
                            int count)
{
    self->length = 0;
    self->has_failed = false;
    add_number(self, association);
    for (const ften_field_type *field = fields; field < fields + count; field++) {
        add_text(self, field->name);
        add_text(self, field->why_unusable);
        add_number(self, field->role);
        add_number(self, field->dtype);
        add_number(self, field->components);
        add_bytes(self, &field->tuples, sizeof field->tuples);
        add_number(self, field->component_names != NULL);
        for (int c = 0; field->component_names && c < field->components; c++)
            add_text(self, field->component_names[c]);
    }
}

static ften_status compile(ften_execution *execution, cached_text *text,
                           ften_association association, const ften_field_type *fields, int count,
                           ften_compiled *compiled)
{
    ften_compile_options options = text->calculation->options;
    options.is_on_cells = association == FTEN_CELL_DATA;
    ften_program *program;
    ften_status status =
        (text->calculation->is_table ? ften_program_compile_table : ften_program_compile)(
            text->calculation->program, fields, count, &options, &program, &execution->error);
    compiled->program = program;
    if (status == FTEN_OK || status == FTEN_NO_MEMORY)
        return status;
    ften_error *fault = FTEN_NEW(&text->arena, ften_error, 1);
    if (!fault)
        return ften_fail_memory(&execution->error);
    *fault = execution->error;
    compiled->fault = fault;
    return FTEN_OK;
}

ften_status ften_program_cache_compile(ften_execution *execution, ften_program_cache *cache,
                                       ften_association association, const ften_field_type *fields,
                                       int field_count, ften_compiled *compiled)
{
    cached_text *text = cache->latest;
    key *wanted = &text->scratch;
    describe_fields(wanted, association, fields, field_count);
    if (wanted->has_failed)
        return ften_fail_memory(&execution->error);
    entry **bucket =
        &text->buckets[ften_hash_bytes(FTEN_HASH_START, wanted->bytes, wanted->length) %
                       MOST_FIELD_SETS];
    entry *found = *bucket;
    while (found && (found->key_length != wanted->length ||
                     memcmp(found->key, wanted->bytes, wanted->length) != 0))
        found = found->next;
    if (!found) {
        found = ften_arena_allocate(&text->arena, 1, sizeof *found + wanted->length);
        if (!found)
            return ften_fail_memory(&execution->error);
        FTEN_TRY(compile(execution, text, association, fields, field_count, &found->compiled));
        found->key_length = wanted->length;
        memcpy(found->key, wanted->bytes, wanted->length);
        found->next = *bucket;
        *bucket = found;
        text->entry_count++;
    }
    *compiled = found->compiled;
    return FTEN_OK;
}
