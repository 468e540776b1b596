/* Copies between the views of tensors on a GPU. */
#include "tensor/device.h"

#include "engines/cuda/blocks.h"
#include "engines/cuda/module.h"
#include "engines/cuda/source.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SAMPLES_PER_THREAD = 4, /* of a short row; they share the reading of the arguments */
    LANES_PER_LAUNCH = 16   /* their arguments fit in a kernel's parameters */
};

typedef struct lane_argument {
    const void *source;
    void *destination;
    int64_t source_strides[FTEN_MAX_RANK]; /* in bytes */
    int64_t destination_strides[FTEN_MAX_RANK];
    double center, scale, bias;
} lane_argument;

/* The fastest axis comes first. The third and later axes share the launch's z, as slices. */
typedef struct copy_arguments {
    int64_t extents[FTEN_MAX_RANK];
    int64_t slices;
    lane_argument lanes[LANES_PER_LAUNCH];
} copy_arguments;

static bool is_signed(ften_dtype dtype)
{
    return dtype == FTEN_INT8 || dtype == FTEN_INT16 || dtype == FTEN_INT32 || dtype == FTEN_INT64;
}

static bool is_integer(ften_dtype dtype)
{
    return dtype >= FTEN_INT8 && dtype <= FTEN_UINT64;
}

static void write_limits(ften_text *text, ften_dtype dtype)
{
    uint64_t high = UINT64_MAX >> (64 - 8 * ften_dtype_size(dtype) + is_signed(dtype));
    if (is_signed(dtype))
        ften_text_append(text, ", -%" PRIu64 "LL - 1, %" PRIu64 "ULL)", high, high);
    else
        ften_text_append(text, ", 0, %" PRIu64 "ULL)", high);
}

/* An expression for the lane's result, before the cast to its type. */
static void write_value(ften_text *text, const ften_lane *lane, int number, bool inverse)
{
    ften_dtype from = lane->source.dtype, to = lane->destination.dtype;
    bool is_plain = ften_affine_is_identity(&lane->affine);
    const char *read = from == FTEN_BOOL ? "!!" : from == FTEN_FLOAT16 ? "ft_half_to_float" : "";
    if (is_plain && (from == to || (is_integer(from) && to == FTEN_FLOAT32))) {
        ften_text_append(text, "in_%d", number);
    } else if (is_plain && is_integer(from) && is_integer(to)) {
        ften_text_append(text, "ft_%s_within(in_%d", is_signed(from) ? "signed" : "unsigned",
                         number);
        write_limits(text, to);
    } else {
        const char *narrow = is_integer(to)       ? "ft_real_within"
                             : to == FTEN_FLOAT16 ? "ft_half_of"
                             : to != FTEN_BOOL    ? ""
                             : is_plain           ? "0 != "
                                                  : "0 != rint";
        const char *affine = is_plain ? "FT_PLAIN" : inverse ? "FT_INVERSE" : "FT_FORWARD";
        ften_text_append(text, "%s(%s(%d, (double)%s(in_%d))", narrow, affine, number, read,
                         number);
        if (is_integer(to))
            write_limits(text, to);
        else
            ften_text_append(text, ")");
    }
}

/* Most copies are one row, since lanes are simplified, and can count in 32 bits. */
static bool is_short_row(const ften_copy *copy)
{
    for (const ften_lane *lane = copy->lanes; lane < copy->lanes + copy->count; lane++)
        if (lane->source.shape.rank != 1 ||
            lane->source.shape.extents[0] > INT32_MAX - SAMPLES_PER_THREAD * FTEN_BLOCK_THREADS ||
            llabs(lane->source.shape.strides[0]) > INT32_MAX / 8 ||
            llabs(lane->destination.shape.strides[0]) > INT32_MAX / 8)
            return false;
    return true;
}

/* Opens the block for one sample, and defines FT_OFFSET in it. */
static void write_loops(ften_text *text, const ften_copy *copy)
{
    if (is_short_row(copy)) {
        ften_text_append(text,
                         "#define FT_OFFSET(strides) ((ft_int64)x * strides[0].narrow)\n"
                         "#pragma unroll\nfor (int sample = 0; sample < %1$d; sample++) {\n"
                         "    const int x = ft_sample_of_row(sample, %1$d, a.extents[0].narrow);\n",
                         SAMPLES_PER_THREAD);
        return;
    }
    int rank = (int)ften_max(copy->lanes[0].source.shape.rank, 3);
    ften_text_append(text, "#define FT_OFFSET(strides) (0");
    for (int axis = 0; axis < rank; axis++)
        ften_text_append(text, " + index_%d * strides[%d].wide", axis, axis);
    ften_text_append(text, ")\nFT_EACH(ft_int64, z, a.slices, 1)\n"
                           "FT_EACH(ft_int64, y, a.extents[1].wide, 1)\n"
                           "FT_EACH(ft_int64, x, a.extents[0].wide, 1) {\n"
                           "    ft_int64 index_0 = x, index_1 = y, index_2 = z;\n");
    for (int axis = 2; axis < rank - 1; axis++)
        ften_text_append(text,
                         "    ft_int64 index_%2$d = index_%1$d / a.extents[%1$d].wide;\n"
                         "    index_%1$d -= index_%2$d * a.extents[%1$d].wide;\n",
                         axis, axis + 1);
}

static ften_status write_copy(const ften_copy *copy, char **source, ften_error *error)
{
    ften_text text = {0};
    ften_text_append(
        &text,
        "%s\n#define FT_LANES %d\n%s\n"
        "extern \"C\" __global__ void __launch_bounds__(256) ft_copy(const ft_arguments a)\n{\n",
        ften_cuda_common_text, copy->count, ften_cuda_copy_text);
    write_loops(&text, copy);
    for (int i = 0; i < copy->count; i++)
        ften_text_append(&text,
                         "    ft_%2$s in_%1$d = __ldg((const ft_%2$s *)(a.lanes[%1$d].source + "
                         "FT_OFFSET(a.lanes[%1$d].source_strides)));\n",
                         i, ften_dtype_name(copy->lanes[i].source.dtype));
    for (int i = 0; i < copy->count; i++) {
        ften_text_append(&text,
                         "    *(ft_%2$s *)(a.lanes[%1$d].destination + "
                         "FT_OFFSET(a.lanes[%1$d].destination_strides)) = (ft_%2$s)(",
                         i, ften_dtype_name(copy->lanes[i].destination.dtype));
        write_value(&text, &copy->lanes[i], i, copy->inverse);
        ften_text_append(&text, ");\n");
    }
    ften_text_append(&text, "}\n}\n");
    return ften_text_finish(&text, source, error);
}

static void describe_copy(const ften_copy *copy, copy_arguments *arguments)
{
    const ften_shape *shape = &copy->lanes[0].source.shape;
    *arguments = (copy_arguments){.slices = 1};
    for (int axis = 0; axis < FTEN_MAX_RANK; axis++) {
        arguments->extents[axis] = axis < shape->rank ? shape->extents[shape->rank - 1 - axis] : 1;
        arguments->slices *= axis < 2 ? 1 : arguments->extents[axis];
    }
    for (int i = 0; i < copy->count; i++) {
        const ften_lane *lane = &copy->lanes[i];
        lane_argument *argument = &arguments->lanes[i];
        *argument = (lane_argument){.source = lane->source.data,
                                    .destination = lane->destination.data,
                                    .center = lane->affine.center,
                                    .scale = lane->affine.scale,
                                    .bias = lane->affine.bias};
        for (int axis = 0; axis < shape->rank; axis++) {
            argument->source_strides[axis] = lane->source.shape.strides[shape->rank - 1 - axis] *
                                             (int64_t)ften_dtype_size(lane->source.dtype);
            argument->destination_strides[axis] =
                lane->destination.shape.strides[shape->rank - 1 - axis] *
                (int64_t)ften_dtype_size(lane->destination.dtype);
        }
    }
}

static ften_status launch_copy(const ften_gpu *gpu, const ften_copy *copy, ften_error *error)
{
    copy_arguments arguments;
    describe_copy(copy, &arguments);
    int64_t step = is_short_row(copy) ? SAMPLES_PER_THREAD : 1;
    int64_t threads[] = {(arguments.extents[0] + step - 1) / step, arguments.extents[1],
                         arguments.slices};
    ften_launch launch;
    FTEN_TRY(ften_launch_over(threads, INT64_MAX, &launch, error));
    char *source;
    FTEN_TRY(write_copy(copy, &source, error));
    ften_module *module;
    ften_status status = ften_module_acquire(gpu, source, &(ften_progress){0}, &module, error);
    free(source);
    if (status == FTEN_OK)
        status = ften_module_launch(module, "ft_copy", &launch, &arguments, error);
    if (status == FTEN_OK)
        status = FTEN_DRIVE(error, cuStreamSynchronize, FTEN_STREAM);
    ften_module_release(module);
    return status;
}

ften_status ften_cuda_copy(int device, const ften_copy *copy, ften_error *error)
{
    const ften_gpu *gpu;
    FTEN_TRY(ften_gpu_find_and_enter(device, &gpu, error));
    ften_status status = FTEN_OK;
    for (int first = 0; first < copy->count && status == FTEN_OK; first += LANES_PER_LAUNCH) {
        ften_copy part = {copy->lanes + first, (int)ften_min(copy->count - first, LANES_PER_LAUNCH),
                          copy->inverse};
        status = launch_copy(gpu, &part, error);
    }
    return ften_gpu_leave(status, error);
}
