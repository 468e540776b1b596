/* Reads at computed indices, for both engines. A batch is located first and read afterwards: in one
 * loop each vector's chain, from index to memory and back, is too long to overlap with the next. */
#include "engines/cpu/kit.h"
#include "engines/cpu/lanes.h"

#include "engines/cpu/tuple_lanes.h"

enum {
    BATCH = 16 /* vectors */
};

/* Else compilers add a corner's step to each lane's offset, and run out of registers. */
#define KEEP_WHOLE(pointer) __asm__("" : "+r"(pointer))

typedef struct places {
    /* Of elements that exist, whatever the indices were. Between samples, of the first corner. */
    union {
        lane_ints vector;
        int lanes[FT_LANES];
    } offsets;
    lane_bits need_border; /* these are read singly */
    real fractions[3];
} places;

/* One batch of a call. */
typedef struct batch {
    const ften_block *block;
    const ften_gather_box *box;
    const ften_operand *indices;
    loose_real *row;
    long first; /* the call's first sample */
    long done;  /* vectors before this batch */
    long count;
    int column;
    int given;
    places located[BATCH];
} batch;

FT_INLINE real index_of(const batch *self, int axis, long vector)
{
    const ften_operand *index = &self->indices[axis];
    if (index->data)
        return *(const loose_real *)((const char *)index->data + vector * index->step);
    const long first = self->first + vector * FT_LANES;
    real samples = __builtin_convertvector(ft_lane_numbers(), real) + (scalar)first;
    return samples * self->block->steps[axis] + self->block->start[axis];
}

FT_INLINE void locate_along(const bool interpolates, batch *self, const int axis)
{
    /* The number just below one half: with it, truncation takes halves away from zero. */
    const lane_bits nudge = (lane_bits)ft_splat(0.5F) - 1;
    const ften_gather_box box = *self->box;
    const real first = ft_splat(box.first[axis]);
    const real last = ft_splat(box.last[axis]);
    const real last_start = ft_select(last > first, last - 1, first);
    for (long n = 0; n < self->count; n++) {
        places *place = &self->located[n];
        real at = index_of(self, axis, self->done + n);
        lane_bits is_plain = interpolates
                                 ? (at >= box.above[axis] + 0.5F) & (at <= box.below[axis] - 0.5F)
                                 : (at > box.above[axis]) & (at < box.below[axis]);
        at = ft_select(at > first, at, first);
        at = ft_select(at < last, at, last);
        real start = interpolates ? ft_floor(ft_select(at < last_start, at, last_start))
                                  : at + (real)(nudge | ft_sign_bit(at));
        if (interpolates)
            place->fractions[axis] = at - start;
        lane_ints offsets =
            (__builtin_convertvector(start, lane_ints) - (int)box.first[axis]) * box.strides[axis];
        place->offsets.vector = axis ? place->offsets.vector + offsets : offsets;
        place->need_border = axis ? place->need_border | ~is_plain : ~is_plain;
    }
}

FT_INLINE void locate(const bool interpolates, batch *self)
{
    locate_along(interpolates, self, 0);
    locate_along(interpolates, self, 1);
    locate_along(interpolates, self, 2);
}

/* Along a smooth displacement, a vector's elements mostly lie within the two vectors that start at
 * its first lane's and end at its last lane's. Then one permutation does. */
FT_INLINE bool pick_nearby(const ften_gather_box *box, const places *place, int step, real *picked)
{
    const scalar *elements = box->data;
    const int first = place->offsets.lanes[0] + step;
    const int last = place->offsets.lanes[FT_LANES - 1] + step;
    const lane_bits offsets = __builtin_convertvector(place->offsets.vector + step, lane_bits);
    lane_bits in_first = offsets - first;
    lane_bits to_last = last - offsets;
    lane_bits is_in_first = (in_first & -FT_LANES) == 0;
    if (ft_any_lane(~is_in_first & ((to_last & -FT_LANES) != 0)) ||
        first > box->highest - FT_LANES || last < box->lowest + FT_LANES)
        return false;
    *picked =
        ft_pick_lanes(*(const loose_real *)(elements + first),
                      *(const loose_real *)(elements + last - (FT_LANES - 1)),
                      (is_in_first & in_first) | (~is_in_first & (2 * FT_LANES - 1 - to_last)));
    return true;
}

/* The elements `step` beyond the places. `dtype` is a constant wherever this is inlined. */
FT_INLINE real pick(const ften_gather_box *box, ften_dtype dtype, const places *place, int step)
{
    real picked = {0};
    if (FT_LANES == 16 && dtype == FTEN_FLOAT32 && pick_nearby(box, place, step, &picked))
        return picked;
    switch (dtype) {
#define PICKED(lane) elements[place->offsets.lanes[lane]]
#define PICK_CASE(dtype, type)                                                                     \
    case dtype: {                                                                                  \
        const type *elements = (const type *)box->data + step;                                     \
        KEEP_WHOLE(elements);                                                                      \
        typedef __typeof__(+*elements) promoted                                                    \
            __attribute__((vector_size(FT_LANES * sizeof(+*elements))));                           \
        const promoted lanes = {FT_EACH_LANE(PICKED)};                                             \
        return FT_TO_REAL(lanes);                                                                  \
    }
        FTEN_LANE_TYPES(PICK_CASE)
    default:
        return picked;
    }
}

/* Those, and the ones after them along x. Adjacent floats take half as many loads. */
FT_INLINE void pick_pairs(const ften_gather_box *box, ften_dtype dtype, const bool are_adjacent,
                          const places *place, int step, real picked[2])
{
#if FT_VECTOR_BYTES == 32
    typedef double pair __attribute__((aligned(4), may_alias));
    typedef double pairs __attribute__((vector_size(sizeof(lane_floats))));
#define PAIR(lane) *(const pair *)(elements + place->offsets.lanes[lane])
#if FT_LANES == 4
#define FIRST_PAIRS PAIR(0), PAIR(1)
#define OTHER_PAIRS PAIR(2), PAIR(3)
#define SHUFFLE __builtin_ia32_shufps
#else /* in this order no shuffle crosses the middle of a vector */
#define FIRST_PAIRS PAIR(0), PAIR(1), PAIR(4), PAIR(5)
#define OTHER_PAIRS PAIR(2), PAIR(3), PAIR(6), PAIR(7)
#define SHUFFLE __builtin_ia32_shufps256
#endif
    if (are_adjacent) {
        const float *elements = (const float *)box->data + step;
        KEEP_WHOLE(elements);
        const lane_floats a = (lane_floats)(pairs){FIRST_PAIRS};
        const lane_floats b = (lane_floats)(pairs){OTHER_PAIRS};
        const lane_floats even = SHUFFLE(a, b, 0x88);
        const lane_floats odd = SHUFFLE(a, b, 0xDD);
        picked[0] = FT_TO_REAL(even);
        picked[1] = FT_TO_REAL(odd);
        return;
    }
#endif
    (void)are_adjacent;
    picked[0] = pick(box, dtype, place, step);
    picked[1] = pick(box, dtype, place, step + box->strides[0]);
}

FT_INLINE lane_bits is_nan(real x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

/* With care it is the blend of ir/pass.h. Without, the same unless it is NaN or `fraction` is 1. */
FT_INLINE real between(const bool with_care, real a, real b, real fraction)
{
    real blend = a + fraction * (b - a);
    if (!with_care)
        return blend;
    lane_bits is_lost = is_nan(blend) & ((fraction == 0) | (a == b));
    return ft_select(fraction == 1, b, ft_select(is_lost, a, blend));
}

FT_INLINE real blend_corners(const bool with_care, const ften_gather_box *box, ften_dtype dtype,
                             const bool are_adjacent, const places *place)
{
    const real *fractions = place->fractions;
    real edges[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        real ends[2];
        pick_pairs(box, dtype, are_adjacent, place,
                   i % 2 * box->strides[1] + i / 2 * box->strides[2], ends);
        edges[i] = between(with_care, ends[0], ends[1], fractions[0]);
    }
    return between(with_care, between(with_care, edges[0], edges[1], fractions[1]),
                   between(with_care, edges[2], edges[3], fractions[1]), fractions[2]);
}

static __attribute__((noinline)) real blend_with_care(const ften_gather_box *box,
                                                      const places *place)
{
    switch (box->dtype) {
#define CARE_CASE(dtype, type)                                                                     \
    case dtype:                                                                                    \
        return blend_corners(true, box, dtype, false, place);
        FTEN_LANE_TYPES(CARE_CASE)
    default:
        return ft_splat(0);
    }
}

static __attribute__((noinline)) real read_singly(const batch *self, long n, real picked)
{
    const long vector = self->done + n;
    const real x = index_of(self, 0, vector), y = index_of(self, 1, vector),
               z = index_of(self, 2, vector);
    for (int lane = 0; lane < FT_LANES; lane++)
        if (self->located[n].need_border[lane])
            picked[lane] = (scalar)self->block->gather_one(
                self->block, self->column, self->first + vector * FT_LANES + lane, self->given,
                (const double[]){x[lane], y[lane], z[lane]});
    return picked;
}

FT_INLINE void read_as(const bool interpolates, ften_dtype dtype, size_t size,
                       const bool are_adjacent, const batch *self)
{
    const ften_gather_box box = *self->box;
    /* The last corner is the first to reach new memory. */
    const int64_t lead = interpolates ? (int64_t)box.strides[1] + box.strides[2] : 0;
    const uintptr_t ahead = (uintptr_t)box.data + (box.ahead + lead) * size;
    loose_real *row = self->row + self->done;
    for (long n = 0, count = self->count; n < count; n++) {
        const places *place = &self->located[n];
        ften_prefetch(ahead + place->offsets.lanes[0] * size, 1);
        ften_prefetch(ahead + place->offsets.lanes[FT_LANES - 1] * size, 1);
        real picked;
        if (interpolates) {
            const real *fractions = place->fractions;
            ften_prefetch(ahead + (place->offsets.lanes[0] - box.strides[2]) * size, 1);
            picked = blend_corners(false, &box, dtype, are_adjacent, place);
            if (ft_any_lane(is_nan(picked) | (fractions[0] == 1) | (fractions[1] == 1) |
                            (fractions[2] == 1)))
                picked = blend_with_care(self->box, place);
        } else {
            picked = pick(&box, dtype, place, 0);
        }
        row[n] = ft_any_lane(place->need_border) ? read_singly(self, n, picked) : picked;
    }
}

FT_INLINE void gather_batch(const bool interpolates, batch *self)
{
    locate(interpolates, self);
    if (interpolates && self->box->dtype == FTEN_FLOAT32 && self->box->strides[0] == 1) {
        read_as(true, FTEN_FLOAT32, sizeof(float), true, self);
        return;
    }
    switch (self->box->dtype) {
#define READ_CASE(dtype, type)                                                                     \
    case dtype:                                                                                    \
        read_as(interpolates, dtype, sizeof(type), false, self);                                   \
        break;
        FTEN_LANE_TYPES(READ_CASE)
    default:
        read_as(false, FTEN_NO_DTYPE, 0, false, self);
    }
}

ften_gather FT_KIT_NAME(gather);

void FT_KIT_NAME(gather)(void *row, const ften_block *block, int column, int interpolates,
                         const ften_operand indices[3], long first, long end)
{
    batch self;
    self.block = block;
    self.box = &block->boxes[column];
    self.indices = indices;
    self.row = row;
    self.first = first;
    self.column = column;
    self.given = interpolates ? FTEN_INTERPOLATED : 0;
    for (int axis = 0; axis < 3; axis++)
        self.given |= (indices[axis].data != NULL) << axis;
    const long vectors = (end - first + FT_LANES - 1) / FT_LANES;
    for (self.done = 0; self.done < vectors; self.done += BATCH) {
        self.count = vectors - self.done < BATCH ? vectors - self.done : BATCH;
        if (interpolates)
            gather_batch(true, &self);
        else
            gather_batch(false, &self);
    }
}
