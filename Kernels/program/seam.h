/* Noticing data whose last plane repeats the first, under a border that takes them for neighbours.
 */
#ifndef FTEN_PROGRAM_SEAM_H
#define FTEN_PROGRAM_SEAM_H

#include "fieldtensor/run.h"

/* The warning for the points of a piece that the program has run on, as static text; null if none
 * is due. It looks at a few lines of the host arrays that were read, along each periodic axis that
 * the piece spans. A piece spans every periodic axis along which the program reads neighbours. */
const char *ften_repeated_plane_warning(const ften_program *program, const ften_piece *piece);

#endif
