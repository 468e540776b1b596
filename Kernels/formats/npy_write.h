/* Committing a .npy file together with another. */
#ifndef FTEN_FORMATS_NPY_WRITE_H
#define FTEN_FORMATS_NPY_WRITE_H

#include "fieldtensor/npy.h"
#include "support/draft.h"

/* All of ften_npy_writer_commit but its last step. The draft belongs to the writer. */
ften_status ften_npy_writer_finish(ften_npy_writer *writer, ften_draft **draft, ften_error *error);

#endif
