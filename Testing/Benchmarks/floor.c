/* The least that a job can cost: read its inputs once, and write its fresh outputs once. */
#include "support/threads.h"

#include <stdint.h>

enum {
    LINE_BYTES = 64
};

/* In halves: without AVX-512, GCC takes a vector of a whole line through the stack. */
typedef uint64_t half __attribute__((vector_size(LINE_BYTES / 2), aligned(8), may_alias));
typedef half line[2];

typedef struct stream {
    line *data;
    int64_t components;
} stream;

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("default", "avx2", "avx512f")))
#else
#define WIDEST_VECTORS
#endif

WIDEST_VECTORS static uint64_t pass_over(const stream *inputs, int input_count,
                                         const stream *outputs, int output_count, int64_t first,
                                         int64_t end)
{
    half low = {0}, high = {0};
    for (int64_t at = first; at < end; at++) {
        for (const stream *input = inputs; input < inputs + input_count; input++)
            for (int64_t i = 0; i < input->components; i++) {
                low ^= input->data[at * input->components + i][0];
                high ^= input->data[at * input->components + i][1];
            }
        for (const stream *output = outputs; output < outputs + output_count; output++)
            for (int64_t i = 0; i < output->components; i++) {
                output->data[at * output->components + i][0] = low;
                output->data[at * output->components + i][1] = high;
            }
    }
    uint64_t all = 0;
    for (int lane = 0; lane < LINE_BYTES / 16; lane++)
        all ^= low[lane] ^ high[lane];
    return all;
}

typedef struct job {
    const stream *inputs, *outputs;
    int input_count, output_count, parts;
    int64_t lines;
    _Atomic uint64_t mixed;
} job;

static void run_part(void *context, int64_t part, int thread)
{
    (void)thread;
    job *self = context;
    self->mixed ^=
        pass_over(self->inputs, self->input_count, self->outputs, self->output_count,
                  self->lines * part / self->parts, self->lines * (part + 1) / self->parts);
}

/* `bytes` is the size of one component. The result keeps the reads from being dropped. */
uint64_t stream_through(const stream *inputs, int input_count, const stream *outputs,
                        int output_count, int64_t bytes, int threads)
{
    job whole = {inputs, outputs, input_count, output_count, threads, bytes / LINE_BYTES, 0};
    ften_parallel_for(threads, threads, run_part, &whole);
    return whole.mixed;
}
