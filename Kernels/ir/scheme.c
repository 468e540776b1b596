#include "ir/scheme.h"

#include "mesh/box.h"

#include <math.h>

ften_scheme ften_central_scheme(int derivative, int order, bool is_bounded, int64_t length)
{
    int radius = order / 2;
    ften_scheme scheme = {.derivative = derivative, .is_bounded = is_bounded};
    if (is_bounded && derivative == 1 && (order == 2 || length == 2)) {
        radius = 1; /* and the ends have two samples, as in numpy.gradient */
    } else if (is_bounded) {
        radius = scheme.inward = (int)ften_min(radius, (length - 1) / 2);
        scheme.widens_at_ends = derivative == 2 && order > 2 && length >= order + 3;
    }
    scheme.before = scheme.after = radius;
    return scheme;
}

int ften_scheme_rise_count(ften_scheme scheme)
{
    return scheme.before + scheme.after + 2 * scheme.widens_at_ends;
}

/* Of the sample that the rise starts from, relative to the window's centre. */
static int start_of(ften_scheme scheme, int rise)
{
    return rise - scheme.before - scheme.widens_at_ends;
}

void ften_scheme_rise_taps(ften_scheme scheme, int rise, ften_tap *from, ften_tap *to)
{
    int start = start_of(scheme, rise);
    *from = (ften_tap){start, scheme.inward};
    *to = (ften_tap){start + 1, scheme.inward};
    /* The added samples come from a wider margin, so that they reach no farther elsewhere. */
    if (start < -scheme.before)
        *from = (ften_tap){-scheme.before, scheme.inward + 1};
    if (start == scheme.after)
        *to = (ften_tap){scheme.after, scheme.inward + 1};
}

/* A term has an octal digit for each of these, lowest first. */
int ften_scheme_term(ften_scheme scheme, int rise)
{
    return rise | scheme.derivative << 3 | scheme.before << 6 | scheme.after << 9 |
           scheme.is_bounded << 12 | scheme.inward << 15 | scheme.widens_at_ends << 18;
}

static ften_scheme scheme_of(int term)
{
    return (ften_scheme){term >> 3 & 7,  term >> 6 & 7,  term >> 9 & 7,
                         term >> 12 & 7, term >> 15 & 7, term >> 18 & 7};
}

/* The derivative at 0 of the polynomial that is 1 at `nodes[own]` and 0 at the others. */
static double lagrange_derivative(const double *nodes, int count, int own, int derivative)
{
    double taylor[3] = {1, 0, 0};
    double denominator = 1;
    for (int i = 0; i < count; i++) {
        if (i == own)
            continue;
        taylor[2] = taylor[1] - taylor[2] * nodes[i];
        taylor[1] = taylor[0] - taylor[1] * nodes[i];
        taylor[0] *= -nodes[i];
        denominator *= nodes[own] - nodes[i];
    }
    return derivative * taylor[derivative] / denominator;
}

/* These two weigh the rise from sample `start` to the next, in a window of `count` samples of which
 * the result is for `here`. Steps are in units of `unit`. */

static double fitted_weight(const ften_axis *axis, int derivative, int64_t low, int count, int here,
                            int start, double unit)
{
    double nodes[FTEN_MOST_RISES] = {0};
    for (int i = here + 1; i < count; i++)
        nodes[i] = nodes[i - 1] + ften_axis_step(axis, low + i - 1) / unit;
    for (int i = here - 1; i >= 0; i--)
        nodes[i] = nodes[i + 1] - ften_axis_step(axis, low + i) / unit;

    /* A rise is part of every sample beyond it, as seen from here. */
    int outward = start < here ? -1 : 1;
    double weight = 0;
    for (int i = start + (outward > 0); i >= 0 && i < count; i += outward)
        weight += outward * lagrange_derivative(nodes, count, i, derivative);
    return weight;
}

/* The same at the centre of even steps, without the work, which would show on a long line. */
static double central_weight(int derivative, int here, int start, double step)
{
    static const double outward[2][FTEN_HIGHEST_ORDER / 2][FTEN_HIGHEST_ORDER / 2] = {
        {{1.0 / 2}, {7.0 / 12, -1.0 / 12}, {37.0 / 60, -2.0 / 15, 1.0 / 60}},
        {{1}, {5.0 / 4, -1.0 / 12}, {49.0 / 36, -5.0 / 36, 1.0 / 90}}};
    bool is_behind = start < here;
    double weight = outward[derivative - 1][here - 1][is_behind ? here - 1 - start : start - here];
    return derivative == 1 ? weight / step : (is_behind ? -weight : weight) / (step * step);
}

double ften_scheme_weight(const ften_axis *axis, int term, int64_t index)
{
    ften_scheme scheme = scheme_of(term);
    int64_t centre = ften_clamp(index, axis->first + scheme.inward, axis->last - scheme.inward);
    int64_t low = centre - scheme.before - (scheme.widens_at_ends && index > centre);
    int64_t high = centre + scheme.after + (scheme.widens_at_ends && index < centre);
    if (scheme.is_bounded) {
        low = ften_max(low, axis->first);
        high = ften_min(high, axis->last);
    }
    int count = (int)(high - low + 1);
    int here = (int)(index - low);
    int start = (int)(centre + start_of(scheme, term & 7) - low);
    if (start < 0 || start + 1 >= count)
        return 0;
    double unit = 1 / ften_axis_scale(axis, 2);
    double weight = !axis->coordinates && count == 2 * here + 1
                        ? central_weight(scheme.derivative, here, start, axis->spacing / unit)
                        : fitted_weight(axis, scheme.derivative, low, count, here, start, unit);
    return weight / unit / (scheme.derivative == 1 ? ften_axis_scale(axis, 1) : 1);
}
