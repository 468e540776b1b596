/* A thread that takes a few neighbouring samples of a grid. In the interior every tap is a plain
 * offset, and the samples go side by side. Near a border they go one at a time, and are mapped. */
#include "engines/cuda/writer.h"

#include "engines/emit.h"

#include <stdlib.h>

static bool is_same_tap(ften_tap a, ften_tap b)
{
    return a.offset == b.offset && a.inward == b.inward;
}

int ften_cuda_address_of(const ften_cuda_writer *w, int number)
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

static int step_of_copy(const ften_cuda_writer *w, int axis, int copy)
{
    return axis == w->layout->copy_axis ? copy : 0;
}

/* All that a sample needs but its columns. The thread's first sample is at x_0, y_0, z_0. */
static void write_samples(ften_cuda_writer *w, int copies)
{
    const ften_cuda_layout *layout = w->layout;
    for (int copy = 0; copy < copies; copy++) {
        int steps[3] = {step_of_copy(w, 0, copy), step_of_copy(w, 1, copy),
                        step_of_copy(w, 2, copy)};
        for (int axis = 0; copy && axis < 3; axis++)
            WRITE("    const ft_index %1$c_%2$d = %1$c_0 + %3$d;\n", "xyz"[axis], copy,
                  steps[axis]);
        if (layout->reduction_count)
            WRITE("    const int counts_%1$d = FT_OWNS(0, x_%1$d) & FT_OWNS(1, y_%1$d) & "
                  "FT_OWNS(2, z_%1$d);\n",
                  copy);
        for (int i = 0; i < layout->array_count; i++)
            if (layout->arrays[i].is_written || i == layout->skip_array)
                WRITE("    ft_%1$s *own_%2$d_%3$d = (ft_%1$s *)FT_BESIDE(%2$d, "
                      "FT_FROM_ANCHOR(%2$d, x_0, y_0, z_0), 0, %4$d, %5$d);\n",
                      ften_cuda_type(w, i), i, copy, steps[1], steps[2]);
        for (int i = 0, table = 0; i < w->pass->load_count; i++) {
            const ften_load *load = &w->pass->loads[i];
            if (load->kind != FTEN_LOAD_COLUMN)
                WRITE("    const real *near_%d_%d = FT_TABLE(%d, %c_0) + %d;\n", i, copy, table++,
                      "xyz"[load->axis], steps[load->axis]);
        }
    }
}

static bool names_an_address(const ften_cuda_writer *w, int load)
{
    return w->pass->loads[load].kind == FTEN_LOAD_COLUMN && ften_cuda_address_of(w, load) == load;
}

/* Taps that meet are spelled alike, so that the compiler reads them once. */
static void write_interior_path(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("if (FT_IS_INTERIOR(0, x) & FT_IS_INTERIOR(1, y) & FT_IS_INTERIOR(2, z)) {\n"
          "    const ft_index x_0 = x, y_0 = y, z_0 = z;\n");
    for (int i = 0; i < layout->array_count; i++)
        if (!layout->arrays[i].is_written && i != layout->skip_array)
            WRITE("    char *middle_%1$d = FT_FROM_ANCHOR(%1$d, FT_INTO_INTERIOR(0, x), "
                  "FT_INTO_INTERIOR(1, y), FT_INTO_INTERIOR(2, z));\n",
                  i);
    for (int i = 0; i < w->pass->load_count; i++) {
        if (!names_an_address(w, i))
            continue;
        const ften_tap *taps = w->pass->loads[i].taps;
        int array = layout->columns[w->pass->loads[i].column].array;
        for (int copy = 0; copy < layout->copies; copy++)
            WRITE("    const ft_%1$s *near_%2$d_%3$d = "
                  "(ft_%1$s *)FT_BESIDE(%4$d, middle_%4$d, %5$d, %6$lld, %7$lld);\n",
                  ften_cuda_type(w, array), i, copy, array, taps[0].offset,
                  (long long)taps[1].offset + step_of_copy(w, 1, copy),
                  (long long)taps[2].offset + step_of_copy(w, 2, copy));
    }
    write_samples(w, layout->copies);
    ften_emit_body(&w->text, w->pass, layout->copies);
    WRITE("} else\n");
}

/* Where in the grid a tap looks. */
static void write_position(ften_cuda_writer *w, int axis, ften_tap tap)
{
    bool is_mapped = tap.inward < llabs(tap.offset);
    WRITE(", %s(%sFT_POSITION(%d, %c_0)", is_mapped ? ften_cuda_border(w, axis) : "",
          tap.inward ? "ft_within(" : "", axis, "xyz"[axis]);
    if (tap.inward)
        WRITE(", %d, FT_SIZE(%d) - %d)", tap.inward, axis, tap.inward + 1);
    WRITE(is_mapped ? " + %d, FT_SIZE(%d))" : " + %d)", tap.offset, axis);
}

static void write_general_path(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("FT_EACH_COPY(copy, %d) { /* near a border */\n", layout->copies);
    for (int axis = 0; axis < 3; axis++)
        WRITE("    const ft_index %1$c_0 = %1$c%2$s;\n    if (%1$c_0 >= FT_LENGTH(%3$d))\n"
              "        break;\n",
              "xyz"[axis], axis == layout->copy_axis ? " + copy" : "", axis);
    for (int i = 0; i < w->pass->load_count; i++) {
        if (!names_an_address(w, i))
            continue;
        int array = layout->columns[w->pass->loads[i].column].array;
        WRITE("    const ft_%1$s *near_%2$d_0 = (ft_%1$s *)FT_AT(%3$d", ften_cuda_type(w, array), i,
              array);
        for (int axis = 0; axis < 3; axis++)
            write_position(w, axis, w->pass->loads[i].taps[axis]);
        WRITE(");\n");
    }
    write_samples(w, 1);
    ften_emit_body(&w->text, w->pass, 1);
    WRITE("}\n");
}

void ften_cuda_write_paths(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    for (int axis = 2; axis >= 0; axis--)
        WRITE(layout->reduction_count ? "FT_EACH(ft_index, %1$c, FT_LENGTH(%3$d), %2$d) {\n"
                                      : "{ const ft_index %1$c = FT_START(ft_index, %1$c, %2$d);\n",
              "xyz"[axis], axis == layout->copy_axis ? layout->copies : 1, axis);
    if (layout->has_interior_path)
        write_interior_path(w);
    write_general_path(w);
    WRITE("}}}\n");
}
