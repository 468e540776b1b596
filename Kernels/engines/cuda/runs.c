/* A thread that takes a run of consecutive samples, in vector accesses. */
#include "engines/cuda/writer.h"

#include "engines/emit.h"

static void declare_run(ften_cuda_writer *w, int index)
{
    const ften_array *array = &w->layout->arrays[index];
    int copies = w->layout->copies;
    WRITE("    FT_DEFINE_RUN(ft_run_%1$d, ft_%2$s, %3$d, %4$d)\n    ft_run_%1$d run_%1$d;\n"
          "#define FT_AT_%1$d(x) ((ft_%2$s *)a.arrays[%1$d].anchor + (ft_int64)(x) * %5$d)\n",
          index, ften_cuda_type(w, index), copies * array->width,
          ften_array_run_alignment(array, copies), array->width);
}

static void write_whole_run(ften_cuda_writer *w, int index)
{
    const ften_array *array = &w->layout->arrays[index];
    if (!array->is_written) {
        WRITE("        run_%1$d = *(const ft_run_%1$d *)FT_AT_%1$d(x);\n", index);
        return;
    }
    if (array->column.dtype != w->pass->real) {
        WRITE("        *(ft_run_%1$d *)FT_AT_%1$d(x) = run_%1$d;\n", index);
        return;
    }
    int copies = w->layout->copies;
    int lanes = ften_array_run_alignment(array, copies) / (int)ften_dtype_size(w->pass->real);
    for (int e = 0; e < copies * array->width; e += lanes)
        WRITE("        FT_PUT_%d(%s, FT_AT_%d(x) + %d, run_%d.values + %d);\n", lanes,
              ften_cuda_real(w), index, e, index, e);
}

/* Copies past the row's end repeat its last sample, so that no access needs a branch. */
static void write_short_run(ften_cuda_writer *w, int index)
{
    const ften_array *array = &w->layout->arrays[index];
    for (int e = 0; e < w->layout->copies * array->width; e++)
        WRITE(array->is_written
                  ? "        FT_AT_%1$d(x_%2$d)[%3$d] = run_%1$d.values[%4$d];\n"
                  : "        run_%1$d.values[%4$d] = __ldg(FT_AT_%1$d(x_%2$d) + %3$d);\n",
              index, e / array->width, e % array->width, e);
}

static void write_moves(ften_cuda_writer *w, bool is_written)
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

void ften_cuda_write_runs(ften_cuda_writer *w)
{
    const ften_cuda_layout *layout = w->layout;
    WRITE("%s(ft_index, x, FT_LENGTH(0), %d) {\n", layout->reduction_count ? "FT_EACH" : "FT_ONCE",
          layout->copies);
    for (int copy = 0; copy < layout->copies; copy++)
        WRITE("    const ft_index x_%1$d = ft_least(x + %1$d, FT_LENGTH(0) - 1);\n"
              "    const int counts_%1$d = x + %1$d < FT_LENGTH(0);\n",
              copy);
    for (int i = 0; i < layout->array_count; i++)
        declare_run(w, i);
    write_moves(w, false);
    ften_emit_body(&w->text, w->pass, layout->copies);
    write_moves(w, true);
    WRITE("}\n");
}
