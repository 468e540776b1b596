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

#define FT_START(type, axis, first, step)                                                          \
    ((type)(first) + ((type)blockIdx.axis * (type)blockDim.axis + (type)threadIdx.axis) * (step))

/* Visits this thread's places from `first` to `last` along x, y or z, `step` at a time. */
#define FT_EACH(type, axis, first, last, step)                                                     \
    for (type axis = FT_START(type, axis, first, step); axis <= (type)(last);                      \
         axis += (type)gridDim.axis * (type)blockDim.axis * (step))

/* The same, for a launch that covers the axis. Without a loop, nothing is hoisted into registers.
 */
#define FT_ONCE(type, axis, first, last, step)                                                     \
    const type axis = FT_START(type, axis, first, step);                                           \
    if (axis <= (type)(last))

FT_INLINE float ft_half_to_float(ft_float16 half)
{
    ft_uint32 magnitude = half & 0x7FFFU;
    ft_uint32 bias = magnitude >= 0x7C00U ? 224U : 112U;
    float value = magnitude < 0x0400U ? (float)magnitude * 0x1p-24F
                                      : __uint_as_float((magnitude << 13) + (bias << 23));
    return half & 0x8000U ? -value : value;
}
