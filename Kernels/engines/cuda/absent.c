/* What stands in for the CUDA engine in a build without the Toolkit's headers. */
#include "engines/cuda/kernel.h"
#include "support/error.h"
#include "tensor/device.h"

#include <stdlib.h>

#define fail_absent(error)                                                                         \
    ften_fail(error, FTEN_NO_DEVICE,                                                               \
              "no CUDA device: this FieldTensor was built without the CUDA Toolkit")

struct ften_device_cache {
    char unused;
};

ften_status ften_device_cache_create(int64_t budget, ften_device_cache **cache, ften_error *error)
{
    *cache = NULL;
    if (budget < 0)
        return ften_fail(error, FTEN_BAD_ARGUMENT, "a device cache's budget cannot be negative");
    *cache = calloc(1, sizeof **cache);
    return *cache ? FTEN_OK : ften_fail_memory(error);
}

ften_device_cache *ften_device_cache_shared(void)
{
    static ften_device_cache shared;
    return &shared;
}

void ften_device_cache_free(ften_device_cache *cache)
{
    if (cache != ften_device_cache_shared())
        free(cache);
}

void ften_device_cache_clear(ften_device_cache *cache)
{
    (void)cache;
}

void ften_device_cache_expect(ften_device_cache *cache, const void *output)
{
    (void)cache, (void)output;
}

void ften_device_cache_keep(ften_device_cache *cache, const void *output, uint64_t identity,
                            const uint64_t version[2])
{
    (void)cache, (void)output, (void)identity, (void)version;
}

ften_status ften_device_wait(ften_device device, ften_error *error)
{
    return device.kind == FTEN_CPU ? FTEN_OK : fail_absent(error);
}

bool ften_cuda_would_pay(const ften_piece *piece, int field_count, int64_t samples,
                         int64_t cost_per_sample, int64_t input_bytes, int64_t output_bytes,
                         const ften_run_options *options)
{
    (void)piece, (void)field_count, (void)samples, (void)cost_per_sample;
    (void)input_bytes, (void)output_bytes, (void)options;
    return false;
}

ften_status ften_cuda_open(int index, const ften_run_options *options, ften_cuda_session **session,
                           ften_error *error)
{
    (void)index, (void)options;
    *session = NULL;
    return fail_absent(error);
}

void *ften_cuda_temporary(ften_cuda_session *session, int64_t bytes, ften_device *device)
{
    (void)session, (void)bytes, (void)device;
    return NULL;
}

void ften_cuda_free_temporary(ften_cuda_session *session, void *data)
{
    (void)session, (void)data;
}

ften_status ften_cuda_launch(ften_cuda_session *session, const ften_cuda_kernel *kernel,
                             const ften_run_options *options, ften_report *report,
                             ften_error *error)
{
    (void)session, (void)kernel, (void)options, (void)report;
    return fail_absent(error);
}

ften_status ften_cuda_run(ften_cuda_session *session, const ften_job *job, ften_error *error)
{
    (void)session, (void)job;
    return fail_absent(error);
}

void ften_cuda_close(ften_cuda_session *session)
{
    (void)session;
}

ften_status ften_cuda_device_of_rank(int node_rank, int *device, ften_error *error)
{
    (void)node_rank;
    *device = 0;
    return fail_absent(error);
}

ften_status ften_cuda_allocate(int device, int64_t bytes, void **data, ften_error *error)
{
    (void)device, (void)bytes;
    *data = NULL;
    return fail_absent(error);
}

void ften_cuda_free(int device, void *data)
{
    (void)device, (void)data;
}

ften_status ften_cuda_upload(int device, void *destination, const void *source, int64_t bytes,
                             ften_error *error)
{
    (void)device, (void)destination, (void)source, (void)bytes;
    return fail_absent(error);
}

ften_status ften_cuda_download(int device, void *destination, const void *source, int64_t bytes,
                               ften_error *error)
{
    (void)device, (void)destination, (void)source, (void)bytes;
    return fail_absent(error);
}

ften_status ften_cuda_copy(int device, const ften_copy *copy, ften_error *error)
{
    (void)device, (void)copy;
    return fail_absent(error);
}
