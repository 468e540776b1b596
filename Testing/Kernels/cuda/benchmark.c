/* The benchmark of gpu-check, in float32 on a cube. Every job is first checked against the
 * interpreter. On the stand-in it prints no figures.
 *
 *     test_cuda_benchmark EDGE    run it
 *     test_cuda_benchmark         name the GPU; fail if there is none, or only the stand-in */
#include "harness.h"

#include "engines/cuda/driver.h"
#include "fieldtensor/memory.h"
#include "tensor/device.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>

enum {
    FIELDS = 4,
    CHECKED_EDGE = 21,
    KERNEL_REPEATS = 11,
    TRANSFER_REPEATS = 3
};

static const ften_field_type types[FIELDS] = {
    {.name = "p", .dtype = FTEN_FLOAT32, .components = 1},
    {.name = "rho", .dtype = FTEN_FLOAT32, .components = 1},
    {.name = "U", .dtype = FTEN_FLOAT32, .components = 3},
    {.name = "S", .dtype = FTEN_FLOAT32, .components = 6}};

typedef struct job {
    const char *name;
    const char *text;
    int floats; /* read and written, per sample */
    int target; /* percent of copy bandwidth; 0 for none */
} job;

static const job jobs[] = {
    {"mag(U)", "mag(U)", 4, 85},
    {"von_mises(S)", "von_mises(S)", 7, 85},
    {"log(p / rho^1.4)", "log(p / rho^1.4)", 3, 0},
    {"q_criterion(U)", "q_criterion(U)", 4, 60},
    {"eigenvalues(S)", "eigenvalues(S)", 9, 0},
    {"lambda2(U)", "lambda2(U)", 4, 0},
    {"Q, vorticity, divergence", "Q = q_criterion(U); W = curl(U); D = div(U)", 8, 0},
    {"laplacian(p)", "laplacian(p)", 2, 0},
    {"p - field_mean(p)", "p - field_mean(p)", 3, 0},
    {"p and U standardised",
     "def z(v) = (v - field_mean(v)) / field_std(v)\n"
     "P = z(p); X = z(U_X); Y = z(U_Y); Z = z(U_Z)",
     12, 0}};

/* cuda.h would ask for a version that only drivers from 12.8 on have. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

#define EXTRA_FUNCTIONS(X) X(cuEventElapsedTime) X(cuMemcpyDtoDAsync) X(cuLaunchKernel)

static struct {
    EXTRA_FUNCTIONS(FTEN_FUNCTION_MEMBER)
} extra;

static CUevent events[2];
static double kernel_seconds;

#define DRIVE(function, ...) REQUIRE(function(__VA_ARGS__) == CUDA_SUCCESS)

static double seconds_since_first_event(void)
{
    float milliseconds;
    DRIVE(ften_driver.cuEventRecord, events[1], FTEN_STREAM);
    DRIVE(ften_driver.cuEventSynchronize, events[1]);
    DRIVE(extra.cuEventElapsedTime, &milliseconds, events[0], events[1]);
    return milliseconds / 1e3;
}

static CUresult timed_launch(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned nx,
                             unsigned ny, unsigned nz, unsigned shared, CUstream stream,
                             void **parameters, void **others)
{
    DRIVE(ften_driver.cuEventRecord, events[0], FTEN_STREAM);
    CUresult result =
        extra.cuLaunchKernel(function, x, y, z, nx, ny, nz, shared, stream, parameters, others);
    kernel_seconds += seconds_since_first_event();
    return result;
}

static void start_timing_launches(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define LOAD(name) REQUIRE((extra.name = dlsym(library, FTEN_QUOTE(name))));
    EXTRA_FUNCTIONS(LOAD)
    for (int i = 0; i < 2; i++)
        DRIVE(ften_driver.cuEventCreate, &events[i], CU_EVENT_DEFAULT);
    ften_driver.cuLaunchKernel = timed_launch;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

typedef struct cube {
    ften_view views[FIELDS][6];
    ften_field fields[FIELDS];
    ften_grid grid;
    ften_piece piece;
    int64_t samples;
} cube;

static void make_cube(cube *made, int64_t edge)
{
    int64_t samples = made->samples = edge * edge * edge;
    made->grid =
        (ften_grid){.whole = {{0, edge - 1, 0, edge - 1, 0, edge - 1}}, .spacing = {1, 1, 1}};
    made->piece =
        (ften_piece){.grid = &made->grid, .extent = made->grid.whole, .fields = made->fields};
    uint64_t state = 1;
    for (int f = 0; f < FIELDS; f++) {
        int width = types[f].components;
        float *values;
        REQUIRE(ften_host_allocate(samples * width, sizeof *values, (void **)&values, NULL) ==
                FTEN_OK);
        for (int64_t i = 0; i < samples * width; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            values[i] = 0.5F + (float)(state >> 40) * 0x1p-24F;
        }
        for (int c = 0; c < width; c++)
            made->views[f][c] = (ften_view){
                .data = values + c, .dtype = FTEN_FLOAT32, .shape = {1, {samples}, {width}}};
        made->fields[f] = (ften_field){.components = made->views[f], .identity = 1 + (uint64_t)f};
    }
}

static void release_cube(cube *made)
{
    for (int f = 0; f < FIELDS; f++)
        ften_host_free(made->views[f][0].data);
}

/* In bytes per second, read and written together. */
static double copy_bandwidth(const cube *data)
{
    int64_t bytes = data->samples * 3 * (int64_t)sizeof(float);
    void *from, *to;
    REQUIRE(ften_cuda_allocate(0, bytes, &from, NULL) == FTEN_OK);
    REQUIRE(ften_cuda_allocate(0, bytes, &to, NULL) == FTEN_OK);
    REQUIRE(ften_cuda_upload(0, from, data->views[2][0].data, bytes, NULL) == FTEN_OK);
    double seconds[KERNEL_REPEATS];
    for (int i = 0; i < KERNEL_REPEATS; i++) {
        DRIVE(ften_driver.cuEventRecord, events[0], FTEN_STREAM);
        DRIVE(extra.cuMemcpyDtoDAsync, (uintptr_t)to, (uintptr_t)from, (size_t)bytes, FTEN_STREAM);
        seconds[i] = seconds_since_first_event();
    }
    ften_cuda_free(0, from);
    ften_cuda_free(0, to);
    return 2 * (double)bytes / median(seconds, KERNEL_REPEATS);
}

typedef struct timing {
    double kernels;
    double call;
} timing;

/* With a cache, inputs and outputs stay on the device. The first run is not counted. */
static timing time_runs(const ften_program *program, const cube *data, const char *device,
                        ften_device_cache *cache)
{
    void *outputs[4] = {0};
    for (int i = 0; i < ften_program_output_count(program); i++) {
        int64_t bytes = data->samples * ften_program_output(program, i)->components * 4;
        REQUIRE((cache ? ften_cuda_allocate(0, bytes, &outputs[i], NULL)
                       : ften_host_allocate(bytes, 1, &outputs[i], NULL)) == FTEN_OK);
    }
    ften_piece piece = data->piece;
    piece.outputs = outputs;
    piece.output_device.kind = cache ? FTEN_CUDA : FTEN_CPU;
    ften_run_options options = {.device = device, .device_cache = cache};
    int repeats = cache ? KERNEL_REPEATS : TRANSFER_REPEATS;
    double kernels[KERNEL_REPEATS + 1], calls[KERNEL_REPEATS + 1];
    for (int i = 0; i <= repeats; i++) {
        ften_error error;
        kernel_seconds = 0;
        double start = now();
        if (ften_program_run(program, &piece, &options, NULL, &error) != FTEN_OK) {
            printf("FAIL %s\n", error.message);
            exit(1);
        }
        calls[i] = now() - start;
        kernels[i] = kernel_seconds;
    }
    for (int i = 0; i < LENGTH(outputs); i++)
        cache ? ften_cuda_free(0, outputs[i]) : ften_host_free(outputs[i]);
    return (timing){median(kernels + 1, repeats), median(calls + 1, repeats)};
}

static void run_job(const job *work, const cube *small, const cube *data, double bandwidth)
{
    ften_program *program;
    ften_device_cache *cache;
    REQUIRE(ften_program_compile(work->text, types, FIELDS, NULL, &program, NULL) == FTEN_OK);
    REQUIRE(ften_device_cache_create(0, &cache, NULL) == FTEN_OK);
    check_on_gpu(work->name, program, small->piece,
                 strstr(work->text, "log") || strstr(work->text, "field_") ? 1e-5 : 0);
    timing resident = time_runs(program, data, "cuda", cache);
    ften_device_cache_free(cache);
    timing moving = time_runs(program, data, "cuda", NULL);
    double percent =
        100 * 4.0 * work->floats * (double)data->samples / resident.kernels / bandwidth;
    if (is_on_standin())
        printf("%-26s ran\n", work->name);
    else
        printf("%-26s %9.3f %7.0f%% %12.3f %15.1f %9.1f  %s\n", work->name, 1e3 * resident.kernels,
               percent, 1e3 * resident.call, 1e3 * moving.call,
               1e3 * time_runs(program, data, "cpu", NULL).call,
               !work->target             ? ""
               : percent >= work->target ? "meets its target"
                                         : "MISSES its target");
    fflush(stdout);
    ften_program_free(program);
}

int main(int count, char **arguments)
{
    printf("on %s\n", device_name());
    if (count < 2)
        return is_on_standin();
    const ften_gpu *gpu;
    REQUIRE(ften_gpu_find(0, &gpu, NULL) == FTEN_OK && ften_gpu_enter(gpu, NULL) == FTEN_OK);
    start_timing_launches();
    static cube small, data;
    long edge = strtol(arguments[1], NULL, 10);
    REQUIRE(edge > 2);
    make_cube(&small, CHECKED_EDGE);
    make_cube(&data, edge);
    double bandwidth = copy_bandwidth(&data);
    if (!is_on_standin())
        printf("%ld^3 float32, medians in ms; a device copy moves %.0f GB/s\n"
               "job                          kernels  of copy  resident call  with transfers       "
               "CPU\n",
               edge, bandwidth / 1e9);
    for (int i = 0; i < LENGTH(jobs); i++)
        run_job(&jobs[i], &small, &data, bandwidth);
    release_cube(&small);
    release_cube(&data);
    REQUIRE(ften_gpu_leave(FTEN_OK, NULL) == FTEN_OK);
    return failures != 0;
}
