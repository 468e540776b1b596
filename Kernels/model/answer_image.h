/* The image of a finer or coarser answer. A point stands for the voxel around it, so both kinds of
 * samples keep their outer bounds. */
#ifndef FTEN_MODEL_ANSWER_IMAGE_H
#define FTEN_MODEL_ANSWER_IMAGE_H

#include "model/form.h"

/* Refuses an image that a coarsening does not divide. */
ften_status ften_check_coarsening(const ften_answer_form *answer, const ften_model_grid *grid,
                                  ften_error *error);

/* The answer's share of a piece that has these samples. `is_continued` has a bit for each axis
 * along which the next piece repeats the last plane of points; so will its share. */
ften_extent ften_answer_share(const ften_answer_form *answer, const ften_model_grid *grid,
                              ften_association association, ften_extent own, unsigned is_continued);

/* The input's samples that those of the answer stand for. */
ften_extent ften_samples_behind(const ften_answer_form *answer, const ften_model_grid *grid,
                                ften_extent share);

/* Turns a piece's mesh into that of its share. `corner` is where the whole image starts in the
 * piece's indices. */
ften_status ften_answer_mesh(const ften_answer_form *answer, const ften_model_grid *grid,
                             ften_association association, const int64_t corner[3],
                             ften_extent share, ften_mesh *mesh, ften_error *error);

#endif
