/* The least that a job can cost: read its inputs once, and write its fresh outputs once. */
#include <stdint.h>

enum {
    LINE_BYTES = 64
};

typedef uint64_t line __attribute__((vector_size(LINE_BYTES), aligned(8), may_alias));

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
    line mixed = {0};
    for (int64_t at = first; at < end; at++) {
        for (const stream *input = inputs; input < inputs + input_count; input++)
            for (int64_t i = 0; i < input->components; i++)
                mixed ^= input->data[at * input->components + i];
        for (const stream *output = outputs; output < outputs + output_count; output++)
            for (int64_t i = 0; i < output->components; i++)
                output->data[at * output->components + i] = mixed;
    }
    uint64_t all = 0;
    for (int lane = 0; lane < LINE_BYTES / 8; lane++)
        all ^= mixed[lane];
    return all;
}

/* `bytes` is the size of one component. The result keeps the reads from being dropped. */
uint64_t stream_through(const stream *inputs, int input_count, const stream *outputs,
                        int output_count, int64_t bytes, int threads)
{
    int64_t lines = bytes / LINE_BYTES;
    uint64_t all = 0;
#pragma omp parallel for num_threads(threads) reduction(^ : all)
    for (int part = 0; part < threads; part++)
        all ^= pass_over(inputs, input_count, outputs, output_count, lines * part / threads,
                         lines * (part + 1) / threads);
    return all;
}
