/* What every kernel starts with. NVRTC has no standard headers. */
#define FT_INLINE static __device__ __forceinline__

typedef unsigned char ft_bool;
typedef signed char ft_int8;
typedef unsigned char ft_uint8;
typedef short ft_int16;
typedef unsigned short ft_uint16;
typedef int ft_int32;
typedef unsigned int ft_uint32;
typedef long long ft_int64;
typedef unsigned long long ft_uint64;
typedef unsigned short ft_float16;
typedef float ft_float32;
typedef double ft_float64;

/* The host's int64_t. Reading its low half by name lets the compiler multiply in 32 bits. */
typedef union {
    ft_int64 wide;
    ft_int32 narrow;
} ft_integer;

#define FT_START(type, axis, step)                                                                 \
    (((type)blockIdx.axis * (type)blockDim.axis + (type)threadIdx.axis) * (step))

/* Visits this thread's indices below `length` along x, y or z, `step` at a time. */
#define FT_EACH(type, axis, length, step)                                                          \
    for (type axis = FT_START(type, axis, step); axis < (length);                                  \
         axis += (type)gridDim.axis * (type)blockDim.axis * (step))

/* The same, for a launch that covers the axis. Without a loop, nothing is hoisted into registers.
 */
#define FT_ONCE(type, axis, length, step)                                                          \
    const type axis = FT_START(type, axis, step);                                                  \
    if (axis < (length))

FT_INLINE float ft_half_to_float(ft_float16 half)
{
    ft_uint32 magnitude = half & 0x7FFFU;
    ft_uint32 bias = magnitude >= 0x7C00U ? 224U : 112U;
    float value = magnitude < 0x0400U ? (float)magnitude * 0x1p-24F
                                      : __uint_as_float((magnitude << 13) + (bias << 23));
    return half & 0x8000U ? -value : value;
}
