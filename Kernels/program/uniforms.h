/* What is the same for all samples, computed once in float64. */
#ifndef FTEN_PROGRAM_UNIFORMS_H
#define FTEN_PROGRAM_UNIFORMS_H

#include "engines/job.h"
#include "ir/geometry.h"

/* Fills `values`, one per node, for the nodes that do not vary. Those that need a later stage's
 * totals, or null ones, get no meaningful value. Returns whether a 64-bit integer was rounded. */
bool ften_evaluate_uniforms(const ften_graph *graph, const ften_piece *piece,
                            const ften_geometry *geometry, const ften_partial *totals,
                            double *values);

#endif
