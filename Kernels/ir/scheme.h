/* A finite difference along one axis, as a weighted sum of the rises from each sample of a window
 * to the next. One table of weights by index serves uneven steps, higher orders and one-sided ends,
 * and a constant gives exactly 0. */
#ifndef FTEN_IR_SCHEME_H
#define FTEN_IR_SCHEME_H

#include "ir/axis.h"
#include "ir/pass.h"

enum {
    FTEN_HIGHEST_ORDER = 6,
    FTEN_MOST_RISES = FTEN_HIGHEST_ORDER + 2,
    FTEN_LONG_AXIS = FTEN_HIGHEST_ORDER + 3 /* from this length on, all axes get the same schemes */
};

typedef struct ften_scheme {
    int derivative;    /* 1 or 2 */
    int before, after; /* how many samples the window has on either side of its centre */
    bool is_bounded;   /* what lies outside the axis has no weight */
    int inward;        /* the centre keeps this far from the ends */
    /* Off its centre a second difference loses an order, so there it takes one sample more. */
    bool widens_at_ends;
} ften_scheme;

/* The central difference of that order, or of the highest that a bounded axis has samples for. It
 * has no rises if there are too few for any. */
ften_scheme ften_central_scheme(int derivative, int order, bool is_bounded, int64_t length);

int ften_scheme_rise_count(ften_scheme scheme);

/* The samples that a rise goes from and to. Rises that are equally far from the two ends of their
 * list lie on opposite sides of the window. */
void ften_scheme_rise_taps(ften_scheme scheme, int rise, ften_tap *from, ften_tap *to);

/* The `term` of the load that gives a rise's weight. */
int ften_scheme_term(ften_scheme scheme, int rise);

/* That weight for the sample at `index`, less the axis's scale. */
double ften_scheme_weight(const ften_axis *axis, int term, int64_t index);

#endif
