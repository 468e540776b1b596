/* Whether the device "auto" should take the GPU. The rates are estimates, not measurements, and
 * lean towards the CPU: a GPU that is passed over costs less than one that is waited for. */
#include "engines/cuda/engine.h"

#include "engines/cuda/buffers.h"
#include "support/threads.h"

/* Per second. */
static const double core_additions = 1.5e10;
static const double core_bytes = 6e9;
static const double host_bytes = 6e10;
static const double gpu_additions = 1e12;
static const double bus_bytes = 1.2e10;

/* In seconds. */
static const double driver_start = 0.5;
static const double kernel_build = 0.1;

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

bool ften_cuda_would_pay(const ften_piece *piece, int field_count, int64_t samples,
                         int64_t cost_per_sample, int64_t input_bytes, int64_t output_bytes,
                         const ften_run_options *options)
{
    double additions = (double)samples * (double)cost_per_sample;
    double threads = ften_thread_count(options->threads, options->node_rank_count);
    double copy_rate = lesser(threads * core_bytes, host_bytes);
    double on_cpu = additions / (threads * core_additions) +
                    ((double)input_bytes + (double)output_bytes) / copy_rate;
    double on_gpu = kernel_build + (ften_driver_is_started() ? 0 : driver_start);
    if (on_cpu <= on_gpu)
        return false;
    for (int i = 0; options->device_cache && i < field_count; i++)
        if (piece->fields[i].components && piece->fields[i].identity)
            input_bytes -= ften_cache_bytes_of(options->device_cache, &piece->fields[i]);
    /* Transfers pass through the same cores, and ranks that share a machine share its buses. */
    double ranks = (double)ften_max(options->node_rank_count, 1);
    double moved = (double)ften_max(input_bytes, 0) + (double)output_bytes;
    on_gpu += ranks * additions / gpu_additions + moved / lesser(copy_rate, bus_bytes / ranks);
    return on_gpu < on_cpu;
}
