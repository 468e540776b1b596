/* What a pass's kernel needs. The text before it defines real, ft_index, ft_unsigned, FT_INDEX,
 * FT_MATH, and the counts. A thread's indices count from its slab's first sample, and positions
 * from the whole grid's. */

/* These two mirror cuda/source.h. */
typedef struct {
    char *data, *anchor;
    ft_integer first[3], last_place[3], stride[3];
} ft_array;

typedef struct {
    char *tables;
    struct ft_tally *tallies;
    int *rounded;
    ft_integer table_pitch, skip_bits;
    ft_integer origin[3], size[3], first[3], length[3];
    ft_integer interior_first[3], interior_length[3], owned_first[3], owned_last[3];
    ft_array arrays[FT_ARRAYS];
    real uniforms[FT_UNIFORMS];
} ft_arguments;

#define ft_select(test, x, y) ((test) ? (x) : (y))
#define ft_truth(test) ((test) ? (real)1 : (real)0)
#define ft_abs FT_MATH(fabs)
#define ft_sqrt FT_MATH(sqrt)
#define ft_floor FT_MATH(floor)
#define ft_ceil FT_MATH(ceil)
#define ft_trunc FT_MATH(trunc)
#define ft_round FT_MATH(round)
#define FT_LIBRARY1(name, number, a) FT_MATH(name)(a)
#define FT_LIBRARY2(name, number, a, b) FT_MATH(name)(a, b)

FT_INLINE real ft_binade(real x)
{
    if (sizeof(real) == 4)
        return (real)__uint_as_float(__float_as_uint((float)x) & 0x7F800000U);
    return (real)__longlong_as_double(__double_as_longlong((double)x) & 0x7FF0000000000000LL);
}

/* Subtracting the bits negates the exponent. */
FT_INLINE real ft_inverse_binade(real x)
{
    const real least = (real)(sizeof(real) == 4 ? 1.1754943508222875e-38 : 2.2250738585072014e-308);
    real binade = ft_binade(x);
    binade = binade < least ? least : binade > 1 / least ? 1 / least : binade;
    if (sizeof(real) == 4)
        return (real)__uint_as_float(0x7F000000U - __float_as_uint((float)binade));
    return (real)__longlong_as_double(0x7FE0000000000000LL - __double_as_longlong((double)binade));
}

FT_INLINE real ft_from_int64(ft_int64 value, int *rounded)
{
    *rounded |= (value > (1LL << 53)) | (value < -(1LL << 53));
    return (real)value;
}

FT_INLINE real ft_from_uint64(ft_uint64 value, int *rounded)
{
    *rounded |= value > (1ULL << 53);
    return (real)value;
}

#define FT_FROM_NUMBER(value) (real)(value)
#define FT_FROM_BOOL(value) ft_truth((value) != 0)
#define FT_FROM_HALF(value) (real) ft_half_to_float(value)
#define FT_FROM_INT64(value) ft_from_int64(value, &rounded)
#define FT_FROM_UINT64(value) ft_from_uint64(value, &rounded)

/* An integer output's values are whole and in range, but float32 has 2^31 for the largest int32. */
FT_INLINE ft_int32 ft_to_int32(real value)
{
    return value >= 0x1p31F ? 0x7FFFFFFF : (ft_int32)value;
}

#define FT_TO_float32(value) (value)
#define FT_TO_float64(value) (value)
#define FT_TO_uint8(value) (ft_uint8)(value)
#define FT_TO_int32(value) ft_to_int32(value)

FT_INLINE ft_index ft_least(ft_index a, ft_index b)
{
    return a < b ? a : b;
}

FT_INLINE ft_index ft_within(ft_index position, ft_index low, ft_index high)
{
    position = ft_least(position, high);
    return position > low ? position : low;
}

/* The borders, for an axis of `size` samples. Only a position outside it pays for a division. */
#define FT_DEFINE_BORDERS(type, suffix)                                                            \
    FT_INLINE type ft_clamped##suffix(type position, type size)                                    \
    {                                                                                              \
        position = position < size ? position : size - 1;                                          \
        return position > 0 ? position : 0;                                                        \
    }                                                                                              \
    FT_INLINE type ft_periodic##suffix(type position, type size)                                   \
    {                                                                                              \
        if (position >= 0 && position < size)                                                      \
            return position;                                                                       \
        position %= size;                                                                          \
        return position < 0 ? position + size : position;                                          \
    }                                                                                              \
    FT_INLINE type ft_closed##suffix(type position, type size)                                     \
    {                                                                                              \
        return position >= 0 && position < size ? position                                         \
                                                : ft_periodic##suffix(position, size - 1);         \
    }                                                                                              \
    FT_INLINE type ft_reflected##suffix(type position, type size)                                  \
    {                                                                                              \
        position = ft_periodic##suffix(position, 2 * size);                                        \
        return position < size ? position : 2 * size - 1 - position;                               \
    }                                                                                              \
    FT_INLINE type ft_mirrored##suffix(type position, type size)                                   \
    {                                                                                              \
        if (position >= 0 && position < size)                                                      \
            return position;                                                                       \
        type period = size > 1 ? 2 * (size - 1) : 1;                                               \
        position = ft_periodic##suffix(position, period);                                          \
        return position < size ? position : period - position;                                     \
    }
FT_DEFINE_BORDERS(ft_index, )
FT_DEFINE_BORDERS(ft_int64, _far)

/* Where a position lies in an array. On a periodic axis the array may hold the grid's end and then
 * its start; elsewhere `period` is 0. */
FT_INLINE ft_index ft_place(ft_index position, ft_index first, ft_index last_place, ft_index period)
{
    ft_index place = position - first;
    return ft_within(place < 0 ? place + period : place, 0, last_place);
}

#define FT_SIZE(axis) FT_INDEX(a.size[axis])
#define FT_LENGTH(axis) FT_INDEX(a.length[axis])
#define FT_POSITION(axis, index) (FT_INDEX(a.first[axis]) + (index))
#define FT_STRIDE(array, axis) FT_INDEX(a.arrays[array].stride[axis])
#define FT_PLACE(array, axis, position)                                                            \
    ft_place(position, FT_INDEX(a.arrays[array].first[axis]),                                      \
             FT_INDEX(a.arrays[array].last_place[axis]), FT_PERIOD_##axis)

/* The address that many steps on, in one widening multiply-add. The empty statement keeps the
 * compiler from taking such sums apart, which would triple their cost. */
FT_INLINE char *ft_advance(char *address, ft_index steps, ft_index stride)
{
    address += (ft_int64)steps * stride;
#ifdef __CUDA_ARCH__
    asm("" : "+l"(address));
    __builtin_assume(__isGlobal(address));
#endif
    return address;
}

#define FT_ALONG(array, axis, from, steps) ft_advance(from, steps, FT_STRIDE(array, axis))
#define FT_STEP(array, from, x, y, z)                                                              \
    FT_ALONG(array, 2, FT_ALONG(array, 1, ft_advance(from, x, FT_X_STRIDE_##array), y), z)

/* The same for literal steps. Along dense rows those cost nothing. */
#define FT_ASIDE(array, axis, from, steps) ((steps) ? FT_ALONG(array, axis, from, steps) : (from))
#define FT_BESIDE(array, from, x, y, z)                                                            \
    (FT_ASIDE(array, 2, FT_ASIDE(array, 1, from, y), z) + (ft_int64)(x)*FT_X_STRIDE_##array)

#define FT_AT(array, x, y, z)                                                                      \
    FT_STEP(array, a.arrays[array].data, FT_PLACE(array, 0, x), FT_PLACE(array, 1, y),             \
            FT_PLACE(array, 2, z))
#define FT_FROM_ANCHOR(array, x, y, z) FT_STEP(array, a.arrays[array].anchor, x, y, z)

#define FT_INTO_INTERIOR(axis, index) ((index)-FT_INDEX(a.interior_first[axis]))
#define FT_IS_INTERIOR(axis, index)                                                                \
    ((ft_unsigned)FT_INTO_INTERIOR(axis, index) < (ft_unsigned)FT_INDEX(a.interior_length[axis]))
#define FT_EACH_COPY(copy, count) _Pragma("unroll 1") for (int copy = 0; copy < (count); copy++)
#define FT_TABLE(table, index)                                                                     \
    (const real *)ft_advance(a.tables, (table)*FT_INDEX(a.table_pitch) + (index), sizeof(real))
#define FT_OWNS(axis, index)                                                                       \
    (((index) >= FT_INDEX(a.owned_first[axis])) & ((index) <= FT_INDEX(a.owned_last[axis])))

/* A computed index as a position that no border has mapped yet. */
FT_INLINE ft_int64 ft_position_of(real index, ft_int64 origin)
{
    const real far = 0x1p62F;
    index = ft_round(index);
    return (ft_int64)(index > -far ? (index < far ? index : far) : -far) - origin;
}

#define FT_IS_FINITE(x) ((x) - (x) == 0)
#define FT_NAN (real) __uint_as_float(0x7FC00000U)

FT_INLINE real ft_between(real low, real high, real fraction)
{
    const real blend = low + fraction * (high - low);
    return fraction == 1 ? high : blend != blend && (fraction == 0 || low == high) ? low : blend;
}

/* It follows the column's gather. */
#define FT_DEFINE_INTERPOLATION(column)                                                            \
    FT_INLINE real ft_interpolate_##column(const ft_arguments *arguments, int *rounded, int given, \
                                           real i, real j, real k, ft_index x, ft_index y,         \
                                           ft_index z)                                             \
    {                                                                                              \
        const real first[3] = {ft_floor(i), ft_floor(j), ft_floor(k)};                             \
        real corners[8];                                                                           \
        _Pragma("unroll") for (int n = 0; n < 8; n++) corners[n] =                                 \
            ft_gather_##column(arguments, rounded, given, first[0] + (n & 1),                      \
                               first[1] + (n >> 1 & 1), first[2] + (n >> 2), x, y, z);             \
        _Pragma("unroll") for (int n = 0; n < 8; n += 2) corners[n] =                              \
            ft_between(corners[n], corners[n + 1], i - first[0]);                                  \
        return ft_between(ft_between(corners[0], corners[2], j - first[1]),                        \
                          ft_between(corners[4], corners[6], j - first[1]), k - first[2]);         \
    }

/* Consecutive samples of a dense array, which a thread moves in the widest accesses there are. */
#define FT_DEFINE_RUN(name, type, count, alignment)                                                \
    typedef struct __align__(alignment)                                                            \
    {                                                                                              \
        type values[count];                                                                        \
    }                                                                                              \
    name;

/* Vector stores are spelled out, because the compiler breaks up a plain one. */
#define FT_PUT_2(type, to, from) __stwb((type##2 *)(to), make_##type##2((from)[0], (from)[1]))
#define FT_PUT_4(type, to, from)                                                                   \
    __stwb((type##4 *)(to), make_##type##4((from)[0], (from)[1], (from)[2], (from)[3]))

#define FT_LOAD(load, copy) FT_LOAD_##load(copy)
#define FT_UNIFORM(uniform) a.uniforms[uniform]
#define FT_GATHER(column, given, x, y, z, copy)                                                    \
    ft_gather_##column(&a, &rounded, given, x, y, z, FT_POSITION(0, x_##copy),                     \
                       FT_POSITION(1, y_##copy), FT_POSITION(2, z_##copy))
#define FT_INTERPOLATE(column, given, x, y, z, copy)                                               \
    ft_interpolate_##column(&a, &rounded, given, x, y, z, FT_POSITION(0, x_##copy),                \
                            FT_POSITION(1, y_##copy), FT_POSITION(2, z_##copy))
#define FT_STORE(store, value, copy) FT_STORE_##store(value, copy)
