#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "mesh/sparse_rows.h"

#include <stdatomic.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64,
    MOST_CAPACITY = 1 << 28,
    SAMPLED_ROWS = 256
};

void ften_row_release(ften_sparse_row *row)
{
    free(row->entries);
    free(row->table);
}

bool ften_row_grow(ften_sparse_row *row)
{
    ften_sparse_row old = *row,
                    grown = {.capacity = row->capacity ? 2 * row->capacity : FIRST_CAPACITY};
    if (!row->has_failed && grown.capacity <= MOST_CAPACITY) {
        grown.entries = malloc(grown.capacity * sizeof *grown.entries);
        grown.table = calloc(4 * (size_t)grown.capacity, sizeof *grown.table);
    }
    if (!grown.entries || !grown.table) {
        ften_row_release(&grown);
        row->has_failed = true;
        return false;
    }
    uint32_t mask = 4 * grown.capacity - 1;
    for (; grown.count < old.count; grown.count++) {
        ften_row_entry entry = old.entries[grown.count];
        entry.slot = ften_row_first_slot(entry.sample) & mask;
        while (ften_row_slot_is_taken(&grown, entry.slot))
            entry.slot = (entry.slot + 1) & mask;
        grown.table[entry.slot] = grown.count;
        grown.entries[grown.count] = entry;
    }
    ften_row_release(&old);
    *row = grown;
    return true;
}

typedef struct building {
    ften_sparse *sparse;
    ften_row_maker *make_row;
    const void *context;
    size_t weight_bytes; /* of one entry */
    int64_t room;        /* for entries */
    _Atomic int64_t needed;
} building;

typedef struct workbench {
    ften_sparse_row rows[3];
    ften_scratch neighbours, weights;
} workbench;

static bool make_row(const ften_open_mesh *mesh, const building *build, int64_t number,
                     workbench *bench)
{
    ften_sparse_row *rows = bench->rows;
    rows[0].count = 0;
    build->make_row(mesh, build->context, number, rows, rows + 1);
    return !rows[0].has_failed && !rows[1].has_failed && !rows[2].has_failed;
}

static void clear(workbench *bench)
{
    for (int i = 0; i < 3; i++)
        ften_row_release(&bench->rows[i]);
    free(bench->neighbours.data);
    free(bench->weights.data);
}

static bool pack_row(const building *build, int64_t start, workbench *bench)
{
    const ften_sparse_row *row = bench->rows;
    int64_t end = start + row->count;
    int32_t *neighbours = ften_scratch_reserve(&bench->neighbours, end, sizeof *neighbours);
    void *weights = ften_scratch_reserve(&bench->weights, end, build->weight_bytes);
    if (!neighbours || !weights || end > UINT32_MAX)
        return false;
    for (int64_t at = start; at < end; at++) {
        const ften_row_entry *entry = &row->entries[at - start];
        ften_vec weight = entry->weight;
        neighbours[at] = entry->sample;
        if (build->weight_bytes == sizeof weight) {
            ((ften_vec *)weights)[at] = weight;
        } else if (build->weight_bytes) {
            float *rounded = (float *)weights + 3 * at;
            rounded[0] = (float)weight.x;
            rounded[1] = (float)weight.y;
            rounded[2] = (float)weight.z;
        }
    }
    return true;
}

static bool build_block(const ften_open_mesh *mesh, void *context, ften_sample_range rows)
{
    building *build = context;
    ften_sparse *sparse = build->sparse;
    workbench bench = {0};
    int64_t count = 0;
    bool has_memory = true;
    for (int64_t number = rows.first; number < rows.end && has_memory; number++) {
        has_memory = make_row(mesh, build, number, &bench) && pack_row(build, count, &bench);
        sparse->row_ends[number] = count += bench.rows->count;
    }
    int64_t start = atomic_fetch_add(&build->needed, count);
    sparse->block_starts[rows.first / FTEN_RANGE_LENGTH] = start;
    if (has_memory && count && start + count <= build->room) {
        memcpy(sparse->neighbours + start, bench.neighbours.data, count * sizeof(int32_t));
        memcpy((char *)sparse->weights + start * build->weight_bytes, bench.weights.data,
               count * build->weight_bytes);
    }
    clear(&bench);
    return has_memory;
}

/* Twice what some rows suggest. Memory that is never touched costs nothing. */
static ften_status guess_room(const ften_open_mesh *mesh, building *build, ften_error *error)
{
    int64_t row_count = build->sparse->row_count, entries = 0;
    int64_t samples = ften_min(SAMPLED_ROWS, (row_count + 7) / 8);
    workbench bench = {0};
    bool has_memory = true;
    for (int64_t i = 0; i < samples && has_memory; i++) {
        has_memory = make_row(mesh, build, (int64_t)(ften_mix(i, 0) % row_count), &bench);
        entries += bench.rows->count;
    }
    clear(&bench);
    build->room = samples ? 2 * (entries / samples + 1) * row_count : 0;
    return has_memory ? FTEN_OK : ften_fail_memory(error);
}

static ften_status build_blocks(const ften_open_mesh *mesh, building *build, ften_product *product,
                                ften_error *error)
{
    ften_sparse *sparse = build->sparse;
    sparse->neighbours = ften_product_allocate(product, build->room + 1, sizeof(int32_t), error);
    sparse->weights = ften_product_allocate(product, build->room + 1, build->weight_bytes, error);
    if (!sparse->neighbours || !sparse->weights)
        return FTEN_NO_MEMORY;
    build->needed = 0;
    return ften_for_ranges(mesh, sparse->row_count, build_block, build, error);
}

ften_status ften_sparse_build(const ften_open_mesh *mesh, const ften_sparse *header,
                              ften_row_maker *row_maker, const void *context, ften_product *product,
                              ften_error *error)
{
    ften_sparse *sparse = ften_product_allocate(product, 1, sizeof *sparse, error);
    if (!sparse)
        return FTEN_NO_MEMORY;
    *sparse = *header;
    sparse->block_starts =
        ften_product_allocate(product, ften_range_count(sparse->row_count), sizeof(int64_t), error);
    sparse->row_ends = ften_product_allocate(product, sparse->row_count, sizeof(uint32_t), error);
    if (!sparse->block_starts || !sparse->row_ends)
        return FTEN_NO_MEMORY;

    building build = {.sparse = sparse,
                      .make_row = row_maker,
                      .context = context,
                      .weight_bytes = sparse->width == 3 ? 3 * ften_dtype_size(sparse->real) : 0};
    int64_t bytes_without_entries = product->bytes;
    FTEN_TRY(guess_room(mesh, &build, error));
    FTEN_TRY(build_blocks(mesh, &build, product, error));
    if (build.needed > build.room) {
        ften_host_free(product->parts[--product->part_count]);
        ften_host_free(product->parts[--product->part_count]);
        build.room = build.needed;
        FTEN_TRY(build_blocks(mesh, &build, product, error));
    }
    sparse->entry_count = build.needed;
    sparse->neighbours[sparse->entry_count] = 0;
    memset((char *)sparse->weights + sparse->entry_count * build.weight_bytes, 0,
           build.weight_bytes);
    product->bytes = bytes_without_entries +
                     sparse->entry_count * (int64_t)(sizeof(int32_t) + build.weight_bytes);
    return FTEN_OK;
}
