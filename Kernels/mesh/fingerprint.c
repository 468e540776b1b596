#include "mesh/fingerprint.h"

#include "mesh/box.h"
#include "mesh/open_mesh.h"
#include "support/threads.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LANES = 4,
    STRIPE_BYTES = 16 * LANES,
    CHUNK_BYTES = 256 << 10,
    GATHERED_BYTES = 16 << 10,
    PREFETCH_BYTES = 2048
};

static inline void absorb(uint64_t lanes[LANES], const char *stripe)
{
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t words[2];
        memcpy(words, stripe + sizeof words * lane, sizeof words);
        lanes[lane] = ften_mix(words[0], words[1] ^ lanes[lane]);
    }
}

static ften_fingerprint of_chunk(const char *data, int64_t bytes, int64_t number)
{
    uint64_t lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = ften_mix(number, lane);
    int64_t at = 0;
    for (; at + STRIPE_BYTES <= bytes; at += STRIPE_BYTES) {
        __builtin_prefetch(data + ften_min(at + PREFETCH_BYTES, bytes));
        absorb(lanes, data + at);
    }
    char last[STRIPE_BYTES] = {0};
    memcpy(last, data + at, bytes - at);
    absorb(lanes, last);
    return (ften_fingerprint){
        {ften_mix(ften_mix(lanes[0], lanes[1]), ften_mix(lanes[2], lanes[3])),
         ften_mix(ften_mix(lanes[3], lanes[1]), ften_mix(lanes[0], lanes[2]))}};
}

/* Each chunk knows its number, so their fingerprints can be added in any order. */
typedef struct hashing {
    const char *data;
    int64_t bytes;
    _Atomic uint64_t sums[2];
} hashing;

static void add_chunk(void *context, int64_t number, int thread)
{
    (void)thread;
    hashing *work = context;
    int64_t first = number * CHUNK_BYTES;
    ften_fingerprint part =
        of_chunk(work->data + first, ften_min(CHUNK_BYTES, work->bytes - first), number);
    work->sums[0] += part.words[0];
    work->sums[1] += part.words[1];
}

void ften_fingerprint_add(ften_fingerprint *fingerprint, const void *data, int64_t bytes,
                          int threads)
{
    hashing work = {.data = data, .bytes = bytes};
    if (bytes > CHUNK_BYTES)
        ften_parallel_for(threads, (bytes + CHUNK_BYTES - 1) / CHUNK_BYTES, add_chunk, &work);
    else if (bytes > 0)
        add_chunk(&work, 0, 0);
    for (int i = 0; i < 2; i++)
        fingerprint->words[i] = ften_mix(fingerprint->words[i], work.sums[i] + bytes + i);
}

static void add_view(ften_fingerprint *fingerprint, const ften_view *view, int threads)
{
    int64_t count = ften_view_length(view), size = ften_dtype_size(view->dtype);
    int64_t description[] = {count, count ? view->dtype : 0};
    ften_fingerprint_add(fingerprint, description, sizeof description, 1);
    if (!count || view->shape.strides[0] == 1) {
        ften_fingerprint_add(fingerprint, view->data, count * size, threads);
        return;
    }
    char gathered[GATHERED_BYTES];
    for (int64_t at = 0; at < count;) {
        int64_t bytes = 0;
        for (; at < count && bytes < GATHERED_BYTES; at++, bytes += size)
            memcpy(gathered + bytes, (const char *)view->data + at * view->shape.strides[0] * size,
                   size);
        ften_fingerprint_add(fingerprint, gathered, bytes, 1);
    }
}

static void add_positions(ften_fingerprint *fingerprint, const ften_open_mesh *mesh)
{
    const ften_view *axes = mesh->data.positions;
    size_t size = ften_dtype_size(mesh->listed_dtype);
    if (size && axes->shape.strides[0] == 3 &&
        (uintptr_t)axes[1].data == (uintptr_t)axes[0].data + size &&
        (uintptr_t)axes[2].data == (uintptr_t)axes[1].data + size) {
        ften_view all = *axes;
        all.shape.extents[0] *= 3;
        all.shape.strides[0] = 1;
        add_view(fingerprint, &all, mesh->threads);
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        add_view(fingerprint, &axes[axis], mesh->threads);
}

static void add_cells(ften_fingerprint *fingerprint, const ften_cells *cells, int threads)
{
    for (int i = 0; i < 4; i++) {
        const ften_cell_list *list = &cells->lists[i];
        int64_t description[] = {list->count, list->family};
        ften_fingerprint_add(fingerprint, description, sizeof description, 1);
        if (!list->count)
            continue;
        if (list->family == FTEN_CELLS_TYPED)
            ften_fingerprint_add(fingerprint, list->types, list->count, threads);
        add_view(fingerprint, &list->points.offsets, threads);
        add_view(fingerprint, &list->points.indices, threads);
    }
    const ften_view *others[] = {&cells->face_points.offsets, &cells->face_points.indices,
                                 &cells->cell_faces.offsets,  &cells->cell_faces.indices,
                                 &cells->face_stream,         &cells->face_starts,
                                 &cells->degrees[0],          &cells->degrees[1],
                                 &cells->degrees[2],          &cells->rational_weights};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        add_view(fingerprint, others[i], threads);
}

ften_fingerprint ften_mesh_fingerprint(const ften_open_mesh *mesh)
{
    const ften_mesh *header = &mesh->data.mesh;
    const ften_sample_mask *invalid = mesh->data.invalid;
    ften_fingerprint fingerprint = {0};
    int64_t description[] = {header->kind,     mesh->counts[0],  mesh->counts[1], mesh->lengths[0],
                             mesh->lengths[1], mesh->lengths[2], invalid[0].bits, invalid[1].bits};
    ften_fingerprint_add(&fingerprint, description, sizeof description, 1);
    for (int i = 0; i < 2; i++)
        ften_fingerprint_add(&fingerprint, invalid[i].bytes, invalid[i].bytes ? mesh->counts[i] : 0,
                             mesh->threads);
    if (header->kind == FTEN_MESH_IMAGE) {
        ften_fingerprint_add(&fingerprint, &header->extent, sizeof header->extent, 1);
        ften_fingerprint_add(&fingerprint, header->origin, sizeof header->origin, 1);
        ften_fingerprint_add(&fingerprint, header->spacing, sizeof header->spacing, 1);
        ften_fingerprint_add(&fingerprint, header->direction, sizeof header->direction, 1);
    } else {
        add_positions(&fingerprint, mesh);
    }
    if (header->kind == FTEN_MESH_UNSTRUCTURED)
        add_cells(&fingerprint, &mesh->data.cells, mesh->threads);
    return fingerprint;
}
