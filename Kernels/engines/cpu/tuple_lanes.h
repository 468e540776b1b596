/* Between vectors of tuples and vectors of one component, in registers. Like lanes.h it serves both
 * engines and includes nothing; that file comes before it. */
#ifndef FTEN_ENGINES_CPU_TUPLE_LANES_H
#define FTEN_ENGINES_CPU_TUPLE_LANES_H

/* Lane n of the result is lane `picks[n]` of a followed by b. Compilers turn constant picks into
 * the fewest instructions. */
FT_INLINE real ft_pick_lanes(real a, real b, lane_bits picks)
{
#ifdef __clang__
    real result;
#pragma GCC unroll 16
    for (int lane = 0; lane < FT_LANES; lane++)
        result[lane] = picks[lane] < FT_LANES ? a[picks[lane]] : b[picks[lane] - FT_LANES];
    return result;
#else
    return __builtin_shuffle(a, b, picks);
#endif
}

/* Each lane from the vector that `sources` names for it: 0, 1 or 2. */
FT_INLINE real ft_blend(real a, real b, real c, lane_bits sources)
{
    real first = ft_pick_lanes(a, b, ft_lane_numbers() + ((sources == 1) & FT_LANES));
    return ft_pick_lanes(first, c, ft_lane_numbers() + ((sources == 2) & FT_LANES));
}

FT_INLINE real ft_of_pairs(int component, real a, real b)
{
    return ft_pick_lanes(a, b, 2 * ft_lane_numbers() + component);
}

#if FT_VECTOR_BYTES == 64 /* where any permutation of two vectors is one instruction */

FT_INLINE real ft_of_triples(int component, real a, real b, real c)
{
    lane_bits wanted = 3 * ft_lane_numbers() + component;
    lane_bits is_in_c = wanted >= 2 * FT_LANES;
    return ft_pick_lanes(ft_pick_lanes(a, b, wanted & ~is_in_c), c,
                         (is_in_c & (wanted - FT_LANES)) | (~is_in_c & ft_lane_numbers()));
}

#else /* where moving lanes is cheap only within 16 bytes */

enum {
    GROUP_LANES = 16 / FT_REAL_BYTES
};

/* Each group takes its first half from a's and its second from b's, at the places that the
 * hexadecimal digits of `places` give. */
FT_INLINE real ft_pick_in_groups(real a, real b, int places)
{
    lane_bits own = ft_lane_numbers() % GROUP_LANES;
    lane_bits place = (places + 0 * own) >> 4 * (GROUP_LANES - 1 - own) & 15;
    return ft_pick_lanes(a, b,
                         ft_lane_numbers() - own + place + own / (GROUP_LANES / 2) * FT_LANES);
}

FT_INLINE real ft_of_triples(int component, real a, real b, real c)
{
#if FT_VECTOR_BYTES == 32
    /* Each group of the three now holds whole triples. */
    typedef float floats __attribute__((vector_size(32)));
    real middle = ft_pick_lanes(a, c, ft_lane_numbers() + GROUP_LANES);
    /* As picks, GCC would make these two slow permutations as well. */
    a = (real)__builtin_ia32_blendps256((floats)a, (floats)b, 0xF0);
    c = (real)__builtin_ia32_blendps256((floats)b, (floats)c, 0xF0);
    b = middle;
#endif
#if FT_REAL_BYTES == 8
    return component == 0 ? ft_pick_in_groups(a, b, 0x01)
           : component == 1 ? ft_pick_in_groups(a, c, 0x10)
                            : ft_pick_in_groups(b, c, 0x01);
#else
    real early_yz = ft_pick_in_groups(a, b, 0x1201);
    real late_xy = ft_pick_in_groups(b, c, 0x2312);
    return component == 0   ? ft_pick_in_groups(a, late_xy, 0x0302)
           : component == 1 ? ft_pick_in_groups(early_yz, late_xy, 0x0213)
                            : ft_pick_in_groups(early_yz, c, 0x1303);
#endif
}

#endif

/* In three vectors of triples, each lane holds each component once, because 3 and the number of
 * lanes have no common factor. So one permutation for each component, and blends, put them there.
 */
enum {
    INVERSE_OF_3 = FT_LANES == 16 ? 11 : 3 /* modulo the number of lanes */
};

FT_INLINE real ft_unsorted(int component, real values)
{
    lane_bits picks = ((ft_lane_numbers() - component) * INVERSE_OF_3) & (FT_LANES - 1);
    return ft_pick_lanes(values, values, picks);
}

/* One of the vectors that the tuples of these components fill. */
FT_INLINE real ft_to_pairs(int part, real a, real b)
{
    lane_bits elements = ft_lane_numbers() + part * FT_LANES;
    return ft_pick_lanes(a, b, elements / 2 + elements % 2 * FT_LANES);
}

FT_INLINE real ft_to_triples(int part, real a, real b, real c)
{
    return ft_blend(ft_unsorted(0, a), ft_unsorted(1, b), ft_unsorted(2, c),
                    (ft_lane_numbers() + part * FT_LANES) % 3);
}

#endif
