#include "engines/job.h"

#include "ir/scheme.h"

double ften_job_axis_value(const ften_job *job, const ften_load *load, int64_t position)
{
    const ften_axis *axis = &job->axes[load->axis];
    int64_t tapped = ften_job_tap_position(job, load->axis, load->taps[load->axis], position);
    int64_t index = ften_border_map(axis->border, tapped, axis->first, axis->last);
    switch (load->kind) {
    case FTEN_LOAD_COORDINATE:
        return ften_axis_coordinate(axis, index);
    case FTEN_LOAD_INSIDE:
        return tapped == index;
    case FTEN_LOAD_IS_LAST:
        return index == axis->last;
    case FTEN_LOAD_STEP_FACTOR: {
        bool is_one_sided =
            axis->border == FTEN_BORDER_EDGE && (index == axis->first || index == axis->last);
        return (is_one_sided ? 1 : 0.5) / (axis->spacing * ften_axis_scale(axis, 1));
    }
    case FTEN_LOAD_RISE_WEIGHT:
        return ften_scheme_weight(axis, load->term, index);
    case FTEN_LOAD_WIDTH:
        return ften_axis_width(axis, index);
    case FTEN_LOAD_SHARE:
        return ften_axis_share(axis, index);
    case FTEN_LOAD_SEAM_GAIN:
        return ften_axis_seam_gain(axis, index);
    default:
        return (double)index;
    }
}
