/* What is the same for all samples, computed once in float64. */
#ifndef FTEN_PROGRAM_UNIFORMS_H
#define FTEN_PROGRAM_UNIFORMS_H

#include "program/piece.h"
#include "program/site.h"

/* Fills `values`, one per node, for the nodes that do not vary. The graph is a plan's, with one of
 * `checked` for each space, or else the program's own. Nodes that need a later stage's totals, or
 * null ones, get no meaningful value. Returns whether a 64-bit integer was rounded. */
bool ften_evaluate_uniforms(const ften_program *program, const ften_graph *graph,
                            const ften_site *site, const ften_checked_piece *checked,
                            const ften_partial *totals, double *values);

#endif
