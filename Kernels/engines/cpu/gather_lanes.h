/* A vector of reads at computed indices. Like lanes.h it serves both engines and includes nothing;
 * that file, tuple_lanes.h and block.h come before it. */
#ifndef FTEN_ENGINES_CPU_GATHER_LANES_H
#define FTEN_ENGINES_CPU_GATHER_LANES_H

typedef int lane_offsets __attribute__((vector_size(FT_LANES * sizeof(int))));

typedef struct ft_places {
    lane_offsets offsets; /* of elements that exist, whatever the indices were */
    lane_bits are_right;
} ft_places;

/* It has no effects, so that compilers share its work between gathers. */
FT_INLINE ft_places ft_locate(const ften_gather_box *box, const real index[3])
{
    /* The number just below one half: with it, truncation takes halves away from zero. */
    const lane_bits nudge = (lane_bits)ft_splat(0.5F) - 1;
    ft_places places = {{0}, ~(lane_bits){0}};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        real at = index[axis];
        real first = ft_splat(box->first[axis]);
        real last = ft_splat(box->last[axis]);
        places.are_right &= (at > box->above[axis]) & (at < box->below[axis]);
        at = ft_select(at > first, at, first);
        at = ft_select(at < last, at, last);
        at += (real)(nudge | ft_sign_bit(at));
        places.offsets += (__builtin_convertvector(at, lane_offsets) - (int)box->first[axis]) *
                          box->strides[axis];
    }
    return places;
}

FT_INLINE real ft_own_index(const ften_block *block, int axis, long first)
{
    real samples = __builtin_convertvector(ft_lane_numbers(), real) + (scalar)first;
    return samples * block->steps[axis] + block->start[axis];
}

/* Along a smooth displacement, a vector's elements mostly lie within the two vectors that start at
 * its first lane's and end at its last lane's. Then one permutation does. */
FT_INLINE int ft_pick_nearby(const scalar *elements, const ften_gather_box *box,
                             lane_offsets offsets, int first, int last, real *picked)
{
    lane_bits in_first = __builtin_convertvector(offsets, lane_bits) - first;
    lane_bits to_last = last - __builtin_convertvector(offsets, lane_bits);
    lane_bits is_in_first = (in_first & -FT_LANES) == 0;
    if (ft_any_lane(~is_in_first & ((to_last & -FT_LANES) != 0)) ||
        first > box->highest - FT_LANES || last < box->lowest + FT_LANES)
        return 0;
    *picked =
        ft_pick_lanes(*(const loose_real *)(elements + first),
                      *(const loose_real *)(elements + last - (FT_LANES - 1)),
                      (is_in_first & in_first) | (~is_in_first & (2 * FT_LANES - 1 - to_last)));
    return 1;
}

/* Offsets leave a vector quickest through memory, where the empty statement keeps them. */
#define FT_PICKED(lane) (scalar) elements[spilled.lanes[lane]]
#define FT_PICK(result, type, data, box, offsets)                                                  \
    do {                                                                                           \
        const type *elements = (data);                                                             \
        union {                                                                                    \
            lane_offsets vector;                                                                   \
            int lanes[FT_LANES];                                                                   \
        } spilled = {offsets};                                                                     \
        __asm__("" : "+m"(spilled));                                                               \
        ften_prefetch(                                                                             \
            (__UINTPTR_TYPE__)(elements + spilled.lanes[0]) + (box)->ahead * sizeof(type), 1);     \
        if (FT_LANES < 16 || !__builtin_types_compatible_p(type, scalar) ||                        \
            !ft_pick_nearby((const scalar *)elements, box, offsets, spilled.lanes[0],              \
                            spilled.lanes[FT_LANES - 1], &(result)))                               \
            (result) = (real){FT_EACH_LANE(FT_PICKED)};                                            \
    } while (0)

static __attribute__((noinline, unused)) real ft_gather_singly(const ften_block *block, int column,
                                                               int given, long first, real x,
                                                               real y, real z, lane_bits are_right,
                                                               real picked)
{
    for (int lane = 0; lane < FT_LANES; lane++)
        if (!are_right[lane])
            picked[lane] = (scalar)block->gather_one(block, column, first + lane, given,
                                                     (const double[]){x[lane], y[lane], z[lane]});
    return picked;
}

#endif
