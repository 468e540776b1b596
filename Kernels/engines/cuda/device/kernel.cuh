/* What a hand-written kernel needs. The text before it defines the counts. */

/* These two mirror cuda/kernel.c. */
typedef struct {
    char *data;
    ft_int64 origin; /* the offset of position (0, 0, 0), in bytes like the strides */
    ft_int64 stride[3];
} ft_array;

typedef struct {
    ft_int64 first[3], length[3];
    ft_array arrays[FT_ARRAYS];
    ft_int64 integers[FT_INTEGERS];
    double reals[FT_REALS];
} ft_arguments;

#define FT_SAMPLE(type, array, x, y, z)                                                            \
    ((type *)(FT_ARGUMENTS.arrays[array].data +                                                    \
              (FT_ARGUMENTS.arrays[array].origin + (x)*FT_ARGUMENTS.arrays[array].stride[0] +      \
               (y)*FT_ARGUMENTS.arrays[array].stride[1] +                                          \
               (z)*FT_ARGUMENTS.arrays[array].stride[2])))

#define FT_IN(input, x, y, z) FT_IN_##input(x, y, z)
#define FT_OUT(output, x, y, z) FT_OUT_##output(x, y, z)
#define FT_INTEGER(number) FT_ARGUMENTS.integers[number]
#define FT_REAL(number) FT_ARGUMENTS.reals[number]
