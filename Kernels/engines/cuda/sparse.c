#include "engines/cuda/sparse.h"

#include "engines/cuda/kernel.h"
#include "fieldtensor/gpu.h"
#include "fieldtensor/memory.h"
#include "mesh/sparse_rows.h"
#include "support/text.h"

#include <stdatomic.h>

/* The kernel's first inputs. A conversion has no weights. */
enum {
    BLOCK_STARTS,
    ROW_ENDS,
    NEIGHBOURS,
    WEIGHTS,
    LIST_COUNT
};

enum {
    GROUP = 9 /* inputs of one launch, whose sums must fit in registers */
};

/* What one launch reads. */
typedef struct group {
    const ften_sparse *sparse;
    int count;
    int first_input;
    int first_extra; /* 0 without boundary samples */
} group;

static void write_gradient(ften_text *body, const group *of)
{
    for (int i = 0; i < of->count; i++)
        ften_text_append(body,
                         "const ft_value own%d = (ft_value)FT_IN(%d, x, 0, 0);\n"
                         "ft_value sum%d[3] = {0, 0, 0};\n",
                         i, of->first_input + i, i);
    ften_text_append(body,
                     "for (; entry < end; entry++) {\n"
                     "const ft_int64 other = FT_IN(%d, entry, 0, 0);\n"
                     "ft_value weight[3], change;\n"
                     "for (int axis = 0; axis < 3; axis++)\n"
                     "weight[axis] = FT_IN(%d, 3 * entry + axis, 0, 0);\n",
                     NEIGHBOURS, WEIGHTS);
    for (int i = 0; i < of->count; i++) {
        ften_text_append(body, "change = (");
        if (of->first_extra)
            ften_text_append(body, "other < 0 ? FT_IN(%d, ~other, 0, 0) : ", of->first_extra + i);
        ften_text_append(body,
                         "(ft_value)FT_IN(%d, other, 0, 0)) - own%d;\n"
                         "for (int axis = 0; axis < 3; axis++)\n"
                         "sum%d[axis] += weight[axis] * change;\n",
                         of->first_input + i, i, i);
    }
    ften_text_append(body, "}\n");
    for (int i = 0; i < 3 * of->count; i++)
        ften_text_append(body, "FT_OUT(%d, x, 0, 0) = sum%d[%d];\n", i, i / 3, i % 3);
}

static void write_mean(ften_text *body, const group *of)
{
    ften_text_append(body, "const ft_value count = (ft_value)(end - entry);\n");
    for (int i = 0; i < of->count; i++)
        ften_text_append(body, "ft_value sum%d = 0;\n", i);
    ften_text_append(body,
                     "for (; entry < end; entry++) {\n"
                     "const ft_int64 other = FT_IN(%d, entry, 0, 0);\n",
                     NEIGHBOURS);
    for (int i = 0; i < of->count; i++)
        ften_text_append(body, "sum%d += (ft_value)FT_IN(%d, other, 0, 0);\n", i,
                         of->first_input + i);
    ften_text_append(body, "}\n");
    for (int i = 0; i < of->count; i++)
        ften_text_append(body, "FT_OUT(%d, x, 0, 0) = sum%d / count;\n", i, i);
}

static ften_status write_body(const group *of, char **text, ften_error *error)
{
    ften_text body = {0};
    ften_text_append(&body,
                     "typedef ft_%s ft_value;\n"
                     "const ft_int64 start = FT_IN(%d, x / %d, 0, 0);\n"
                     "const ft_int64 end = start + FT_IN(%d, x, 0, 0);\n"
                     "ft_int64 entry = start + (x %% %d ? FT_IN(%d, x - 1, 0, 0) : 0);\n",
                     ften_dtype_name(of->sparse->real), BLOCK_STARTS, FTEN_RANGE_LENGTH, ROW_ENDS,
                     FTEN_RANGE_LENGTH, ROW_ENDS);
    if (of->sparse->width == 3)
        write_gradient(&body, of);
    else
        write_mean(&body, of);
    return ften_text_hand_over(&body, text, error);
}

/* An operator never changes, so the identities that it gets first serve for as long as it lives. */
static void list_columns(const ften_sparse *sparse, ften_field fields[LIST_COUNT],
                         ften_column columns[LIST_COUNT])
{
    for (int list = 0; list < LIST_COUNT; list++) {
        _Atomic uint64_t *identity = (_Atomic uint64_t *)&sparse->device_identities[list];
        if (!*identity)
            atomic_compare_exchange_strong(identity, &(uint64_t){0}, ften_device_identity());
        fields[list] = (ften_field){.identity = *identity};
    }
    int64_t entries = sparse->entry_count + 1; /* with the padding, so that no list is empty */
    columns[BLOCK_STARTS] =
        ften_list_column(sparse->block_starts, FTEN_INT64, ften_range_count(sparse->row_count),
                         &fields[BLOCK_STARTS]);
    columns[ROW_ENDS] =
        ften_list_column(sparse->row_ends, FTEN_UINT32, sparse->row_count, &fields[ROW_ENDS]);
    columns[NEIGHBOURS] =
        ften_list_column(sparse->neighbours, FTEN_INT32, entries, &fields[NEIGHBOURS]);
    columns[WEIGHTS] =
        ften_list_column(sparse->weights, sparse->real, 3 * entries, &fields[WEIGHTS]);
}

ften_status ften_cuda_apply_sparse(ften_cuda_session *session, const ften_sparse *sparse,
                                   const ften_column *inputs, const ften_column *extras,
                                   int input_count, const ften_column *results,
                                   const ften_run_options *options, ften_report *report,
                                   ften_error *error)
{
    ften_field fields[LIST_COUNT];
    ften_column columns[LIST_COUNT + 2 * GROUP];
    list_columns(sparse, fields, columns);
    ften_status status = FTEN_OK;
    for (int done = 0; done < input_count && status == FTEN_OK; done += GROUP) {
        group of = {.sparse = sparse,
                    .count = (int)ften_min(input_count - done, GROUP),
                    .first_input = sparse->width == 3 ? LIST_COUNT : WEIGHTS};
        int column_count = of.first_input;
        for (int i = 0; i < of.count; i++)
            columns[column_count++] = inputs[done + i];
        of.first_extra = sparse->extra_count ? column_count : 0;
        for (int i = 0; of.first_extra && i < of.count; i++)
            columns[column_count++] = extras[done + i];
        char *body;
        FTEN_TRY(write_body(&of, &body, error));
        ften_cuda_kernel kernel = {.body = body,
                                   .range = results->extent,
                                   .inputs = columns,
                                   .input_count = column_count,
                                   .outputs = results + sparse->width * done,
                                   .output_count = sparse->width * of.count};
        status = ften_cuda_launch(session, &kernel, options, report, error);
        ften_host_free(body);
    }
    return status;
}
