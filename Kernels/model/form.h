/* How tiles are shown to a model, and what its answers look like. A model's spatial axes are known
 * by their letters, as FTEN_AXIS_X to FTEN_AXIS_Z, which need not be the grid's. */
#ifndef FTEN_MODEL_FORM_H
#define FTEN_MODEL_FORM_H

#include "fieldtensor/model.h"
#include "fieldtensor/npy.h"
#include "model/tiling.h"

typedef struct ften_input_form {
    ften_axes axes;
    ften_dtype dtype;
    int64_t lengths[FTEN_AXIS_COUNT]; /* by letter; 0 if free, and 1 for one that the model lacks */
} ften_input_form;

typedef struct ften_answer_form {
    ften_dtype dtype;
    int channels;
    int64_t finer[3], coarser[3]; /* by letter; one of each pair is 1 */
} ften_answer_form;

/* An image as the model sees it. */
typedef struct ften_model_grid {
    int64_t lengths[3]; /* in samples */
    int letters[3];     /* of each axis of the grid */
} ften_model_grid;

/* `dtype` serves if the port has none. `channels` is 0 to take the model's word for it. */
ften_status ften_find_input_form(const ften_model_port *port, const char *axes, int channels,
                                 ften_dtype dtype, ften_input_form *form, ften_error *error);

/* A model with fewer axes than three gets those along which a flat image is long. */
ften_model_grid ften_model_grid_of(const ften_input_form *form, ften_extent samples);

/* Plans the tiles for these samples. `answer` is null while it is not known. */
ften_status ften_plan_model_tiles(const ften_model_options *options, const ften_input_form *form,
                                  const ften_answer_form *answer, const ften_model_grid *grid,
                                  ften_extent wanted, ften_tiling axes[3], ften_error *error);

/* Contiguous. */
ften_status ften_input_shape(const ften_input_form *form, const ften_model_grid *grid,
                             ften_extent box, ften_shape *shape, ften_error *error);

/* What one answer says of all. Unless `is_exact`, a tile that a coarsening does not divide may have
 * been rounded. */
ften_status ften_find_answer_form(const ften_input_form *form, const ften_shape *input,
                                  const ften_view *answer, bool is_exact, ften_answer_form *found,
                                  ften_error *error);

bool ften_answer_forms_equal(const ften_answer_form *a, const ften_answer_form *b);
bool ften_answer_keeps_grid(const ften_answer_form *answer);

/* The answer's samples for those of the input; their bounds must be multiples of a coarsening. */
ften_extent ften_answer_box(const ften_answer_form *answer, const ften_model_grid *grid,
                            ften_extent box);

/* One channel of an input or an answer, as (z, y, x) of the grid. */
ften_view ften_tensor_channel(const ften_input_form *form, const ften_model_grid *grid,
                              const ften_view *tensor, int channel);

/* The same for a part of a view of rank 1 or 3 that covers `all`. */
ften_view ften_part_of_view(ften_view view, ften_extent all, ften_extent part);

#endif
