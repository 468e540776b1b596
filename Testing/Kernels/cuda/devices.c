/* Stand-in only. Choosing a device, doing without one, and sharing one. */
#include "harness.h"

#include "engines/cuda/engine.h"
#include "engines/cuda/module.h"

#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static corpus_data *data;
static ften_program *cheap;

static bool is_refused(const char *device, const char *cause)
{
    outcome got = run_piece(cheap, data->piece, (ften_run_options){.device = device});
    release_outcome(&got);
    return got.status == FTEN_NO_DEVICE && strstr(got.error.message, cause) && !got.report.passes;
}

static void check_without_a_gpu(void)
{
    outcome got = run_piece(cheap, data->piece, (ften_run_options){.device = "auto"});
    CHECK(got.status == FTEN_OK && got.report.device.kind == FTEN_CPU);
    CHECK(counted(STANDIN_CALLS) == 0);
    release_outcome(&got);
    setenv("FTEN_STANDIN_DEVICES", "0", 1);
    CHECK(is_refused("cuda", "no CUDA device: the stand-in has no device (error 100"));
}

static void check_ranks_and_indices(void)
{
    setenv("FTEN_STANDIN_DEVICES", "3", 1);
    ften_device_cache *cache;
    REQUIRE(ften_device_cache_create(0, &cache, NULL) == FTEN_OK);
    for (int rank = 0; rank < 5; rank++) {
        ften_run_options options = {.node_rank = rank, .node_rank_count = 5, .device_cache = cache};
        ften_report report = check_against("ranks", cheap, data->piece, data->piece, options, 0);
        CHECK(report.device.index == rank % 3);
        CHECK((report.bytes_to_device == 0) == (rank >= 3));
    }
    ften_device_cache_free(cache);
    ften_run_options named = {.device = "cuda:2", .node_rank = 1, .node_rank_count = 2};
    CHECK(check_against("named", cheap, data->piece, data->piece, named, 0).device.index == 2);
    CHECK(is_refused("cuda:3", "the last one is cuda:2"));
}

static __typeof__(cuLaunchKernel) *true_launch;
static unsigned first_blocks;

static CUresult note_blocks(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned nx,
                            unsigned ny, unsigned nz, unsigned shared, CUstream stream,
                            void **parameters, void **others)
{
    first_blocks = first_blocks ? first_blocks : x * y * z;
    return true_launch(function, x, y, z, nx, ny, nz, shared, stream, parameters, others);
}

/* It is newer than the NVRTC, and as wide as an H100. */
static void check_a_new_gpu(void)
{
    setenv("FTEN_STANDIN_SM", "120", 1);
    setenv("FTEN_STANDIN_SM_COUNT", "132", 1);
    corpus_data *large = corpus_data_create(FTEN_FLOAT32, 300000, 1, 1);
    ften_program *program =
        compile("def all(v) = {field_count(v), field_mean(v), field_std(v), field_min(v), "
                "field_max(v)}\nA = all(a); X = all(U_X); Y = all(U_Y); Z = all(U_Z)",
                large, NULL);
    device_name();
    true_launch = ften_driver.cuLaunchKernel;
    ften_driver.cuLaunchKernel = note_blocks;
    check_on_gpu("four channels' statistics", program, large->piece, rounding_of(FTEN_FLOAT32));
    CHECK(first_blocks == 2 * 132);
}

/* In a process of its own, since a GPU is asked about itself only once. */
static void check_apart(void (*check)(void))
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        check();
        fflush(stdout);
        _exit(failures != 0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void check_what_would_pay(void)
{
    const int64_t samples = 1 << 27;
    ften_run_options options = {.threads = 8};
    CHECK(!ften_cuda_would_pay(&data->piece, 0, samples, 10, 12 * samples, 4 * samples, &options));
    CHECK(
        ften_cuda_would_pay(&data->piece, 0, samples, 2000, 24 * samples, 12 * samples, &options));
    CHECK(!ften_cuda_would_pay(&data->piece, 0, 4096, 2000, 24 * 4096L, 12 * 4096L, &options));
}

static void check_auto(void)
{
    corpus_data *large = corpus_data_create(FTEN_FLOAT32, 64, 64, 24);
    ften_program *dear = compile("def f(v) = pow(pow(pow(pow(v, p), p), p), p)\n"
                                 "def g(v) = f(f(f(f(v))))\n"
                                 "def h(v) = g(g(g(g(v))))\n"
                                 "h(h(h(p)))",
                                 large, NULL);
    outcome expected = interpret(dear, large->piece);
    ften_run_options options = {.cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = 1};
    setenv("FTEN_STANDIN_FAIL", "cuLaunchKernel:1", 1);
    outcome got = run_piece(dear, large->piece, options);
    unsetenv("FTEN_STANDIN_FAIL");
    CHECK(agree(dear, &expected, &got, 0));
    CHECK(got.report.device.kind == FTEN_CPU && got.report.engine == FTEN_ENGINE_INTERPRETER);
    CHECK(strstr(got.report.fallback, "cuLaunchKernel"));
    release_outcome(&got);
    got = run_piece(dear, large->piece, options);
    CHECK(agree(dear, &expected, &got, rounding_of(FTEN_FLOAT32)));
    CHECK(got.report.engine == FTEN_ENGINE_CUDA && !got.report.fallback[0]);
    release_outcome(&got);
    release_outcome(&expected);
    ften_program_free(dear);
    corpus_data_free(large);
}

static void *run_many(void *text)
{
    ften_program *program = compile(text, data, NULL);
    for (int i = 0; i < 20; i++)
        check_on_gpu(text, program, data->piece, 0);
    ften_program_free(program);
    return NULL;
}

static void check_threads(void)
{
    char *texts[] = {"curl(U)", "curl(U)", "a - field_min(a)"};
    pthread_t threads[LENGTH(texts)];
    for (int i = 0; i < LENGTH(texts); i++)
        REQUIRE(pthread_create(&threads[i], NULL, run_many, texts[i]) == 0);
    for (int i = 0; i < LENGTH(texts); i++)
        pthread_join(threads[i], NULL);
}

static void check_forked_child(void)
{
    ften_device_cache *cache;
    REQUIRE(ften_device_cache_create(0, &cache, NULL) == FTEN_OK);
    ften_run_options options = {.device_cache = cache};
    check_against("the parent", cheap, data->piece, data->piece, options, 0);
    pid_t child = fork();
    if (child == 0) {
        ften_device_cache_free(cache);
        _exit(!is_refused("cuda", "forked"));
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    ften_device_cache_free(cache);
}

static void keep_source(void *context, const char *source)
{
    free(*(char **)context);
    *(char **)context = strdup(source);
}

static void check_source_holds_no_values(void)
{
    char *sources[2] = {0};
    for (int i = 0; i < 2; i++) {
        corpus_data *other = corpus_data_create(FTEN_FLOAT32, 5 + 9 * i, 4 + i, 7);
        other->grid.spacing[0] += i;
        ften_program *program =
            compile(i ? "\"*/ secret\" = 7.5 * ddx(b)" : "3 * ddx(a)", other, NULL);
        check_against("source", program, other->piece, other->piece,
                      (ften_run_options){.show_source = keep_source, .context = &sources[i]}, 0);
        ften_program_free(program);
        corpus_data_free(other);
    }
    CHECK(sources[0] && sources[1] && strstr(sources[0], "__global__") &&
          strcmp(sources[0], sources[1]) == 0);
    free(sources[0]);
    free(sources[1]);
}

static ften_module *acquire_numbered(const ften_gpu *gpu, int number)
{
    char source[32];
    snprintf(source, sizeof source, "int number_%d;\n", number);
    ften_module *module;
    REQUIRE(ften_module_acquire(gpu, source, &(ften_progress){0}, &module, NULL) == FTEN_OK);
    return module;
}

static void check_kernel_cache_is_bounded(void)
{
    const ften_gpu *gpu;
    REQUIRE(ften_gpu_find(1, &gpu, NULL) == FTEN_OK && ften_gpu_enter(gpu, NULL) == FTEN_OK);
    int64_t before = counted(STANDIN_MODULES);
    ften_module *in_use = acquire_numbered(gpu, 0);
    for (int i = 1; i < FTEN_KEPT_MODULES + 5; i++)
        ften_module_release(acquire_numbered(gpu, i));
    CHECK(counted(STANDIN_MODULES) - before <= FTEN_KEPT_MODULES);
    int64_t compilations = counted(STANDIN_COMPILATIONS);
    CHECK(acquire_numbered(gpu, 0) == in_use && counted(STANDIN_COMPILATIONS) == compilations);
    ften_module_release(acquire_numbered(gpu, 1));
    CHECK(counted(STANDIN_COMPILATIONS) == compilations + 1);
    CHECK(ften_gpu_leave(FTEN_OK, NULL) == FTEN_OK);
}

int main(void)
{
    REQUIRE(is_on_standin());
    data = corpus_data_create(FTEN_FLOAT32, 9, 8, 7);
    data->fields[0].identity = 1;
    cheap = compile("a + 1", data, NULL);
    check_apart(check_a_new_gpu);
    check_without_a_gpu();
    check_ranks_and_indices();
    check_what_would_pay();
    check_auto();
    check_threads();
    check_forked_child();
    check_source_holds_no_values();
    check_kernel_cache_is_bounded();
    CHECK(counted(STANDIN_PUSHED_CONTEXTS) == 0);
    ften_program_free(cheap);
    corpus_data_free(data);
    return failures != 0;
}
