/* Finds, among many boxes, those that meet another, in time that hardly grows with their number. */
#ifndef FTEN_MESH_BOX_TREE_H
#define FTEN_MESH_BOX_TREE_H

#include "mesh/box.h"
#include "support/arena.h"

/* A closed box of positions or indices. */
typedef struct ften_bounds {
    double low[3];
    double high[3];
} ften_bounds;

typedef struct ften_box_entry {
    ften_bounds bounds;
    int number;     /* the caller's */
    uint64_t order; /* private */
} ften_box_entry;

typedef struct ften_box_tree {
    ften_box_entry *entries;
    int count;
    ften_bounds *branches; /* around each run of entries, at the place where that is halved */
} ften_box_tree;

ften_bounds ften_bounds_of_extent(ften_extent extent);
ften_bounds ften_bounds_join(ften_bounds a, const ften_bounds *b);
bool ften_bounds_meet(const ften_bounds *a, const ften_bounds *b);

/* Reorders `entries` and keeps them. False when memory runs out. */
bool ften_box_tree_build(ften_box_entry *entries, int count, ften_arena *arena,
                         ften_box_tree *tree);

/* Writes the numbers of the entries that meet `bounds`, ascending, and returns how many. `numbers`
 * has room for every entry. */
int ften_box_tree_find(const ften_box_tree *tree, const ften_bounds *bounds, int *numbers);

#endif
