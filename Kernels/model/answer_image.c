#include "model/answer_image.h"

#include "dataset/lattice.h"
#include "support/error.h"

#include <inttypes.h>
#include <limits.h>

ften_status ften_check_coarsening(const ften_answer_form *answer, const ften_model_grid *grid,
                                  ften_error *error)
{
    for (int a = 0; a < 3; a++)
        if (grid->lengths[a] % answer->coarser[grid->letters[a]])
            return ften_fail(error, FTEN_BAD_SHAPE,
                             "the model's answer is coarser by %" PRId64
                             ", which does not divide the image's %" PRId64
                             " samples along %c; cut it with Extract Subset",
                             answer->coarser[grid->letters[a]], grid->lengths[a], "xyz"[a]);
    return FTEN_OK;
}

ften_extent ften_answer_share(const ften_answer_form *answer, const ften_model_grid *grid,
                              ften_association association, ften_extent own, unsigned is_continued)
{
    ften_extent share = FTEN_EMPTY_EXTENT;
    for (int a = 0; a < 3 && !ften_extent_is_empty(&own); a++) {
        int64_t finer = answer->finer[grid->letters[a]];
        int64_t coarser = answer->coarser[grid->letters[a]];
        int64_t first = ften_first(&own, a) * finer / coarser;
        int64_t end = (ften_last(&own, a) + 1) * finer;
        int64_t last = association == FTEN_CELL_DATA ? end / coarser - 1
                       : is_continued >> a & 1       ? (end - finer) / coarser
                                                     : (end - 1) / coarser;
        ften_set_range(&share, a, first, last);
    }
    return ften_extent_is_empty(&share) ? FTEN_EMPTY_EXTENT : share;
}

ften_extent ften_samples_behind(const ften_answer_form *answer, const ften_model_grid *grid,
                                ften_extent share)
{
    for (int a = 0; a < 3; a++) {
        int64_t finer = answer->finer[grid->letters[a]];
        int64_t coarser = answer->coarser[grid->letters[a]];
        ften_set_range(&share, a, ften_first(&share, a) / finer * coarser,
                       (ften_last(&share, a) / finer + 1) * coarser - 1);
    }
    return share;
}

ften_status ften_answer_mesh(const ften_answer_form *answer, const ften_model_grid *grid,
                             ften_association association, const int64_t corner[3],
                             ften_extent share, ften_mesh *mesh, ften_error *error)
{
    const ften_mesh old = *mesh;
    if (old.kind != FTEN_MESH_IMAGE)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "a finer or coarser answer needs an image, not a rectilinear or "
                         "curvilinear grid; apply Resample To Image first");
    for (int a = 0; a < 3; a++) {
        int64_t finer = answer->finer[grid->letters[a]];
        int64_t coarser = answer->coarser[grid->letters[a]];
        double ratio = (double)coarser / (double)finer;
        int64_t new_corner = corner[a] * finer / coarser;
        bool is_flat = ften_length(&old.extent, a) == 1;
        bool has_thick_cells = association == FTEN_CELL_DATA && (!is_flat || finer > 1);
        /* In old steps: from the first sample's place to its outer face. */
        double half = association == FTEN_CELL_DATA && !is_flat ? 0 : 0.5;
        double shift =
            (double)corner[a] - half - ((double)new_corner - (has_thick_cells ? 0 : half)) * ratio;
        for (int world = 0; world < 3; world++)
            mesh->origin[world] += shift * ften_image_step(&old, world, a);
        mesh->spacing[a] = old.spacing[a] * (double)coarser / (double)finer;
        int64_t first = new_corner + ften_first(&share, a);
        int64_t last = new_corner + ften_last(&share, a) + has_thick_cells;
        if (first < INT_MIN || last > INT_MAX)
            return ften_fail(error, FTEN_TOO_LARGE, "the answer's extent is beyond 32 bits");
        ften_set_range(&mesh->extent, a, first, last);
    }
    if (ften_extent_is_empty(&share))
        mesh->extent = FTEN_EMPTY_EXTENT;
    return FTEN_OK;
}
