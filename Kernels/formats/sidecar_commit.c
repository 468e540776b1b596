/* Two files cannot be replaced in one step. So while the tensor is replaced, a notice stands in for
 * its JSON file, and no version of the reader accepts that. */
#include "formats/sidecar.h"

#include "formats/npy_file.h"
#include "formats/npy_write.h"
#include "support/error.h"
#include "support/file.h"

#include <string.h>

static const char notice[] = "{\"format\": \"fieldtensor-unfinished-save\"}\n";

typedef struct exchange {
    const char *path;
    ften_draft *tensor;
    ften_draft fresh;
    ften_draft notice;
    ften_draft old; /* a copy, to put back if the tensor cannot follow */
    ften_arena arena;
    int lock;
} exchange;

bool ften_sidecar_is_unfinished(const char *text)
{
    return strncmp(text, notice, strlen(notice) - 1) == 0;
}

static ften_status draft_text(ften_draft *draft, const char *path, const char *text,
                              ften_error *error)
{
    FTEN_TRY(ften_draft_write(draft, path, text, strlen(text), error));
    return ften_draft_sync(draft, error);
}

/* Leaves the files such that the tensor may be replaced. What remains to be done after that is to
 * commit the fresh draft, if it is still there. */
static ften_status make_way(exchange *self, const char *text, ften_error *error)
{
    FTEN_TRY(draft_text(&self->fresh, self->path, text, error));
    if (!ften_drafts_share_folder(&self->fresh, self->tensor))
        ften_draft_sweep(&self->fresh);
    self->lock = ften_folder_lock(self->tensor);
    if (ften_file_stamp(self->path)) {
        const char *old;
        size_t length;
        FTEN_TRY(ften_file_read(self->path, &self->arena, &old, &length, error));
        if (length == strlen(text) && strcmp(old, text) == 0) {
            ften_draft_release(&self->fresh);
            return FTEN_OK;
        }
        FTEN_TRY(ften_draft_write(&self->old, self->path, old, length, error));
    }
    if (!ften_file_stamp(self->tensor->target))
        return ften_draft_commit(&self->fresh, error);
    FTEN_TRY(draft_text(&self->notice, self->path, notice, error));
    return ften_draft_commit(&self->notice, error);
}

static void put_back(exchange *self)
{
    if (self->old.path && ften_draft_sync(&self->old, NULL) == FTEN_OK)
        (void)ften_draft_commit(&self->old, NULL);
    else if (!self->old.path && self->fresh.target)
        (void)ften_path_remove(self->fresh.target);
}

static ften_status replace_both(exchange *self, const char *text, ften_error *error)
{
    FTEN_TRY(ften_npy_blame(make_way(self, text, error), "write", self->path, error));
    ften_status status = ften_draft_commit(self->tensor, error);
    if (status != FTEN_OK) {
        put_back(self);
        return ften_npy_blame(status, "write", self->tensor->target, error);
    }
    status = self->fresh.path ? ften_draft_commit(&self->fresh, error) : FTEN_OK;
    return ften_npy_blame(status, "write", self->path, error);
}

ften_status ften_sidecar_commit(const char *path, const char *text, ften_npy_writer *tensor,
                                ften_error *error)
{
    exchange self = {.path = path, .lock = -1};
    FTEN_TRY(ften_npy_writer_finish(tensor, &self.tensor, error));
    ften_status status = replace_both(&self, text, error);
    ften_draft_release(&self.fresh);
    ften_draft_release(&self.notice);
    ften_draft_release(&self.old);
    ften_arena_release(&self.arena);
    ften_folder_unlock(self.lock);
    return status;
}
