/* Replacing a file in one step, by a draft that is written beside it. A failure's message lacks the
 * path. */
#ifndef FTEN_SUPPORT_DRAFT_H
#define FTEN_SUPPORT_DRAFT_H

#include "fieldtensor/status.h"
#include "support/platform.h"

/* All zero is no draft. Release it whatever the calls return. */
typedef struct ften_draft {
    char *target;   /* with links followed, so that a link stays a link */
    char *path;     /* null unless the draft is there and open */
    int descriptor; /* holds a lock, which tells other writers that this one lives */
} ften_draft;

/* Starts an empty draft with the permissions of the file that it will replace. */
ften_status ften_draft_open(ften_draft *draft, const char *target, ften_error *error);

/* The same, with its whole content. */
ften_status ften_draft_write(ften_draft *draft, const char *target, const char *text, size_t length,
                             ften_error *error);

/* Removes from the draft's folder the drafts of writers that have died. */
void ften_draft_sweep(const ften_draft *draft);

/* By their paths alone. */
bool ften_drafts_share_folder(const ften_draft *a, const ften_draft *b);

/* Waits until the content is on the disk. */
ften_status ften_draft_sync(const ften_draft *draft, ften_error *error);

/* Puts the draft in place. */
ften_status ften_draft_commit(ften_draft *draft, ften_error *error);

/* Removes a draft that was not committed. */
void ften_draft_release(ften_draft *draft);

/* Takes turns with other writers that commit several drafts in this folder, where the file system
 * allows it. Pass the result to ften_folder_unlock. */
int ften_folder_lock(const ften_draft *draft);

#endif
