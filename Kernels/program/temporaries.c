#include "program/temporaries.h"

#include "fieldtensor/memory.h"
#include "support/error.h"

#include <stdlib.h>

ften_status ften_hold_temporary(ften_temporaries *self, int number, int count, int64_t bytes,
                                ften_cuda_session *session, ften_error *error)
{
    if (!self->held) {
        if (!(self->held = calloc(2 * (size_t)count, sizeof *self->held)))
            return ften_fail_memory(error);
        self->spare = &self->held[count];
        self->count = count;
    }
    ften_buffer *made = &self->held[number];
    self->held_count++;
    for (int i = self->spare_count - 1; i >= 0; i--) {
        if (self->spare[i].bytes == bytes) {
            *made = self->spare[i];
            self->spare[i] = self->spare[--self->spare_count];
            return FTEN_OK;
        }
    }
    made->bytes = bytes;
    if (session && (made->data = ften_cuda_temporary(session, bytes, &made->device)))
        return FTEN_OK;
    made->device = (ften_device){.kind = FTEN_CPU};
    return ften_host_allocate(bytes, 1, &made->data, error);
}

void ften_retire_temporary(ften_temporaries *self, int number)
{
    if (!self->held || !self->held[number].data)
        return;
    self->spare[self->spare_count++] = self->held[number];
    self->held[number] = (ften_buffer){0};
    self->held_count--;
}

void ften_free_spare(ften_temporaries *self, ften_cuda_session *session)
{
    while (self->spare_count) {
        const ften_buffer *spare = &self->spare[--self->spare_count];
        if (spare->device.kind == FTEN_CPU)
            ften_host_free(spare->data);
        else if (session)
            ften_cuda_free_temporary(session, spare->data);
    }
}

void ften_temporaries_release(ften_temporaries *self)
{
    for (int i = 0; i < self->count; i++)
        ften_retire_temporary(self, i);
    ften_free_spare(self, NULL);
    free(self->held);
    *self = (ften_temporaries){0};
}
