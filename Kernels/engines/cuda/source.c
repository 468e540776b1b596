#include "engines/cuda/source.h"

#include "engines/cuda/writer.h"
#include "engines/emit.h"
#include "ir/reach.h"
#include "support/error.h"

#include <stdlib.h>

static const char *const tally_functions[] = {
    [FTEN_REDUCE_SUM] = "sum",     [FTEN_REDUCE_MEAN] = "sum",   [FTEN_REDUCE_MIN] = "min",
    [FTEN_REDUCE_MAX] = "max",     [FTEN_REDUCE_STD] = "spread", [FTEN_REDUCE_COUNT] = "count",
    [FTEN_REDUCE_INTEGRAL] = "sum"};

/* C has no empty arrays. */
static int at_least_one(int count)
{
    return count ? count : 1;
}

int64_t ften_pass_arguments_bytes(const ften_cuda_layout *layout)
{
    const ften_pass *pass = layout->job->pass;
    size_t bytes = sizeof(ften_pass_arguments) +
                   (size_t)at_least_one(layout->array_count) * sizeof(ften_array_argument) +
                   (size_t)at_least_one(pass->uniform_count) * ften_dtype_size(pass->real);
    return (int64_t)((bytes + 7) / 8 * 8);
}

static const char *conversion_of(const ften_cuda_writer *w, int array)
{
    switch (w->layout->arrays[array].column.dtype) {
    case FTEN_BOOL:
        return "FT_FROM_BOOL";
    case FTEN_FLOAT16:
        return "FT_FROM_HALF";
    case FTEN_INT64:
        return "FT_FROM_INT64";
    case FTEN_UINT64:
        return "FT_FROM_UINT64";
    default:
        return "FT_FROM_NUMBER";
    }
}

/* `address` is the number of the load that names it, or -1 for the sample's own. */
static void write_element(ften_cuda_writer *w, ften_member member, int address)
{
    const ften_array *array = &w->layout->arrays[member.array];
    if (w->layout->moves_runs)
        WRITE("run_%d.values[c * %d + %d]", member.array, array->width, member.offset);
    else
        WRITE("%s(%s_%d_##c + %d)", array->is_written ? "*" : "__ldg", address < 0 ? "own" : "near",
              address < 0 ? member.array : address, member.offset);
}

static void write_prelude(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    bool is_single = w->pass->real == FTEN_FLOAT32;
    int bits = layout->needs_wide_indices ? 64 : 32;
    WRITE("%s\ntypedef %s real;\n#define FT_MATH(name) name%s\n", ften_cuda_common_text,
          ften_cuda_real(w), is_single ? "##f" : "");
    WRITE("typedef ft_int%d ft_index;\ntypedef ft_uint%d ft_unsigned;\n"
          "#define FT_INDEX(integer) (integer).%s\n",
          bits, bits, layout->needs_wide_indices ? "wide" : "narrow");
    WRITE("#define FT_ARRAYS %d\n#define FT_UNIFORMS %d\n", at_least_one(layout->array_count),
          at_least_one(w->pass->uniform_count));
    for (int axis = 0; axis < 3 && !layout->moves_runs; axis++)
        WRITE("#define FT_PERIOD_%d (%d * FT_SIZE(%d))\n", axis,
              ften_border_wraps(layout->job->borders[axis]), axis);
    WRITE("\n%s\n%s\n", ften_cuda_pass_text, layout->reduction_count ? ften_cuda_tally_text : "");
    ften_emit_operations(&w->text, w->pass);
}

static void write_x_strides(ften_cuda_writer *w)
{
    for (int i = 0; i < w->layout->array_count; i++) {
        const ften_array *array = &w->layout->arrays[i];
        if (ften_array_has_dense_rows(array))
            WRITE("#define FT_X_STRIDE_%d %d\n", i, (int)ften_array_sample_bytes(array));
        else
            WRITE("#define FT_X_STRIDE_%d FT_STRIDE(%d, 0)\n", i, i);
    }
}

static void write_loads(ften_cuda_writer *w)
{
    for (int i = 0; i < w->pass->load_count; i++) {
        const ften_load *load = &w->pass->loads[i];
        WRITE("#define FT_LOAD_%d(c) ", i);
        if (load->kind == FTEN_LOAD_COLUMN) {
            ften_member member = w->layout->columns[load->column];
            WRITE("%s(", conversion_of(w, member.array));
            write_element(w, member, ften_cuda_address_of(w, i));
        } else {
            WRITE("__ldg(near_%d_##c", i);
        }
        WRITE(")\n");
    }
}

static void write_stores(ften_cuda_writer *w)
{
    WRITE("#define FT_COUNTS(c) (counts_##c");
    if (w->layout->skip_array >= 0) {
        WRITE(" && !(a.skip_bits.narrow & ");
        write_element(w, (ften_member){w->layout->skip_array, 0}, -1);
        WRITE(")");
    }
    WRITE(")\n");
    for (int i = 0; i < w->pass->store_count; i++) {
        const ften_store *store = &w->pass->stores[i];
        WRITE("#define FT_STORE_%d(value, c) ", i);
        if (store->kind == FTEN_STORE_REDUCTION) {
            WRITE(
                "(FT_COUNTS(c) && (value) == (value) ? ft_tally_%s(&tally_%d, value) : (void)0)\n",
                tally_functions[store->reduction], i);
        } else {
            WRITE("(");
            write_element(w, w->layout->targets[i], -1);
            WRITE(" = FT_TO_%s(value))\n", ften_cuda_type(w, w->layout->targets[i].array));
        }
    }
}

static void write_gather(ften_cuda_writer *w, int column)
{
    ften_member member = w->layout->columns[column];
    WRITE(
        "FT_INLINE real ft_gather_%d(const ft_arguments *arguments, int *any_rounded, int given,\n"
        "    real x_index, real y_index, real z_index, ft_index x, ft_index y, ft_index z)\n{\n"
        "#define a (*arguments)\n    int is_finite = 1, is_zero = 0, rounded = 0;\n",
        column);
    for (int axis = 0; axis < 3; axis++) {
        char name = "xyz"[axis];
        ften_border border = w->layout->job->borders[axis];
        WRITE("    if (given & %d) {\n"
              "        ft_int64 position = ft_position_of(%c_index, a.origin[%d].wide);\n"
              "        %c = (ft_index)%s_far(position, a.size[%d].wide);\n"
              "        is_finite &= FT_IS_FINITE(%c_index);\n",
              1 << axis, name, axis, name, ften_cuda_border(w, axis), axis, name);
        if (border == FTEN_BORDER_ZERO)
            WRITE("        is_zero |= %c != position;\n", name);
        WRITE("    }\n");
    }
    WRITE("    if (!is_finite || is_zero)\n        return is_finite ? (real)0 : FT_NAN;\n"
          "    real value = %s(__ldg((const ft_%s *)FT_AT(%d, x, y, z) + %d));\n"
          "    *any_rounded |= rounded;\n    return value;\n#undef "
          "a\n}\nFT_DEFINE_INTERPOLATION(%d)\n",
          conversion_of(w, member.array), ften_cuda_type(w, member.array), member.array,
          member.offset, column);
}

static void write_gathers(ften_cuda_writer *w)
{
    const ften_pass *pass = w->pass;
    bool *is_gathered = calloc((size_t)pass->column_count + 1, sizeof *is_gathered);
    w->text.failed |= !is_gathered;
    for (int i = 0; is_gathered && i < pass->instruction_count; i++) {
        const ften_instruction *instruction = &pass->instructions[i];
        if (instruction->kind == FTEN_DO_GATHER && !is_gathered[instruction->index]) {
            is_gathered[instruction->index] = true;
            write_gather(w, instruction->index);
        }
    }
    free(is_gathered);
}

static void write_results(ften_cuda_writer *w)
{
    for (int i = 0, reduction = 0; i < w->pass->store_count; i++) {
        const ften_store *store = &w->pass->stores[i];
        if (store->kind != FTEN_STORE_REDUCTION)
            continue;
        if (store->reduction == FTEN_REDUCE_STD)
            WRITE("ft_settle(&tally_%d);\n", i);
        WRITE("a.tallies[FT_THREAD_NUMBER * %d + %d] = tally_%d;\n", w->layout->reduction_count,
              reduction++, i);
    }
    if (w->layout->reads_wide_integers)
        WRITE("if (rounded)\n    *a.rounded = 1;\n");
}

static void write_kernel(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("\nextern \"C\" __global__ void __launch_bounds__(256) ft_pass(%s\nint rounded = 0;\n",
          ften_pass_arguments_bytes(layout) <= FTEN_PARAMETER_BYTES
              ? "const ft_arguments a)\n{"
              : "const ft_arguments *__restrict__ arguments)\n{\n#define a (*arguments)");
    for (int i = 0; i < w->pass->store_count; i++)
        if (w->pass->stores[i].kind == FTEN_STORE_REDUCTION)
            WRITE("ft_tally tally_%d = {0};\n", i);
    if (layout->moves_runs)
        ften_cuda_write_runs(w);
    else
        ften_cuda_write_paths(w);
    write_results(w);
    WRITE("}\n");
}

ften_status ften_cuda_source(const ften_cuda_layout *layout, char **source, ften_error *error)
{
    ften_cuda_writer w = {.layout = layout, .pass = layout->job->pass};
    write_prelude(&w);
    write_x_strides(&w);
    write_loads(&w);
    write_stores(&w);
    write_gathers(&w);
    write_kernel(&w);
    return ften_text_finish(&w.text, source, error);
}
