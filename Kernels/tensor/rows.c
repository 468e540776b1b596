#include "tensor/rows.h"

#include "tensor/loops.h"

#include <string.h>

enum {
    STEP_BYTES = 1024 /* of each row, between two steps */
};

/* The ways of a shuffle's first step, by width. */
static const int first_ways[FTEN_WIDEST_TUPLE + 1] = {0, 0, 2, 3, 4, 0, 2, 0, 2, 3};

const ften_loops *ften_best_loops(void)
{
#define ADDRESS(suffix, ...) &ften_loops_##suffix,
    static const ften_loops *const builds[] = {FTEN_INSTRUCTION_SETS(ADDRESS)};
    return builds[ften_instruction_set()];
}

void ften_unzip(const char *tuples, int64_t stride, int width, size_t size, char *rows,
                size_t row_bytes, int count)
{
    const ften_loops *loops = ften_best_loops();
    int power = __builtin_ctzll(size);
    if (stride == 1) {
        memcpy(rows, tuples, count * size);
        return;
    }
    if (stride != width || !ften_can_shuffle(width)) {
        for (int i = 0; i < width; i++)
            loops->move[power](tuples + i * size, stride * (int64_t)size, rows + i * row_bytes,
                               (int64_t)size, count);
        return;
    }
    int outer = first_ways[width];
    int inner = width / outer;
    if (inner == 1) {
        loops->unzip[power][outer](tuples, rows, row_bytes, count);
        return;
    }
    _Alignas(64) char between[FTEN_WIDEST_TUPLE * STEP_BYTES];
    size_t between_bytes = (size_t)inner * STEP_BYTES;
    for (int done = 0, most = STEP_BYTES >> power; done < count; done += most) {
        int part = count - done < most ? count - done : most;
        loops->unzip[power][outer](tuples + done * size * width, between, between_bytes,
                                   part * inner);
        for (int i = 0; i < outer; i++)
            loops->unzip[power][inner](between + i * between_bytes,
                                       rows + i * row_bytes + done * size, outer * row_bytes, part);
    }
}

void ften_zip(const char *rows, size_t row_bytes, int width, size_t size, char *tuples,
              int64_t stride, int count)
{
    const ften_loops *loops = ften_best_loops();
    int power = __builtin_ctzll(size);
    if (stride == 1) {
        memcpy(tuples, rows, count * size);
        return;
    }
    if (stride != width || !ften_can_shuffle(width)) {
        for (int i = 0; i < width; i++)
            loops->move[power](rows + i * row_bytes, (int64_t)size, tuples + i * size,
                               stride * (int64_t)size, count);
        return;
    }
    int outer = first_ways[width];
    int inner = width / outer;
    if (inner == 1) {
        loops->zip[power][outer](rows, row_bytes, tuples, count);
        return;
    }
    _Alignas(64) char between[FTEN_WIDEST_TUPLE * STEP_BYTES];
    size_t between_bytes = (size_t)inner * STEP_BYTES;
    for (int done = 0, most = STEP_BYTES >> power; done < count; done += most) {
        int part = count - done < most ? count - done : most;
        for (int i = 0; i < outer; i++)
            loops->zip[power][inner](rows + i * row_bytes + done * size, outer * row_bytes,
                                     between + i * between_bytes, part);
        loops->zip[power][outer](between, between_bytes, tuples + done * size * width,
                                 part * inner);
    }
}

bool ften_exceeds_float64(const void *elements, ften_dtype dtype, int count)
{
    if (dtype != FTEN_INT64 && dtype != FTEN_UINT64)
        return false;
    const uint64_t limit = UINT64_C(1) << 53;
    const uint64_t *values = elements;
    uint64_t lift = dtype == FTEN_INT64 ? limit : 0;
    bool exceeds = false;
    for (int i = 0; i < count; i++)
        exceeds |= values[i] + lift > limit + lift;
    return exceeds;
}

bool ften_to_reals(const void *elements, ften_dtype dtype, void *reals, ften_dtype real, int count)
{
    ften_best_loops()->to_real[real == FTEN_FLOAT64][dtype](elements, reals, count);
    return ften_exceeds_float64(elements, dtype, count);
}

void ften_to_integers(const void *reals, ften_dtype real, void *elements, ften_dtype dtype,
                      int count)
{
    const ften_loops *loops = ften_best_loops();
    double wide[STEP_BYTES / sizeof(double)];
    for (int done = 0, most = sizeof wide / sizeof *wide; done < count; done += most) {
        int part = count - done < most ? count - done : most;
        loops->to_real[true][real]((const char *)reals + done * ften_dtype_size(real), wide, part);
        loops->from_double[dtype](wide, (char *)elements + done * ften_dtype_size(dtype), part);
    }
}
