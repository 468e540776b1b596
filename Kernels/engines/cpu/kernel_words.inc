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
            return FT_TO_REAL(*(const stored *)elements);                                          \
        lane_ints widened;                                                                         \
        _Pragma("GCC unroll 16") for (int lane = 0; lane < FT_LANES; lane++)                       \
            widened[lane] = elements[lane];                                                        \
        return FT_TO_REAL(widened);                                                                \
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

/* Copies, which compilers know that no store changes. */
#define FT_ENTER(block)                                                                            \
    const ften_block here = *(block);                                                              \
    const void *const *restrict inputs = here.inputs;                                              \
    void *const *restrict outputs = here.outputs;                                                  \
    const scalar *restrict uniforms = here.uniforms
