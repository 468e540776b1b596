#include "support/draft.h"

#include "support/error.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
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
    char host[256] = {0};
    (void)gethostname(host, sizeof host - 1);
    name_prefix prefix;
    (void)snprintf(prefix.text, sizeof prefix.text, ".fieldtensor-%08" PRIx32 "-",
                   (uint32_t)ften_hash_bytes(FTEN_HASH_START, host, strlen(host)));
    return prefix;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static int open_folder(const ften_draft *draft)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(draft->target), draft->target);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* False if a sweep came between making the file and locking it. */
static bool claim(int descriptor)
{
    struct stat facts;
    return !(flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) &&
           !(fstat(descriptor, &facts) == 0 && facts.st_nlink == 0);
}

/* In the folder of the target, since only there is a rename one step. */
static ften_status create(ften_draft *draft, ften_error *error)
{
    for (int attempt = 0;; attempt++) {
        ften_text text = {0};
        char *path = NULL;
        ften_text_append(&text, "%.*s%s%ld-%d.tmp", folder_length(draft->target), draft->target,
                         local_prefix().text, (long)getpid(), attempt);
        FTEN_TRY(ften_text_finish(&text, &path, error));
        draft->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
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
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return ften_fail(error, FTEN_BAD_FILE, "it is not a regular file");
    if (exists ? access(target, W_OK) != 0 : errno == ENAMETOOLONG)
        return ften_fail_system(error);
    draft->target = exists ? realpath(target, NULL) : strdup(target);
    if (!draft->target)
        return ften_fail_system(error);
    FTEN_TRY(create(draft, error));
    if (exists)
        (void)fchmod(draft->descriptor, old.st_mode & 0777); /* some file systems have no modes */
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
static bool is_abandoned(int descriptor, const char *name, const name_prefix *local)
{
    struct stat facts;
    return flock(descriptor, LOCK_SH | LOCK_NB) == 0 && fstat(descriptor, &facts) == 0 &&
           facts.st_nlink > 0 &&
           (strncmp(name, local->text, strlen(local->text)) == 0 ||
            difftime(time(NULL), facts.st_mtime) > FOREIGN_DRAFT_SECONDS);
}

void ften_draft_sweep(const ften_draft *draft)
{
    int folder = open_folder(draft);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    if (!entries) {
        if (folder >= 0)
            (void)close(folder);
        return;
    }
    const name_prefix local = local_prefix();
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (name[0] != '.' || fnmatch(".fieldtensor-[0-9a-f]*-[0-9]*.tmp", name, 0) != 0)
            continue;
        int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
        if (descriptor < 0)
            continue;
        if (is_abandoned(descriptor, name, &local))
            (void)unlinkat(folder, name, 0);
        (void)close(descriptor);
    }
    (void)closedir(entries);
}

bool ften_drafts_share_folder(const ften_draft *a, const ften_draft *b)
{
    int length = folder_length(a->target);
    return length == folder_length(b->target) && strncmp(a->target, b->target, (size_t)length) == 0;
}

ften_status ften_draft_sync(const ften_draft *draft, ften_error *error)
{
    return fsync(draft->descriptor) == 0 ? FTEN_OK : ften_fail_system(error);
}

static void forget(ften_draft *draft)
{
    (void)close(draft->descriptor);
    free(draft->path);
    draft->path = NULL;
}

ften_status ften_draft_commit(ften_draft *draft, ften_error *error)
{
    if (rename(draft->path, draft->target) != 0)
        return ften_fail_system(error);
    forget(draft);
    return FTEN_OK;
}

void ften_draft_release(ften_draft *draft)
{
    if (draft->path) {
        (void)unlink(draft->path);
        forget(draft);
    }
    free(draft->target);
    *draft = (ften_draft){0};
}

/* The wait is bounded, because the holder may be a script that is waiting for this process. */
int ften_folder_lock(const ften_draft *draft)
{
    int folder = open_folder(draft);
    for (int waited = 0; folder >= 0 && waited < LOCK_WAIT_MILLISECONDS; waited++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return folder;
}

void ften_folder_unlock(int lock)
{
    if (lock >= 0)
        (void)close(lock);
}
