/* What a copy's kernel needs. The values follow tensor/convert.h. */

/* These two mirror cuda/copy.c. */
typedef struct {
    const char *source;
    char *destination;
    ft_integer source_strides[8], destination_strides[8]; /* the fastest axis first */
    double center, scale, bias;
} ft_lane;

typedef struct {
    ft_integer extents[8];
    ft_int64 slices;
    ft_lane lanes[FT_LANES];
} ft_arguments;

/* A thread's samples lie a block apart, so that a warp's are consecutive. Those past the row's end
 * repeat its last. */
FT_INLINE int ft_sample_of_row(int sample, int count, int length)
{
    int x = ((int)blockIdx.x * count + sample) * (int)blockDim.x + (int)threadIdx.x;
    return x < length ? x : length - 1;
}

#define FT_PLAIN(lane, x) (x)
#define FT_FORWARD(lane, x) (((x)-a.lanes[lane].center) * a.lanes[lane].scale + a.lanes[lane].bias)
#define FT_INVERSE(lane, y) (((y)-a.lanes[lane].bias) / a.lanes[lane].scale + a.lanes[lane].center)

FT_INLINE ft_uint64 ft_unsigned_within(ft_uint64 value, ft_int64 low, ft_uint64 high)
{
    (void)low;
    return value < high ? value : high;
}

FT_INLINE ft_uint64 ft_signed_within(ft_int64 value, ft_int64 low, ft_uint64 high)
{
    return value < 0 ? (ft_uint64)(value < low ? low : value)
                     : ft_unsigned_within((ft_uint64)value, low, high);
}

FT_INLINE ft_uint64 ft_real_within(double value, ft_int64 low, ft_uint64 high)
{
    value = rint(value == value ? value : 0);
    if (value < 0)
        return value <= (double)low ? (ft_uint64)low : (ft_uint64)(ft_int64)value;
    return value >= (double)high ? high : (ft_uint64)value;
}

FT_INLINE ft_float16 ft_half_of(double value)
{
    ft_uint64 sign = (ft_uint64)__double_as_longlong(value) >> 48 & 0x8000U;
    double size = fabs(value);
    ft_uint64 bits = (ft_uint64)__double_as_longlong(size);
    ft_uint64 half = ((bits + 0x1FFFFFFFFFFULL + (bits >> 42 & 1)) >> 42) - (1008U << 10);
    if (size < 0x1p-14)
        half = (ft_uint64)rint(size * 0x1p24);
    if (size >= 65520)
        half = 0x7C00U;
    return (ft_float16)((value == value ? half : 0x7E00U) | sign);
}
