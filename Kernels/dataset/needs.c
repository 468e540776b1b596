/* What a calculation asks of a pipeline before there is any data. */
#include "fieldtensor/calculation.h"

#include "fieldtensor/language.h"
#include "mesh/box.h"

#include <limits.h>

static int64_t layers_for(const int64_t halo[3], const ften_demand *demand, int rank_count)
{
    ften_extent whole = demand->whole_extent ? *demand->whole_extent : FTEN_EMPTY_EXTENT;
    int64_t layers = 0;
    for (int axis = 0; axis < 3 && demand->piece_count > 1; axis++) {
        int64_t depth = ften_length(&whole, axis) - 1;
        if (halo[axis] != FTEN_HALO_UNBOUNDED &&
            (ften_extent_is_empty(&whole) || halo[axis] <= depth))
            layers = ften_max(layers, halo[axis]);
        /* Ranks fetch whole axes from each other, for only the arrays read. Pieces that come one
         * after another cannot; layers as deep as the grid bring them all of it. */
        else if (demand->piece_count > rank_count)
            layers = ften_max(layers, depth);
    }
    return layers;
}

ften_needs ften_calculation_needs(const ften_calculation *calculation, const ften_demand *demand,
                                  int rank_count)
{
    ften_text_needs text;
    const ften_compile_options *options = &calculation->options;
    if (demand->spacing
            ? ften_text_inspect_image(calculation->program, options, demand->spacing, &text, NULL)
            : ften_text_inspect(calculation->program, options, &text, NULL))
        return (ften_needs){.ghost_layers = demand->ghost_layers};
    int64_t layers = demand->ghost_layers + layers_for(text.halo, demand, rank_count);
    return (ften_needs){.is_empty = text.is_empty,
                        .reads_time = text.may_read_time,
                        .reads_other_steps = text.may_read_other_steps,
                        .ghost_layers = (int)ften_min(layers, INT_MAX / 2)};
}
