/* The emitter's words, and those of the loads and stores, for a loop over samples i. */

/* Set when the kernel is loaded. */
const ften_routine *ften_library;

#define FT_LIBRARY1(name, number, a) ((real(*)(real, real))ften_library[number])(a, a)
#define FT_LIBRARY2(name, number, a, b) ((real(*)(real, real))ften_library[number])(a, b)

#define FT_UNIFORM(uniform) ft_splat(uniforms[uniform])
#define FT_LOAD(load, copy) FT_LOAD_##load(copy)
#define FT_STORE(store, value, copy) FT_STORE_##store(value, copy)

typedef scalar stored_real __attribute__((vector_size(FT_VECTOR_BYTES), aligned(FT_REAL_BYTES)));

#define FT_READER(type)                                                                            \
    FT_INLINE real read_##type(const type *elements)                                               \
    {                                                                                              \
        typedef type stored __attribute__((vector_size(FT_LANES * sizeof(type)), aligned(1)));     \
        if (sizeof(type) >= sizeof(int))                                                           \
            return __builtin_convertvector(*(const stored *)elements, real);                       \
        lane_offsets widened;                                                                      \
        _Pragma("GCC unroll 16") for (int lane = 0; lane < FT_LANES; lane++)                       \
            widened[lane] = elements[lane];                                                        \
        return __builtin_convertvector(widened, real);                                             \
    }

typedef __INT8_TYPE__ int8;
typedef __UINT8_TYPE__ uint8;
typedef __INT16_TYPE__ int16;
typedef __UINT16_TYPE__ uint16;
typedef __INT32_TYPE__ int32;
typedef __UINT32_TYPE__ uint32;
typedef float float32;
typedef double float64;
FT_READER(int8) FT_READER(uint8) FT_READER(int16) FT_READER(uint16)
FT_READER(int32) FT_READER(uint32) FT_READER(float32) FT_READER(float64)

/* The tuples of a vector of samples fill `width` vectors, of which this is one. */
#define FT_PART(width, copy, part) ((i + (copy) * FT_LANES) * (width) + (part) * FT_LANES)
#define FT_IN(input, type, width, copy, part)                                                      \
    read_##type((const type *)inputs[input] + FT_PART(width, copy, part))
#define FT_OUT(output, width, copy, part)                                                          \
    (*(stored_real *)((scalar *)outputs[output] + FT_PART(width, copy, part)))

/* Lane n of the result is lane `picks[n]` of a followed by b. Compilers turn constant picks into
 * the fewest instructions. */
FT_INLINE real pick_lanes(real a, real b, lane_bits picks)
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
FT_INLINE real blend(real a, real b, real c, lane_bits sources)
{
    real first = pick_lanes(a, b, ft_lane_numbers() + ((sources == 1) & FT_LANES));
    return pick_lanes(first, c, ft_lane_numbers() + ((sources == 2) & FT_LANES));
}

FT_INLINE real of_pairs(int component, real a, real b)
{
    return pick_lanes(a, b, 2 * ft_lane_numbers() + component);
}

/* In three vectors of triples, each lane holds each component once, because 3 and the number of
 * lanes have no common factor. So blends gather a component, and one permutation sorts it. */
enum {
    LANES_MOD_3 = FT_LANES % 3,            /* 1 or 2, and so its own inverse modulo 3 */
    INVERSE_OF_3 = FT_LANES == 16 ? 11 : 3 /* modulo the number of lanes */
};

FT_INLINE real of_triples(int component, real a, real b, real c)
{
    real mixed = blend(a, b, c, (component + 2 * ft_lane_numbers()) * LANES_MOD_3 % 3);
    return pick_lanes(mixed, mixed, (3 * ft_lane_numbers() + component) & (FT_LANES - 1));
}

FT_INLINE real unsorted(int component, real values)
{
    lane_bits picks = ((ft_lane_numbers() - component) * INVERSE_OF_3) & (FT_LANES - 1);
    return pick_lanes(values, values, picks);
}

FT_INLINE void write_triples(stored_real *triples, real a, real b, real c)
{
    a = unsorted(0, a), b = unsorted(1, b), c = unsorted(2, c);
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++)
        triples[part] = blend(a, b, c, (ft_lane_numbers() + part * FT_LANES) % 3);
}

#define FT_INDEX(axis, given, index, copy)                                                         \
    ((given) >> (axis) & 1 ? (index) - (real){0} : ft_own_index(&here, axis, i + (copy) * FT_LANES))

#define FT_GATHER(column, given, x, y, z, copy)                                                    \
    ({                                                                                             \
        const real at[] = {FT_INDEX(0, given, x, copy), FT_INDEX(1, given, y, copy),               \
                           FT_INDEX(2, given, z, copy)};                                           \
        const ft_places places = ft_locate(&FT_BOX_##column, at);                                  \
        real picked;                                                                               \
        FT_PICK(picked, FT_TYPE_##column, block->boxes[column].data, places.offsets);              \
        if (__builtin_expect(ft_any_lane(~places.are_right), 0))                                   \
            picked = ft_gather_singly(block, column, given, i + (copy) * FT_LANES, at[0], at[1],   \
                                      at[2], places.are_right, picked);                            \
        picked;                                                                                    \
    })

/* Copies, which compilers know that no store changes. */
#define FT_ENTER(block)                                                                            \
    const ften_block here = *(block);                                                              \
    const void *const *restrict inputs = here.inputs;                                              \
    void *const *restrict outputs = here.outputs;                                                  \
    const scalar *restrict uniforms = here.uniforms
