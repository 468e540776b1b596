/* Counting the points that lie where another does. */
#include "fieldtensor/memory.h"
#include "mesh/box.h"
#include "mesh/ranges.h"

#include <stdatomic.h>
#include <string.h>

enum {
    BATCH = 32 /* slots that are fetched before the first is needed */
};

/* Open addressing. A slot has the high half of a position's key, and then its point plus one. */
typedef struct census {
    ften_sample_mask ignored;
    const int8_t *dimensions; /* null, or negative for a point to pass over */
    _Atomic uint64_t *slots;
    uint64_t slot_count;
    _Atomic int64_t repeats;
} census;

static uint64_t first_slot(const census *table, uint64_t key)
{
    return (key & UINT32_MAX) * table->slot_count >> 32;
}

/* Whichever of several equal points comes first, all the others are counted. */
static bool is_repeat(const ften_open_mesh *mesh, const census *table, int64_t point, uint64_t key)
{
    uint64_t own = (key & ~(uint64_t)UINT32_MAX) | (point + 1);
    for (uint64_t at = first_slot(table, key);; at = at + 1 < table->slot_count ? at + 1 : 0) {
        uint64_t other = 0;
        if (atomic_compare_exchange_strong_explicit(&table->slots[at], &other, own,
                                                    memory_order_relaxed, memory_order_relaxed))
            return false;
        if ((other ^ own) >> 32)
            continue;
        ften_vec a = ften_position(mesh, point);
        ften_vec b = ften_position(mesh, (int64_t)(other & UINT32_MAX) - 1);
        if (a.x == b.x && a.y == b.y && a.z == b.z)
            return true;
    }
}

static bool count_range(const ften_open_mesh *mesh, void *context, ften_sample_range points)
{
    census *table = context;
    int64_t repeats = 0;
    for (int64_t first = points.first; first < points.end; first += BATCH) {
        int64_t count = ften_min(BATCH, points.end - first);
        uint64_t keys[BATCH];
        for (int64_t i = 0; i < count; i++) {
            keys[i] = ften_position_key(ften_position(mesh, first + i));
            __builtin_prefetch(table->slots + first_slot(table, keys[i]), 1);
        }
        for (int64_t i = 0, point = first; i < count; i++, point++)
            if (!ften_is_invalid(mesh, FTEN_POINT_DATA, point) &&
                !ften_mask_picks(table->ignored, point) &&
                (!table->dimensions || table->dimensions[point] >= 0))
                repeats += is_repeat(mesh, table, point, keys[i]);
    }
    table->repeats += repeats;
    return true;
}

static ften_status take_census(const ften_open_mesh *mesh, census *table, ften_error *error)
{
    memset((void *)table->slots, 0, table->slot_count * sizeof(uint64_t));
    table->repeats = 0;
    return ften_for_ranges(mesh, mesh->counts[FTEN_POINT_DATA], count_range, table, error);
}

static ften_status count_repeats(ften_open_mesh *mesh, const void *ignored, ften_product *product,
                                 ften_error *error)
{
    int64_t *count = ften_product_allocate(product, 1, sizeof *count, error);
    if (!count)
        return FTEN_NO_MEMORY;
    census table = {.ignored = *(const ften_sample_mask *)ignored,
                    .slot_count = 2 * mesh->counts[FTEN_POINT_DATA] + 1};
    void *slots;
    FTEN_TRY(ften_host_allocate((int64_t)table.slot_count, sizeof(uint64_t), &slots, error));
    table.slots = slots;
    ften_status status = take_census(mesh, &table, error);
    /* Most meshes have none, and are spared the search for unused points. */
    bool looks_again = table.repeats && mesh->counts[FTEN_CELL_DATA];
    if (status == FTEN_OK && looks_again)
        status = ften_mesh_dimensions(mesh, FTEN_POINT_DATA, &table.dimensions, error);
    if (status == FTEN_OK && looks_again)
        status = take_census(mesh, &table, error);
    *count = table.repeats;
    ften_host_free(slots);
    return status;
}

ften_status ften_mesh_repeated_points(ften_open_mesh *mesh, ften_sample_mask ignored,
                                      int64_t *count, ften_error *error)
{
    *count = 0;
    if (mesh->data.mesh.kind != FTEN_MESH_UNSTRUCTURED)
        return FTEN_OK;
    ften_fingerprint variant = {{ignored.bits, ignored.bits}};
    if (ignored.bytes)
        ften_fingerprint_add(&variant, ignored.bytes, mesh->counts[FTEN_POINT_DATA], mesh->threads);
    const void *made;
    FTEN_TRY(ften_mesh_product(mesh, count_repeats, &ignored, variant, &made, error));
    *count = *(const int64_t *)made;
    return FTEN_OK;
}
