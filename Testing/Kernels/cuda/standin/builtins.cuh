/* As much of CUDA C++ as the emitted kernels use, in C. */
#define __device__
#define __global__ static
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))

static struct {
    unsigned x, y, z;
} threadIdx, blockIdx, blockDim, gridDim;

static const void *(*standin_check_access)(const void *, unsigned long);

#define __ldg(address) (*(__typeof__(address))standin_check_access(address, sizeof *(address)))
#define __stwb(address, value) (__ldg(address) = (value))

typedef struct __align__(8)
{
    float x, y;
}
float2;
typedef struct __align__(16)
{
    float x, y, z, w;
}
float4;
typedef struct __align__(16)
{
    double x, y;
}
double2;
#define make_float2(...)                                                                           \
    (float2)                                                                                       \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define make_float4(...)                                                                           \
    (float4)                                                                                       \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define make_double2(...)                                                                          \
    (double2)                                                                                      \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

#define STANDIN_CAST(name, from, to)                                                               \
    static inline to name(from value)                                                              \
    {                                                                                              \
        to result;                                                                                 \
        __builtin_memcpy(&result, &value, sizeof result);                                          \
        return result;                                                                             \
    }
STANDIN_CAST(__uint_as_float, unsigned, float)
STANDIN_CAST(__float_as_uint, float, unsigned)
STANDIN_CAST(__longlong_as_double, long long, double)
STANDIN_CAST(__double_as_longlong, double, long long)

#define STANDIN_UNARY(name)                                                                        \
    double name(double);                                                                           \
    float name##f(float);
#define STANDIN_BINARY(name)                                                                       \
    double name(double, double);                                                                   \
    float name##f(float, float);
/* clang-format off */
STANDIN_UNARY(fabs) STANDIN_UNARY(sqrt) STANDIN_UNARY(floor) STANDIN_UNARY(ceil)
STANDIN_UNARY(trunc) STANDIN_UNARY(round) STANDIN_UNARY(rint) STANDIN_UNARY(cbrt)
STANDIN_UNARY(exp) STANDIN_UNARY(expm1) STANDIN_UNARY(log) STANDIN_UNARY(log2)
STANDIN_UNARY(log10) STANDIN_UNARY(log1p) STANDIN_UNARY(sin) STANDIN_UNARY(cos) STANDIN_UNARY(tan)
STANDIN_UNARY(asin) STANDIN_UNARY(acos) STANDIN_UNARY(atan) STANDIN_UNARY(sinh) STANDIN_UNARY(cosh)
STANDIN_UNARY(tanh) STANDIN_UNARY(asinh) STANDIN_UNARY(acosh) STANDIN_UNARY(atanh)
STANDIN_UNARY(erf) STANDIN_UNARY(erfc)
STANDIN_BINARY(fmod) STANDIN_BINARY(pow) STANDIN_BINARY(hypot) STANDIN_BINARY(atan2)
/* clang-format on */

/* Threads run from the last to the first, so that a kernel cannot lean on their order. */
#define STANDIN_DOWN(index, count) for (index = (count); index-- > 0;)

#define STANDIN_KERNEL(name, type)                                                                 \
    static void standin_run_##name(const void *parameter, const unsigned *shape,                   \
                                   const void *(*check_access)(const void *, unsigned long))       \
    {                                                                                              \
        standin_check_access = check_access;                                                       \
        STANDIN_DOWN(blockIdx.z, gridDim.z = shape[2])                                             \
        STANDIN_DOWN(blockIdx.y, gridDim.y = shape[1])                                             \
        STANDIN_DOWN(blockIdx.x, gridDim.x = shape[0])                                             \
        STANDIN_DOWN(threadIdx.z, blockDim.z = shape[5])                                           \
        STANDIN_DOWN(threadIdx.y, blockDim.y = shape[4])                                           \
        STANDIN_DOWN(threadIdx.x, blockDim.x = shape[3])                                           \
        name(*(type *)parameter);                                                                  \
    }                                                                                              \
    const struct {                                                                                 \
        unsigned long parameter_bytes;                                                             \
        __typeof__(standin_run_##name) *run;                                                       \
    } standin_##name = {sizeof(type), standin_run_##name};
