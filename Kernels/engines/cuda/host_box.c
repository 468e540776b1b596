#include "engines/cuda/host_box.h"

#include "support/threads.h"

#include <string.h>

enum {
    BYTES_PER_TASK = 256 << 10
};

typedef struct packing {
    ften_host_box box;
    char *dense;
    bool to_dense;
    int64_t task_samples;
} packing;

ften_host_box ften_host_box_of_bytes(const void *data, int64_t bytes)
{
    return (ften_host_box){(char *)data, 1, {1, 0, 0}, {bytes, 1, 1}, {{0, bytes - 1}}, 0, bytes};
}

static inline void copy_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

static void copy_run(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                     int64_t count, int64_t size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4) /* a constant size compiles to a plain move */
        copy_each(to, to_stride, from, from_stride, count, 4);
    else if (size == 8)
        copy_each(to, to_stride, from, from_stride, count, 8);
    else
        copy_each(to, to_stride, from, from_stride, count, (size_t)size);
}

static void copy_samples(void *context, int64_t task, int thread)
{
    (void)thread;
    const packing *job = context;
    const ften_host_box *box = &job->box;
    int64_t size = box->sample_bytes;
    int64_t row_length = ften_length(&box->window, 0), rows = ften_length(&box->window, 1);
    if (!row_length || !rows)
        return;
    int64_t sample = box->begin + task * job->task_samples;
    for (int64_t end = ften_min(sample + job->task_samples, box->end); sample < end;) {
        int64_t row = sample / row_length;
        int64_t within[3] = {sample % row_length, row % rows, row / rows};
        int64_t index[3];
        char *strided = box->data;
        for (int axis = 0; axis < 3; axis++) {
            index[axis] =
                (ften_first(&box->window, axis) + within[axis]) % box->array_lengths[axis];
            strided += index[axis] * box->strides[axis];
        }
        int64_t count = ften_min(
            end - sample, ften_min(row_length - within[0], box->array_lengths[0] - index[0]));
        char *dense = job->dense + (sample - box->begin) * size;
        if (job->to_dense)
            copy_run(dense, size, strided, box->strides[0], count, size);
        else
            copy_run(strided, box->strides[0], dense, size, count, size);
        sample += count;
    }
}

/* Joins rows that follow one another in memory, so that a dense box is one long run. */
static ften_host_box with_long_rows(ften_host_box box)
{
    ften_extent *window = &box.window;
    for (int axis = 1; axis < 3; axis++) {
        int64_t row = box.array_lengths[0];
        if (box.array_lengths[axis] == 1)
            continue;
        if (ften_first(window, 0) || ften_length(window, 0) != row ||
            box.strides[axis] != row * box.strides[0])
            break;
        ften_set_range(window, 0, row * ften_first(window, axis),
                       row * (ften_last(window, axis) + 1) - 1);
        box.array_lengths[0] = row * box.array_lengths[axis];
        ften_set_range(window, axis, 0, 0);
        box.array_lengths[axis] = 1;
    }
    return box;
}

static void copy_box(const ften_host_box *box, char *dense, bool to_dense, int threads)
{
    packing job = {with_long_rows(*box), dense, to_dense, BYTES_PER_TASK / box->sample_bytes + 1};
    int64_t tasks = (box->end - box->begin + job.task_samples - 1) / job.task_samples;
    ften_parallel_for(threads, tasks, copy_samples, &job);
}

void ften_host_box_pack(const ften_host_box *box, char *dense, int threads)
{
    copy_box(box, dense, true, threads);
}

void ften_host_box_unpack(const ften_host_box *box, char *dense, int threads)
{
    copy_box(box, dense, false, threads);
}
