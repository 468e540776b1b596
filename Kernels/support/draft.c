#include "support/draft.h"

#include "support/error.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    FOREIGN_DRAFT_SECONDS = 3600,
    LOCK_WAIT_MILLISECONDS = 2000
};

typedef struct name_prefix {
    char text[32];
} name_prefix;

/* How the drafts that are made on this machine start. */
static name_prefix local_prefix(void)
{
    char host[FTEN_HOST_NAME_SIZE];
    ften_host_name(host);
    name_prefix prefix;
    (void)snprintf(prefix.text, sizeof prefix.text, ".fieldtensor-%08" PRIx32 "-",
                   (uint32_t)ften_hash_bytes(FTEN_HASH_START, host, strlen(host)));
    return prefix;
}

/* Names something in the folder of the target. */
static bool beside(const ften_draft *draft, const char *name, char path[FTEN_PATH_SIZE])
{
    return snprintf(path, FTEN_PATH_SIZE, "%.*s%s", ften_folder_length(draft->target),
                    draft->target, name) < FTEN_PATH_SIZE;
}

/* False if a sweep came between making the file and locking it. */
static bool claim(int descriptor)
{
    ften_file_facts facts;
    return (ften_descriptor_try_lock(descriptor, true) || errno != EWOULDBLOCK) &&
           (!ften_descriptor_facts(descriptor, &facts) || facts.has_name);
}

/* In the folder of the target, since only there is a rename one step. */
static ften_status create(ften_draft *draft, ften_error *error)
{
    for (int attempt = 0;; attempt++) {
        ften_text text = {0};
        char *path = NULL;
        ften_text_append(&text, "%.*s%s%ld-%d.tmp", ften_folder_length(draft->target),
                         draft->target, local_prefix().text, (long)getpid(), attempt);
        FTEN_TRY(ften_text_finish(&text, &path, error));
        draft->descriptor = ften_descriptor_open(path, FTEN_OPEN_NEW);
        if (draft->descriptor >= 0 && claim(draft->descriptor)) {
            draft->path = path;
            return FTEN_OK;
        }
        ften_status status = FTEN_OK;
        if (draft->descriptor >= 0)
            (void)close(draft->descriptor);
        else if (errno != EEXIST)
            status = ften_fail_system(error);
        free(path);
        FTEN_TRY(status);
    }
}

ften_status ften_draft_open(ften_draft *draft, const char *target, ften_error *error)
{
    if (!target || !*target)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "no file name is given");
    ften_file_facts old;
    bool exists = ften_path_facts(target, &old);
    if (exists && !old.is_regular)
        return ften_fail(error, FTEN_BAD_FILE, "it is not a regular file");
    if (exists ? !ften_path_is_writable(target) : errno == ENAMETOOLONG || errno == EILSEQ)
        return ften_fail_system(error);
    draft->target = exists ? ften_path_resolve(target) : strdup(target);
    if (!draft->target)
        return ften_fail_system(error);
    FTEN_TRY(create(draft, error));
    if (exists)
        ften_copy_permissions(draft->target, draft->path, draft->descriptor);
    return FTEN_OK;
}

ften_status ften_draft_write(ften_draft *draft, const char *target, const char *text, size_t length,
                             ften_error *error)
{
    FTEN_TRY(ften_draft_open(draft, target, error));
    return ften_file_move_bytes(draft->descriptor, true, (void *)text, (int64_t)length, 0, error);
}

/* On some shared file systems a lock is seen only on its own machine, so a draft from another must
 * also have rested for long. */
static bool is_abandoned(int descriptor, const char *name)
{
    const name_prefix local = local_prefix();
    ften_file_facts facts;
    return ften_descriptor_try_lock(descriptor, false) &&
           ften_descriptor_facts(descriptor, &facts) && facts.has_name &&
           (strncmp(name, local.text, strlen(local.text)) == 0 ||
            time(NULL) - facts.modified / 1000000000 > FOREIGN_DRAFT_SECONDS);
}

/* After the first word: the machine, the process and the attempt. */
static bool is_drafts_name(const char *name)
{
    const char *rest = strchr(name, '-');
    for (int i = 0; i < 3; i++) {
        size_t digits = *rest == '-' ? strspn(rest + 1, "0123456789abcdef") : 0;
        if (!digits)
            return false;
        rest += 1 + digits;
    }
    return strcmp(rest, ".tmp") == 0;
}

static bool remove_if_abandoned(void *draft, const char *name)
{
    char path[FTEN_PATH_SIZE];
    if (!is_drafts_name(name) || !beside(draft, name, path))
        return true;
    int descriptor = ften_descriptor_open(path, FTEN_OPEN_UNLESS_LINK);
    if (descriptor < 0)
        return true;
    if (is_abandoned(descriptor, name))
        (void)ften_path_remove(path);
    (void)close(descriptor);
    return true;
}

void ften_draft_sweep(const ften_draft *draft)
{
    char folder[FTEN_PATH_SIZE];
    if (beside(draft, ".", folder))
        ften_folder_visit(folder, ".fieldtensor-*.tmp", remove_if_abandoned, (void *)draft);
}

bool ften_drafts_share_folder(const ften_draft *a, const ften_draft *b)
{
    int length = ften_folder_length(a->target);
    return length == ften_folder_length(b->target) &&
           strncmp(a->target, b->target, (size_t)length) == 0;
}

ften_status ften_draft_sync(const ften_draft *draft, ften_error *error)
{
    return ften_descriptor_sync(draft->descriptor) ? FTEN_OK : ften_fail_system(error);
}

static void forget(ften_draft *draft)
{
    (void)close(draft->descriptor);
    free(draft->path);
    draft->path = NULL;
}

ften_status ften_draft_commit(ften_draft *draft, ften_error *error)
{
    if (!ften_path_replace(draft->path, draft->target))
        return ften_fail_system(error);
    forget(draft);
    return FTEN_OK;
}

void ften_draft_release(ften_draft *draft)
{
    if (draft->path) {
        (void)ften_path_remove(draft->path);
        forget(draft);
    }
    free(draft->target);
    *draft = (ften_draft){0};
}

/* The wait is bounded, because the holder may be a script that is waiting for this process. */
int ften_folder_lock(const ften_draft *draft)
{
    char folder[FTEN_PATH_SIZE];
    return beside(draft, ".", folder) ? ften_folder_lock_within(folder, LOCK_WAIT_MILLISECONDS)
                                      : -1;
}
