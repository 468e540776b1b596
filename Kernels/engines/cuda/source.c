#include "engines/cuda/source.h"

#include "engines/emit.h"
#include "support/error.h"

#include <stdlib.h>

static const char *const border_functions[] = {
    [FTEN_BORDER_EDGE] = "ft_clamped",           [FTEN_BORDER_PERIODIC] = "ft_periodic",
    [FTEN_BORDER_MIRROR] = "ft_mirrored",        [FTEN_BORDER_ZERO] = "ft_clamped",
    [FTEN_BORDER_PERIODIC_CLOSED] = "ft_closed", [FTEN_BORDER_REFLECT] = "ft_reflected"};

static const char *const tally_functions[] = {
    [FTEN_REDUCE_SUM] = "sum",     [FTEN_REDUCE_MEAN] = "sum",   [FTEN_REDUCE_MIN] = "min",
    [FTEN_REDUCE_MAX] = "max",     [FTEN_REDUCE_STD] = "spread", [FTEN_REDUCE_COUNT] = "count",
    [FTEN_REDUCE_INTEGRAL] = "sum"};

typedef struct writer {
    ften_text text;
    const ften_cuda_layout *layout;
    const ften_pass *pass;
} writer;

#define WRITE(...) ften_text_append(&w->text, __VA_ARGS__)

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

static const char *real_of(const writer *w)
{
    return w->pass->real == FTEN_FLOAT32 ? "float" : "double";
}

static const char *type_of(const writer *w, int array)
{
    return ften_dtype_name(w->layout->arrays[array].column.dtype);
}

static const char *conversion_of(const writer *w, int array)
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

static int copies_along(const writer *w, int axis)
{
    return axis == w->layout->copy_axis ? w->layout->copies : 1;
}

/* Ends a name with the copy's number. A negative copy stands for the macro parameter `c`. */
static void write_copy_suffix(writer *w, int axis, int copy)
{
    if (copies_along(w, axis) == 1)
        WRITE("_0");
    else if (copy < 0)
        WRITE("_##c");
    else
        WRITE("_%d", copy);
}

/* Names a sample's index within the slab, such as `z_1`. */
static void write_index(writer *w, int axis, int copy)
{
    WRITE("%c", "xyz"[axis]);
    write_copy_suffix(w, axis, copy);
}

/* Names where a tap looks in the grid: `xm1i2_0` lies one back, after keeping 2 from the walls. */
static void write_position(writer *w, int axis, ften_tap tap, int copy)
{
    WRITE("%c%c%lldi%d", "xyz"[axis], tap.offset < 0 ? 'm' : 'p', llabs(tap.offset), tap.inward);
    write_copy_suffix(w, axis, copy);
}

/* `address` is the number of the load that names it, or -1 for the sample's own. */
static void write_element(writer *w, ften_member member, int address)
{
    const ften_array *array = &w->layout->arrays[member.array];
    if (w->layout->moves_runs)
        WRITE("run_%d.values[c * %d + %d]", member.array, array->width, member.offset);
    else
        WRITE("%s(%s_%d_##c + %d)", array->is_written ? "*" : "__ldg", address < 0 ? "own" : "near",
              address < 0 ? member.array : address, member.offset);
}

static bool is_same_tap(ften_tap a, ften_tap b)
{
    return a.offset == b.offset && a.inward == b.inward;
}

/* The first load of the same array and taps. Sharing its address keeps a wide array's kernel quick
 * to compile. */
static int address_of(const writer *w, int number)
{
    const ften_load *load = &w->pass->loads[number], *first = w->pass->loads;
    const ften_member *columns = w->layout->columns;
    while (first->kind != FTEN_LOAD_COLUMN ||
           columns[first->column].array != columns[load->column].array ||
           !is_same_tap(first->taps[0], load->taps[0]) ||
           !is_same_tap(first->taps[1], load->taps[1]) ||
           !is_same_tap(first->taps[2], load->taps[2]))
        first++;
    return (int)(first - w->pass->loads);
}

static void write_prelude(writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    bool is_single = w->pass->real == FTEN_FLOAT32;
    int bits = layout->needs_wide_indices ? 64 : 32;
    WRITE("%s\ntypedef %s real;\n#define FT_MATH(name) name%s\n", ften_cuda_common_text, real_of(w),
          is_single ? "##f" : "");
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

static void write_arrays(writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    for (int i = 0; i < layout->array_count; i++) {
        const ften_array *array = &layout->arrays[i];
        if (layout->moves_runs) {
            WRITE("FT_DEFINE_RUN(ft_run_%d, ft_%s, %d, %d)\n", i, type_of(w, i),
                  layout->copies * array->width, ften_array_run_alignment(array, layout->copies));
            WRITE("#define FT_AT_%d(x) ((ft_%s *)a.arrays[%d].anchor + (ft_int64)(x) * %d)\n", i,
                  type_of(w, i), i, array->width);
        } else if (ften_array_has_dense_rows(array)) {
            WRITE("#define FT_X_STRIDE_%d %d\n", i, (int)ften_array_sample_bytes(array));
        } else {
            WRITE("#define FT_X_STRIDE_%d FT_STRIDE(%d, 0)\n", i, i);
        }
    }
}

/* FT_NEAR_n reads a column where the borders say. With an interior path, either path puts what it
 * has read in `load_n_c`. */
static void write_loads(writer *w)
{
    for (int i = 0, table = 0; i < w->pass->load_count; i++) {
        const ften_load *load = &w->pass->loads[i];
        if (load->kind != FTEN_LOAD_COLUMN) {
            WRITE("#define FT_LOAD_%d(c) FT_TABLE(%d, ", i, table++);
            write_index(w, load->axis, -1);
            WRITE(")\n");
            continue;
        }
        ften_member member = w->layout->columns[load->column];
        WRITE("#define FT_NEAR_%d(c) ", i);
        write_element(w, member, address_of(w, i));
        WRITE(w->layout->has_interior_path ? "\n#define FT_LOAD_%d(c) %s(load_%d_##c)\n"
                                           : "\n#define FT_LOAD_%d(c) %s(FT_NEAR_%d(c))\n",
              i, conversion_of(w, member.array), i);
    }
}

static void write_stores(writer *w)
{
    if (w->layout->skip_array >= 0) {
        WRITE("#define FT_SKIP(c) ");
        write_element(w, (ften_member){w->layout->skip_array, 0}, -1);
        WRITE("\n");
    }
    for (int i = 0; i < w->pass->store_count; i++) {
        const ften_store *store = &w->pass->stores[i];
        WRITE("#define FT_STORE_%d(value, c) ", i);
        if (store->kind == FTEN_STORE_REDUCTION) {
            WRITE("(counts_##c && (value) == (value) ? ft_tally_%s(&tally_%d, value) : (void)0)\n",
                  tally_functions[store->reduction], i);
        } else {
            WRITE("(");
            write_element(w, w->layout->targets[i], -1);
            WRITE(" = (value))\n");
        }
    }
}

static void write_gather(writer *w, int column)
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
              1 << axis, name, axis, name, border_functions[border], axis, name);
        if (border == FTEN_BORDER_ZERO)
            WRITE("        is_zero |= %c != position;\n", name);
        WRITE("    }\n");
    }
    WRITE("    if (!is_finite || is_zero)\n        return is_finite ? (real)0 : FT_NAN;\n"
          "    real value = %s(__ldg((const ft_%s *)FT_AT(%d, x, y, z) + %d));\n"
          "    *any_rounded |= rounded;\n    return value;\n#undef a\n}\n",
          conversion_of(w, member.array), type_of(w, member.array), member.array, member.offset);
}

static void write_gathers(writer *w)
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
    WRITE("#define FT_HERE(c) ");
    for (int axis = 0; axis < 3; axis++) {
        WRITE("%sFT_POSITION(%d, ", axis ? ", " : "", axis);
        write_index(w, axis, -1);
        WRITE(")");
    }
    WRITE("\n");
}

static bool is_first_with_its_tap(const ften_pass *pass, int load, int axis)
{
    ften_tap tap = pass->loads[load].taps[axis];
    if (pass->loads[load].kind != FTEN_LOAD_COLUMN)
        return false;
    for (const ften_load *earlier = &pass->loads[load]; earlier-- != pass->loads;)
        if (earlier->kind == FTEN_LOAD_COLUMN && is_same_tap(earlier->taps[axis], tap))
            return false;
    return true;
}

/* Copies past the slab's end repeat its last sample, so that no store needs a branch. */
static void write_loop(writer *w, int axis)
{
    char name = "xyz"[axis];
    int copies = copies_along(w, axis);
    WRITE("%s(ft_index, %c, FT_LENGTH(%d), %d) {\n",
          w->layout->reduction_count ? "FT_EACH" : "FT_ONCE", name, axis, copies);
    WRITE("    const ft_index %c_0 = %c;\n", name, name);
    for (int copy = 1; copy < copies; copy++)
        WRITE("    const ft_index %c_%d = ft_least(%c + %d, FT_LENGTH(%d) - 1);\n", name, copy,
              name, copy, axis);
}

static void write_tap_positions(writer *w, int axis, ften_tap tap)
{
    bool is_mapped = tap.offset && tap.inward < llabs(tap.offset);
    for (int copy = 0; copy < copies_along(w, axis); copy++) {
        WRITE("    const ft_index ");
        write_position(w, axis, tap, copy);
        WRITE(" = %s(%sFT_POSITION(%d, %c_%d)",
              is_mapped ? border_functions[w->layout->job->borders[axis]] : "",
              tap.inward ? "ft_within(" : "", axis, "xyz"[axis], copy);
        if (tap.inward)
            WRITE(", %d, FT_SIZE(%d) - %d)", tap.inward, axis, tap.inward + 1);
        WRITE(" + %d", tap.offset);
        if (is_mapped)
            WRITE(", FT_SIZE(%d)", axis);
        WRITE(");\n");
    }
}

/* The path that serves any sample. */
static void write_mapped_addresses(writer *w)
{
    for (int i = 0; i < w->pass->load_count; i++) {
        const ften_load *load = &w->pass->loads[i];
        if (load->kind != FTEN_LOAD_COLUMN || address_of(w, i) != i)
            continue;
        for (int axis = 0; axis < 3; axis++)
            if (is_first_with_its_tap(w->pass, i, axis))
                write_tap_positions(w, axis, load->taps[axis]);
        int array = w->layout->columns[load->column].array;
        for (int copy = 0; copy < w->layout->copies; copy++) {
            WRITE("    const ft_%1$s *near_%2$d_%3$d = (const ft_%1$s *)FT_AT(%4$d",
                  type_of(w, array), i, copy, array);
            for (int axis = 0; axis < 3; axis++) {
                WRITE(", ");
                write_position(w, axis, load->taps[axis], copy);
            }
            WRITE(");\n");
        }
    }
}

typedef void load_writer(writer *w, int load, ften_member member, int copy);

static void write_each_load(writer *w, load_writer *write)
{
    for (int i = 0; i < w->pass->load_count; i++) {
        const ften_load *load = &w->pass->loads[i];
        for (int copy = 0; load->kind == FTEN_LOAD_COLUMN && copy < w->layout->copies; copy++)
            write(w, i, w->layout->columns[load->column], copy);
    }
}

static void declare_load(writer *w, int load, ften_member member, int copy)
{
    WRITE("    ft_%s load_%d_%d;\n", type_of(w, member.array), load, copy);
}

/* Taps that meet are spelled alike, so that the compiler reads them once. */
static void load_in_interior(writer *w, int load, ften_member member, int copy)
{
    WRITE("    load_%d_%d = __ldg((const ft_%s *)FT_STEP(%d, middle_%d", load, copy,
          type_of(w, member.array), member.array, member.array);
    for (int axis = 0; axis < 3; axis++)
        WRITE(", %lld", (long long)w->pass->loads[load].taps[axis].offset +
                            (axis == w->layout->copy_axis ? copy : 0));
    WRITE(") + %d);\n", member.offset);
}

static void load_near_borders(writer *w, int load, ften_member member, int copy)
{
    (void)member;
    WRITE("    load_%1$d_%2$d = FT_NEAR_%1$d(%2$d);\n", load, copy);
}

static void write_two_paths(writer *w)
{
    write_each_load(w, declare_load);
    WRITE("if (FT_IS_INTERIOR(0, x) & FT_IS_INTERIOR(1, y) & FT_IS_INTERIOR(2, z)) {\n");
    for (int i = 0; i < w->layout->array_count; i++)
        if (!w->layout->arrays[i].is_written)
            WRITE("    const char *middle_%1$d = FT_FROM_ANCHOR(%1$d, FT_INTO_INTERIOR(0, x), "
                  "FT_INTO_INTERIOR(1, y), FT_INTO_INTERIOR(2, z));\n",
                  i);
    write_each_load(w, load_in_interior);
    WRITE("} else { /* near a border */\n");
    write_mapped_addresses(w);
    write_each_load(w, load_near_borders);
    WRITE("}\n");
}

static void write_accesses(writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    if (layout->has_interior_path)
        write_two_paths(w);
    else
        write_mapped_addresses(w);
    for (int i = 0; i < layout->array_count; i++) {
        bool is_own = layout->arrays[i].is_written || i == layout->skip_array;
        for (int copy = 0; is_own && copy < layout->copies; copy++) {
            WRITE("    ft_%1$s *own_%2$d_%3$d = (ft_%1$s *)FT_FROM_ANCHOR(%2$d", type_of(w, i), i,
                  copy);
            for (int axis = 0; axis < 3; axis++) {
                WRITE(", ");
                write_index(w, axis, copy);
            }
            WRITE(");\n");
        }
    }
}

static void write_whole_run(writer *w, int index)
{
    const ften_array *array = &w->layout->arrays[index];
    if (!array->is_written) {
        WRITE("        run_%1$d = *(const ft_run_%1$d *)FT_AT_%1$d(x);\n", index);
        return;
    }
    int copies = w->layout->copies;
    int lanes = ften_array_run_alignment(array, copies) / (int)ften_dtype_size(w->pass->real);
    for (int e = 0; e < copies * array->width; e += lanes)
        WRITE("        FT_PUT_%d(%s, FT_AT_%d(x) + %d, run_%d.values + %d);\n", lanes, real_of(w),
              index, e, index, e);
}

static void write_short_run(writer *w, int index)
{
    const ften_array *array = &w->layout->arrays[index];
    for (int e = 0; e < w->layout->copies * array->width; e++)
        WRITE(array->is_written
                  ? "        FT_AT_%1$d(x_%2$d)[%3$d] = run_%1$d.values[%4$d];\n"
                  : "        run_%1$d.values[%4$d] = __ldg(FT_AT_%1$d(x_%2$d) + %3$d);\n",
              index, e / array->width, e % array->width, e);
}

/* The last run of a row may be short, and goes element by element. */
static void write_run_moves(writer *w, bool is_written)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("    if (x + %d < FT_LENGTH(0)) {\n", layout->copies - 1);
    for (int i = 0; i < layout->array_count; i++)
        if (layout->arrays[i].is_written == is_written)
            write_whole_run(w, i);
    WRITE("    } else {\n");
    for (int i = 0; i < layout->array_count; i++)
        if (layout->arrays[i].is_written == is_written)
            write_short_run(w, i);
    WRITE("    }\n");
}

static void write_which_samples_count(writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    char name = "xyz"[layout->copy_axis];
    for (int copy = 0; copy < layout->copies; copy++) {
        WRITE("    const int counts_%d = (%c_%d == %c + %d)", copy, name, copy, name, copy);
        for (int axis = 0; axis < 3 && !layout->moves_runs; axis++) {
            WRITE(" & FT_OWNS(%d, ", axis);
            write_index(w, axis, copy);
            WRITE(")");
        }
        if (layout->skip_array >= 0)
            WRITE(" & !(FT_SKIP(%d) & a.skip_bits.narrow)", copy);
        WRITE(";\n");
    }
}

static void write_results(writer *w)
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

static void write_kernel(writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("\nextern \"C\" __global__ void __launch_bounds__(256) ft_pass(%s\nint rounded = 0;\n",
          ften_pass_arguments_bytes(layout) <= FTEN_PARAMETER_BYTES
              ? "const ft_arguments a)\n{"
              : "const ft_arguments *__restrict__ arguments)\n{\n#define a (*arguments)");
    for (int i = 0; i < w->pass->store_count; i++)
        if (w->pass->stores[i].kind == FTEN_STORE_REDUCTION)
            WRITE("ft_tally tally_%d = {0};\n", i);
    int axes = layout->moves_runs ? 1 : 3;
    for (int axis = axes - 1; axis >= 0; axis--)
        write_loop(w, axis);
    if (layout->moves_runs) {
        for (int i = 0; i < layout->array_count; i++)
            WRITE("    ft_run_%d run_%d;\n", i, i);
        write_run_moves(w, false);
    } else {
        write_accesses(w);
    }
    if (layout->reduction_count)
        write_which_samples_count(w);
    ften_emit_body(&w->text, w->pass, layout->copies);
    if (layout->moves_runs)
        write_run_moves(w, true);
    WRITE("%.*s\n", axes, "}}}");
    write_results(w);
    WRITE("}\n");
}

ften_status ften_cuda_source(const ften_cuda_layout *layout, char **source, ften_error *error)
{
    writer w = {.layout = layout, .pass = layout->job->pass};
    write_prelude(&w);
    write_arrays(&w);
    write_loads(&w);
    write_stores(&w);
    write_gathers(&w);
    write_kernel(&w);
    return ften_text_finish(&w.text, source, error);
}
