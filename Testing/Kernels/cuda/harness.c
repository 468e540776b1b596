#include "harness.h"

#include "engines/cuda/buffers.h"
#include "mesh/box.h"
#include "tensor/device.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

int failures;

static void *driver_symbol(const char *name)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? dlsym(library, name) : NULL;
}

const char *device_name(void)
{
    static char name[256];
    const ften_gpu *gpu;
    ften_error error;
    if (ften_gpu_find(0, &gpu, &error) != FTEN_OK) {
        printf("%s\n", error.message);
        exit(1);
    }
    CUdevice device;
    REQUIRE(ften_driver.cuDeviceGet(&device, 0) == CUDA_SUCCESS);
    __typeof__(cuDeviceGetName) *get_name = driver_symbol("cuDeviceGetName");
    REQUIRE(get_name && get_name(name, sizeof name, device) == CUDA_SUCCESS);
    return name;
}

bool is_on_standin(void)
{
    return driver_symbol("standin_count") != NULL;
}

int64_t counted(standin_counter counter)
{
    __typeof__(standin_count) *count = driver_symbol("standin_count");
    REQUIRE(count);
    return count(counter);
}

int64_t held_allocations(void)
{
    ften_buffers_trim(0);
    return is_on_standin() ? counted(STANDIN_ALLOCATIONS) : 0;
}

static __typeof__(cuMemGetInfo) *true_memory_info;
static int64_t pretended_bytes;

static CUresult pretended_memory_info(size_t *free_bytes, size_t *total_bytes)
{
    CUresult result = true_memory_info(free_bytes, total_bytes);
    *free_bytes = pretended_bytes ? (size_t)pretended_bytes : *free_bytes;
    return result;
}

/* The stand-in enforces the limit. A real driver is only made to report it. */
void limit_device_memory(int64_t bytes)
{
    ften_buffers_trim(0);
    if (is_on_standin()) {
        char text[32];
        snprintf(text, sizeof text, "%" PRId64, counted(STANDIN_DEVICE_BYTES) + bytes);
        setenv("FTEN_STANDIN_MEMORY", bytes ? text : "", 1);
        return;
    }
    if (!true_memory_info) {
        device_name();
        true_memory_info = ften_driver.cuMemGetInfo;
        ften_driver.cuMemGetInfo = pretended_memory_info;
    }
    pretended_bytes = bytes;
}

ften_program *compile(const char *text, const corpus_data *data, const ften_border *borders)
{
    corpus_program entry = {.text = text};
    if (borders)
        memcpy(entry.borders, borders, sizeof entry.borders);
    ften_program *program;
    ften_error error;
    if (corpus_compile(&entry, data, &program, &error) != FTEN_OK) {
        printf("FAIL %s\n", error.message);
        exit(1);
    }
    return program;
}

static int64_t device_bytes(const ften_program *program, int index, int64_t samples)
{
    const ften_output *output = ften_program_output(program, index);
    return output->is_uniform
               ? 0
               : corpus_output_length(output, samples) * (int64_t)ften_dtype_size(output->dtype);
}

outcome run_piece(const ften_program *program, ften_piece piece, ften_run_options options)
{
    outcome result = {
        .samples = ften_sample_count(piece.output_extent ? piece.output_extent : &piece.extent)};
    result.outputs = corpus_outputs_create(program, result.samples);
    int count = ften_program_output_count(program);
    int device = piece.output_device.index;
    void *buffers[32];
    REQUIRE(count <= LENGTH(buffers));
    for (int i = 0; i < count; i++) {
        int64_t bytes = device_bytes(program, i, result.samples);
        buffers[i] = result.outputs[i];
        if (bytes && piece.output_device.kind == FTEN_CUDA)
            REQUIRE(ften_cuda_allocate(device, bytes, &buffers[i], NULL) == FTEN_OK &&
                    ften_cuda_upload(device, buffers[i], result.outputs[i], bytes, NULL) ==
                        FTEN_OK);
    }
    piece.outputs = buffers;
    result.status = ften_program_run(program, &piece, &options, &result.report, &result.error);
    for (int i = 0; i < count; i++) {
        if (buffers[i] == result.outputs[i])
            continue;
        REQUIRE(ften_cuda_download(device, result.outputs[i], buffers[i],
                                   device_bytes(program, i, result.samples), NULL) == FTEN_OK);
        ften_cuda_free(device, buffers[i]);
    }
    return result;
}

outcome interpret(const ften_program *program, ften_piece piece)
{
    return run_piece(program, piece,
                     (ften_run_options){.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER});
}

void release_outcome(outcome *result)
{
    corpus_outputs_free(result->outputs);
}

static bool is_close(double expected, double got, double tolerance)
{
    if (isnan(expected) || isnan(got))
        return isnan(expected) && isnan(got);
    if (tolerance == 0 || isinf(expected))
        return expected == got && !signbit(expected) == !signbit(got);
    return fabs(got - expected) <= tolerance * fmax(1, fabs(expected));
}

bool agree(const ften_program *program, const outcome *expected, const outcome *got,
           double tolerance)
{
    if (expected->status != FTEN_OK || got->status != FTEN_OK) {
        printf("%s\n", (expected->status ? expected : got)->error.message);
        return false;
    }
    for (int i = 0; i < ften_program_output_count(program); i++) {
        const ften_output *output = ften_program_output(program, i);
        for (int64_t j = 0; j < corpus_output_length(output, expected->samples); j++) {
            double a = corpus_output_value(output, expected->outputs[i], j);
            double b = corpus_output_value(output, got->outputs[i], j);
            if (is_close(a, b, tolerance))
                continue;
            printf("%s[%d] at sample %" PRId64 " is %.17g, not %.17g\n", output->name,
                   (int)(j % output->components), j / output->components, b, a);
            return false;
        }
    }
    return true;
}

ften_report check_against(const char *label, const ften_program *program, ften_piece host_piece,
                          ften_piece piece, ften_run_options options, double tolerance)
{
    options.device = options.device ? options.device : "cuda";
    outcome expected = interpret(program, host_piece);
    outcome got = run_piece(program, piece, options);
    if (!agree(program, &expected, &got, tolerance) || got.report.engine != FTEN_ENGINE_CUDA ||
        got.report.device.kind != FTEN_CUDA ||
        got.report.rounded_integers != expected.report.rounded_integers) {
        printf("FAIL %s: %s on %" PRId64 " x %" PRId64 " x %" PRId64 "\n", label,
               ften_dtype_name(ften_program_precision(program)), ften_length(&piece.extent, 0),
               ften_length(&piece.extent, 1), ften_length(&piece.extent, 2));
        failures++;
    }
    release_outcome(&expected);
    release_outcome(&got);
    return got.report;
}

ften_report check_on_gpu(const char *label, const ften_program *program, ften_piece piece,
                         double tolerance)
{
    return check_against(label, program, piece, piece, (ften_run_options){0}, tolerance);
}

double rounding_of(ften_dtype real)
{
    return real == FTEN_FLOAT32 ? 1e-6 : 1e-12;
}
