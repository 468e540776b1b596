#include "engines/cuda/kernel.h"

#include "engines/cuda/arrays.h"
#include "engines/cuda/blocks.h"
#include "engines/cuda/source.h"
#include "support/text.h"

#include <string.h>

typedef struct array_argument {
    uint64_t data;
    int64_t origin;
    int64_t strides[3];
} array_argument;

/* The integers and the reals follow the arrays. Each list has at least one entry. */
typedef struct kernel_arguments {
    int64_t first[3];
    int64_t lengths[3];
    array_argument arrays[];
} kernel_arguments;

typedef struct launcher {
    const ften_cuda_kernel *kernel;
    ften_cuda_call call;
    ften_array *arrays;
    int array_count;
    ften_member *members; /* the inputs, then the outputs */
    kernel_arguments *arguments;
    int64_t argument_bytes;
    ften_buffer *scratch; /* for arguments that do not fit in a kernel's parameters */
    ften_arena arena;
} launcher;

/* Which component of its field the column is. Negative if a cache could not know it again. */
static int component_of(const ften_column *column)
{
    const ften_field *field = column->field;
    if (!field || !field->components)
        return field && field->identity && column->field_components == 1 ? 0 : -1;
    for (int i = 0; i < column->field_components; i++)
        if (field->components[i].data == column->data &&
            ften_shape_size(&field->components[i].shape) == ften_sample_count(&column->extent))
            return i;
    return -1;
}

static ften_member add_input(launcher *self, ften_column column)
{
    int component = component_of(&column), read_count = 0;
    if (component < 0) {
        column.field = NULL;
        component = 0;
    }
    for (int i = 0; i < self->kernel->input_count; i++)
        read_count += self->kernel->inputs[i].field == column.field;
    ften_array array = ften_array_to_read(&column, component, read_count);
    int index = 0;
    while (index < self->array_count &&
           !(column.field && self->arrays[index].column.field == column.field &&
             self->arrays[index].column.data == array.column.data))
        index++;
    if (index == self->array_count)
        self->arrays[self->array_count++] = array;
    return (ften_member){index, array.width > 1 ? component : 0};
}

static ften_status group_columns(launcher *self, ften_error *error)
{
    const ften_cuda_kernel *kernel = self->kernel;
    int count = kernel->input_count + kernel->output_count;
    self->arrays = FTEN_NEW(&self->arena, ften_array, count);
    self->members = FTEN_NEW(&self->arena, ften_member, count);
    if (!self->arrays || !self->members)
        return ften_fail_memory(error);
    for (int i = 0; i < kernel->input_count; i++)
        self->members[i] = add_input(self, kernel->inputs[i]);
    for (int i = 0; i < kernel->output_count; i++)
        self->members[kernel->input_count + i] =
            ften_arrays_add_target(self->arrays, &self->array_count, &kernel->outputs[i], true);
    self->argument_bytes =
        (int64_t)sizeof(kernel_arguments) +
        ften_max(self->array_count, 1) * (int64_t)sizeof(array_argument) +
        8 * (ften_max(kernel->integer_count, 1) + ften_max(kernel->real_count, 1));
    self->arguments = ften_arena_allocate(&self->arena, (size_t)self->argument_bytes, 1);
    return self->arguments ? FTEN_OK : ften_fail_memory(error);
}

static void write_accessor(ften_text *text, const launcher *self, int number)
{
    ften_member member = self->members[number];
    ften_dtype dtype = self->arrays[member.array].column.dtype;
    int output = number - self->kernel->input_count;
    if (output < 0)
        ften_text_append(text, "#define FT_IN_%d(x, y, z) (%s(__ldg", number,
                         dtype == FTEN_BOOL      ? "!!"
                         : dtype == FTEN_FLOAT16 ? "ft_half_to_float"
                                                 : "");
    else
        ften_text_append(text, "#define FT_OUT_%d(x, y, z) ((*", output);
    ften_text_append(text, "(FT_SAMPLE(ft_%s, %d, x, y, z) + %d)))\n", ften_dtype_name(dtype),
                     member.array, member.offset);
}

static ften_status write_source(const launcher *self, char **source, ften_error *error)
{
    const ften_cuda_kernel *kernel = self->kernel;
    bool by_value = self->argument_bytes <= FTEN_PARAMETER_BYTES;
    ften_text text = {0};
    ften_text_append(&text,
                     "%s\n#define FT_ARRAYS %d\n#define FT_INTEGERS %d\n#define FT_REALS %d\n%s\n",
                     ften_cuda_common_text, (int)ften_max(self->array_count, 1),
                     (int)ften_max(kernel->integer_count, 1), (int)ften_max(kernel->real_count, 1),
                     ften_cuda_kernel_text);
    for (int i = 0; i < kernel->input_count + kernel->output_count; i++)
        write_accessor(&text, self, i);
    ften_text_append(
        &text,
        "%s\n#define FT_ARGUMENTS (*ft_given)\n"
        "FT_INLINE void ft_thread(const ft_arguments *ft_given, ft_int64 x, ft_int64 y, "
        "ft_int64 z)\n{\n%s\n}\n\n"
        "extern \"C\" __global__ void __launch_bounds__(256) "
        "ft_kernel(const ft_arguments %s given)\n{\n"
        "const ft_arguments *a = %sgiven;\n"
        "FT_EACH(ft_int64, z, a->length[2], 1)\n"
        "FT_EACH(ft_int64, y, a->length[1], 1)\n"
        "FT_EACH(ft_int64, x, a->length[0], 1)\n"
        "    ft_thread(a, a->first[0] + x, a->first[1] + y, a->first[2] + z);\n}\n",
        kernel->definitions ? kernel->definitions : "", kernel->body,
        by_value ? "" : "*__restrict__", by_value ? "&" : "");
    return ften_text_finish(&text, source, error);
}

static ften_status send_array(launcher *self, int index, ften_error *error)
{
    ften_array *array = &self->arrays[index];
    if (array->travel == FTEN_TRAVELS_WHOLE) {
        FTEN_TRY(ften_buffer_acquire(self->call.gpu, ften_max(ften_array_bytes(array), 1),
                                     &array->buffer, error));
        if (!array->is_written)
            FTEN_TRY(ften_array_move_until(&self->call, array, INT64_MAX, error));
    }
    array_argument *argument = &self->arguments->arrays[index];
    argument->data = ften_array_memory(array);
    ften_array_strides(array, &array->column.extent, argument->strides);
    for (int axis = 0; axis < 3; axis++)
        argument->origin -= ften_first(&array->column.extent, axis) * argument->strides[axis];
    return FTEN_OK;
}

static void describe_numbers(const launcher *self)
{
    const ften_cuda_kernel *kernel = self->kernel;
    for (int axis = 0; axis < 3; axis++) {
        self->arguments->first[axis] = ften_first(&kernel->range, axis);
        self->arguments->lengths[axis] = ften_length(&kernel->range, axis);
    }
    int64_t *integers = (int64_t *)&self->arguments->arrays[ften_max(self->array_count, 1)];
    if (kernel->integer_count)
        memcpy(integers, kernel->integers, (size_t)kernel->integer_count * sizeof *integers);
    if (kernel->real_count)
        memcpy(integers + ften_max(kernel->integer_count, 1), kernel->reals,
               (size_t)kernel->real_count * sizeof *kernel->reals);
}

static ften_status launch_and_wait(launcher *self, ften_error *error)
{
    ften_cuda_call *call = &self->call;
    /* All are located first, so that making room for one evicts no other. */
    for (int i = 0; i < self->array_count; i++)
        FTEN_TRY(ften_array_locate(call, &self->arrays[i], error));
    for (int i = 0; i < self->array_count; i++)
        FTEN_TRY(send_array(self, i, error));
    describe_numbers(self);
    CUdeviceptr scratch = 0;
    if (self->argument_bytes > FTEN_PARAMETER_BYTES) {
        FTEN_TRY(ften_buffer_acquire(call->gpu, self->argument_bytes, &self->scratch, error));
        scratch = ften_buffer_memory(self->scratch);
        ften_host_box box = ften_host_box_of_bytes(self->arguments, self->argument_bytes);
        FTEN_TRY(ften_upload(call->transfers, scratch, &box, error));
    }
    ften_launch launch;
    FTEN_TRY(ften_launch_over(self->arguments->lengths, INT64_MAX, &launch, error));
    FTEN_TRY(ften_uploads_precede_kernels(call->transfers, error));
    FTEN_TRY(ften_module_launch(call->module, "ft_kernel", &launch,
                                scratch ? (void *)&scratch : self->arguments, error));
    FTEN_TRY(FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM));
    FTEN_TRY(ften_arrays_finish(call, self->arrays, self->array_count, error));
    call->progress.fraction = 1;
    return ften_progress_tell(&call->progress, error);
}

static ften_status run(ften_cuda_session *session, launcher *self, const ften_run_options *options,
                       ften_report *report, ften_error *error)
{
    char *source;
    FTEN_TRY(group_columns(self, error));
    FTEN_TRY(write_source(self, &source, error));
    FTEN_TRY(ften_cuda_call_begin(session, source, options, report, &self->call, error));
    return ften_cuda_call_end(&self->call, launch_and_wait(self, error), error);
}

ften_status ften_cuda_launch(ften_cuda_session *session, const ften_cuda_kernel *kernel,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error)
{
    if (ften_extent_is_empty(&kernel->range))
        return FTEN_OK;
    launcher self = {.kernel = kernel};
    ften_status status = run(session, &self, options, report, error);
    ften_buffer_release(self.scratch);
    ften_arrays_release(self.arrays, self.array_count);
    ften_arena_release(&self.arena);
    return status;
}
