/* The emitter's words, for a loop over one block. */

/* Set when the kernel is loaded. */
const ften_function *ften_library;

#define FT_LIBRARY1(name, number, a) ((real(*)(real, real))ften_library[number])(a, a)
#define FT_LIBRARY2(name, number, a, b) ((real(*)(real, real))ften_library[number])(a, b)

typedef scalar vector_in_row __attribute__((vector_size(FT_VECTOR_BYTES), aligned(FT_REAL_BYTES)));

#define FT_AT(row, copy) (*(vector_in_row *)((scalar *)(row) + i + (copy) * FT_LANES))
#define FT_LOAD(load, copy) FT_AT(loads[load], copy)
#define FT_STORE(store, value, copy) FT_AT(stores[store], copy) = (value)
#define FT_UNIFORM(uniform) ft_splat(uniforms[uniform])

#define FT_GATHER(column, given, x, y, z, copy)                                                    \
    gather(block, column, given, i + (copy) * FT_LANES,                                            \
           (real[]){(x) - (real){0}, (y) - (real){0}, (z) - (real){0}})

static inline real gather(const ften_block *block, int column, int given, long first, const real *at)
{
    const void *indices[] = {given & 1 ? at : 0, given & 2 ? at + 1 : 0, given & 4 ? at + 2 : 0};
    real result;
    block->gather(block, column, first, FT_LANES, indices, &result);
    return result;
}

#define FT_ENTER(block)                                                                            \
    const long count = (block)->count;                                                             \
    const void *const *restrict loads = (block)->loads;                                            \
    void *const *restrict stores = (block)->stores;                                                \
    const scalar *restrict uniforms = (block)->uniforms
