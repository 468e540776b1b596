/* Reading a value at a neighbour: by recomputing it from shifted loads where that is cheap, and
 * from a stored temporary where it is not. */
#ifndef FTEN_IR_STENCIL_H
#define FTEN_IR_STENCIL_H

#include "ir/geometry.h"
#include "ir/pass.h"

typedef struct ften_node_facts {
    int32_t cost;        /* of recomputing it, capped */
    int32_t tapped_axes; /* a bit for each axis along which it already reads neighbours */
    int32_t level;       /* how many temporaries deep it is */
    int32_t wasted;      /* by recomputing it at neighbours, beyond what loading it would cost */
    bool is_stored;      /* it is a temporary, whose number is the node's index */
} ften_node_facts;

/* A graph for one kind of grid, in which every neighbour read is a load or a gather. */
typedef struct ften_stencils {
    ften_graph graph;
    ften_grid_traits traits;
    ften_border borders[3];
    ften_node_facts *facts;
    int32_t facts_count;
    int32_t facts_capacity;
} ften_stencils;

/* Extends `facts` to all nodes. False, with the graph's status set, after any failure. */
bool ften_stencils_update_facts(ften_stencils *stencils);

void ften_stencils_release(ften_stencils *stencils);

ften_value ften_stencil_column(ften_stencils *stencils, int source, int component);
ften_value ften_stencil_axis_load(ften_stencils *stencils, ften_load_kind kind, int axis);

/* For the kinds of load that have several tables. */
ften_value ften_stencil_table(ften_stencils *stencils, ften_load_kind kind, int axis, int term);

/* One of the geometry's numbers. */
ften_value ften_stencil_number(ften_stencils *stencils, int number);

/* Makes `x` a temporary, and loads it. */
ften_value ften_stencil_stored(ften_stencils *stencils, ften_value x);

/* `x` at the taps, with the borders applied to the whole of it. */
ften_value ften_stencil_shift(ften_stencils *stencils, ften_value x, const ften_tap taps[3]);

/* `x` at a computed index; FTEN_NO_VALUE keeps an axis's own. */
ften_value ften_stencil_gather(ften_stencils *stencils, ften_value x, const ften_value index[3]);

/* The same between samples. */
ften_value ften_stencil_interpolate(ften_stencils *stencils, ften_value x,
                                    const ften_value index[3]);

#endif
