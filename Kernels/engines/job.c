#include "engines/job.h"

static int64_t wrap(int64_t value, int64_t period)
{
    int64_t remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

int64_t ften_border_map(ften_border border, int64_t position, int64_t first, int64_t last)
{
    if (position >= first && position <= last)
        return position;
    int64_t span = last - first;
    if (border == FTEN_BORDER_PERIODIC)
        return first + wrap(position - first, span + 1);
    if (border == FTEN_BORDER_MIRROR && span > 0) {
        int64_t folded = wrap(position - first, 2 * span);
        return first + (folded <= span ? folded : 2 * span - folded);
    }
    return ften_clamp(position, first, last);
}

double ften_job_axis_value(const ften_job *job, const ften_load *load, int64_t position)
{
    int axis = load->axis;
    ften_border border = job->borders[axis];
    int64_t first = ften_first(&job->grid.whole, axis);
    int64_t last = ften_last(&job->grid.whole, axis);
    int64_t tapped = ften_job_tap_position(job, axis, load->taps[axis], position);
    int64_t index = ften_border_map(border, tapped, first, last);
    bool at_end = first < last && (index == first || index == last);
    switch (load->kind) {
    case FTEN_LOAD_COORDINATE:
        return job->grid.spacing[axis] * (double)index + job->grid.origin[axis];
    case FTEN_LOAD_INSIDE:
        return tapped == index;
    case FTEN_LOAD_STEP_FACTOR:
        return (at_end && border == FTEN_BORDER_EDGE ? 1 : 0.5) / job->grid.spacing[axis];
    case FTEN_LOAD_TRAPEZOID:
        return at_end && border != FTEN_BORDER_PERIODIC && !job->grid.cell_centred[axis] ? 0.5 : 1;
    default:
        return (double)index;
    }
}
