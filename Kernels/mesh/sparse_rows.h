/* How a sparse operator is stored, and how it is built row by row. */
#ifndef FTEN_MESH_SPARSE_ROWS_H
#define FTEN_MESH_SPARSE_ROWS_H

#include "mesh/ranges.h"

/* Rows come in blocks of FTEN_RANGE_LENGTH, whose entries lie in the order in which threads
 * finished them, and one entry of zeros follows. A gradient's row is the sum of each weight times
 * the neighbour's difference from the row's own sample. A conversion's is the mean of its
 * neighbours, which is NaN without any. */
struct ften_sparse {
    ften_dtype real;
    int width;
    int64_t row_count;
    int64_t source_count;
    int64_t extra_count;
    int64_t entry_count;
    int64_t *block_starts;                 /* each block's first entry */
    uint32_t *row_ends;                    /* counted from that */
    int32_t *neighbours;                   /* extra sample n is ~n */
    void *weights;                         /* of a gradient: three for each entry */
    _Atomic uint64_t device_identities[4]; /* of these lists; 0 until a GPU takes a copy */
};

typedef struct ften_row_entry {
    ften_vec weight;
    int32_t sample;
    uint32_t slot; /* in the row's table */
} ften_row_entry;

/* All zero is empty, and setting `count` to 0 empties it. */
typedef struct ften_sparse_row {
    ften_row_entry *entries;
    uint32_t count;
    uint32_t capacity;
    /* Open addressing, with four slots to an entry. A slot is taken only if the entry that it
     * names points back to it, so the table is never cleared. */
    uint32_t *table;
    bool has_failed; /* memory ran out, and entries were lost */
} ften_sparse_row;

bool ften_row_grow(ften_sparse_row *row);
void ften_row_release(ften_sparse_row *row);

/* Not for a row that ften_row_add fills. */
static inline void ften_row_append(ften_sparse_row *row, int64_t sample, ften_vec weight)
{
    if (row->count < row->capacity || ften_row_grow(row))
        row->entries[row->count++] = (ften_row_entry){weight, (int32_t)sample, 0};
}

static inline uint32_t ften_row_first_slot(int64_t sample)
{
    return (sample * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
}

static inline bool ften_row_slot_is_taken(const ften_sparse_row *row, uint32_t slot)
{
    return row->table[slot] < row->count && row->entries[row->table[slot]].slot == slot;
}

/* Adds to the sample's entry, making one if there is none. */
static inline void ften_row_add(ften_sparse_row *row, int64_t sample, ften_vec weight)
{
    if (row->count == row->capacity && !ften_row_grow(row))
        return;
    uint32_t mask = 4 * row->capacity - 1, slot = ften_row_first_slot(sample) & mask;
    for (; ften_row_slot_is_taken(row, slot); slot = (slot + 1) & mask) {
        ften_row_entry *entry = &row->entries[row->table[slot]];
        if (entry->sample == sample) {
            entry->weight = ften_vec_add(entry->weight, weight);
            return;
        }
    }
    row->table[slot] = row->count;
    row->entries[row->count++] = (ften_row_entry){weight, (int32_t)sample, slot};
}

/* Fills `row`, which is empty. `spares` are two more rows, to work in. */
typedef void ften_row_maker(const ften_open_mesh *mesh, const void *context, int64_t number,
                            ften_sparse_row *row, ften_sparse_row spares[2]);

/* Makes the operator, as the first part of an empty product. `header` has its type, its width and
 * its counts of rows, sources and extras. */
ften_status ften_sparse_build(const ften_open_mesh *mesh, const ften_sparse *header,
                              ften_row_maker *make_row, const void *context, ften_product *product,
                              ften_error *error);

#endif
