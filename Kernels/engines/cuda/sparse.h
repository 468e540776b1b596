/* A mesh's sparse operator on a GPU. */
#ifndef FTEN_ENGINES_CUDA_SPARSE_H
#define FTEN_ENGINES_CUDA_SPARSE_H

#include "engines/cuda/engine.h"
#include "mesh/sparse.h"

/* Gives the bits that ften_sparse_apply gives, for the rows of the results' extent along x.
 * `extras` is null, or for each input its boundary samples; `results` has the operator's width of
 * columns for each input. All lie on the host or on the session's GPU. The weights stay in the
 * device cache. FTEN_NO_MEMORY if they and the columns do not fit. */
ften_status ften_cuda_apply_sparse(ften_cuda_session *session, const ften_sparse *sparse,
                                   const ften_column *inputs, const ften_column *extras,
                                   int input_count, const ften_column *results,
                                   const ften_run_options *options, ften_report *report,
                                   ften_error *error);

#endif
