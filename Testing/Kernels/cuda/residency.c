/* What is uploaded, and what a device cache spares. */
#include "harness.h"

#include "engines/cuda/buffers.h"

enum {
    SAMPLES = 20 * 10 * 10,
    SCALAR_BYTES = SAMPLES * 4,
    FIELD_A = 0,
    FIELD_B = 1,
    FIELD_V = 6
};

static corpus_data *data;

/* In scalar arrays. */
static double uploads(const char *text, ften_device_cache *cache)
{
    ften_program *program = compile(text, data, NULL);
    ften_report report = check_against(text, program, data->piece, data->piece,
                                       (ften_run_options){.device_cache = cache}, 0);
    ften_program_free(program);
    return (double)report.bytes_to_device / SCALAR_BYTES;
}

static ften_device_cache *make_cache(int64_t budget)
{
    ften_device_cache *cache;
    REQUIRE(ften_device_cache_create(budget, &cache, NULL) == FTEN_OK);
    return cache;
}

static void modify(int field)
{
    ((float *)data->views[field][0].data)[17] += 1;
}

static void check_without_a_cache(void)
{
    CHECK(uploads("mag(U)", NULL) == 3);
    CHECK(uploads("mag(U)", NULL) == 3);
    CHECK(uploads("V_Y", NULL) == 1);
    /* Two stages read it, and then two passes of one stage. */
    CHECK(uploads("a - field_max(a)", NULL) == 1);
    CHECK(uploads("read(a * a, b) + a", NULL) == 2);
}

static void check_edits_and_changes(void)
{
    ften_device_cache *cache = make_cache(0);
    CHECK(uploads("U_X", cache) == 3);
    CHECK(uploads("mag(U)", cache) == 0);
    CHECK(uploads("div(U) + a", cache) == 1);
    CHECK(uploads("a - field_max(a)", cache) == 0);
    for (int word = 0; word < 2; word++) {
        int64_t held = held_allocations();
        modify(FIELD_A);
        data->fields[FIELD_A].version[word]++;
        CHECK(uploads("div(U) + a", cache) == 1);
        CHECK(held_allocations() == held);
    }
    modify(FIELD_A);
    data->fields[FIELD_A].identity += 100;
    CHECK(uploads("div(U) + a", cache) == 1);

    uint64_t identity = data->fields[FIELD_B].identity;
    data->fields[FIELD_B].identity = 0;
    CHECK(uploads("-b", cache) == 1);
    modify(FIELD_B);
    CHECK(uploads("-b", cache) == 1);
    data->fields[FIELD_B].identity = identity;
    ften_device_cache_free(cache);
}

static void check_budget(void)
{
    ften_device_cache *cache = make_cache(2L * SCALAR_BYTES);
    CHECK(uploads("-a", cache) == 1);
    CHECK(uploads("-b", cache) == 1);
    CHECK(uploads("-a", cache) == 0);
    CHECK(uploads("-p", cache) == 1); /* evicts b, the longest unused */
    CHECK(uploads("-a", cache) == 0);
    CHECK(uploads("mag(U)", cache) == 3); /* too large: evicts nothing */
    CHECK(uploads("a + b + p", cache) == 1);
    CHECK(uploads("a + b + p", cache) == 1);
    ften_device_cache_free(cache);
    CHECK(ften_device_cache_create(-1, &cache, NULL) == FTEN_BAD_ARGUMENT && !cache);
}

static void check_full_device(void)
{
    ften_device_cache *cache = make_cache(INT64_MAX);
    CHECK(uploads("trace(G)", cache) == 9);
    limit_device_memory(1000);
    CHECK(uploads("mag(U)", cache) == 3);
    limit_device_memory(0);
    CHECK(uploads("mag(U)", cache) == 0);
    CHECK(uploads("trace(G)", cache) == 9);
    ften_device_cache_free(cache);
}

/* Computes 2 * U into `result` and tells the cache, as a filter would. */
static void make_result(ften_device_cache *cache, const char *device, float *result,
                        uint64_t version)
{
    ften_program *program = compile(version % 2 ? "2 * U" : "3 * U", data, NULL);
    ften_piece piece = data->piece;
    piece.outputs = (void *[]){result};
    ften_device_cache_expect(cache, result);
    REQUIRE(ften_program_run(program, &piece,
                             &(ften_run_options){.device = device, .device_cache = cache}, NULL,
                             NULL) == FTEN_OK);
    if (version)
        ften_device_cache_keep(cache, result, (uintptr_t)result, (uint64_t[]){version, 0});
    ften_program_free(program);
}

/* The same as `uploads`, with the result in the place of V. */
static double uploads_of_result(ften_device_cache *cache, float *result, uint64_t version)
{
    ften_view views[3];
    for (int i = 0; i < 3; i++)
        views[i] =
            (ften_view){.data = result + i, .dtype = FTEN_FLOAT32, .shape = {1, {SAMPLES}, {3}}};
    ften_field own = data->fields[FIELD_V];
    data->fields[FIELD_V] = (ften_field){views, (uintptr_t)result, {version, 0}};
    double scalars = uploads("curl(V)", cache);
    data->fields[FIELD_V] = own;
    return scalars;
}

static void check_chained_runs(void)
{
    static float result[3 * SAMPLES];
    ften_device_cache *cache = ften_device_cache_shared();
    make_result(cache, "cuda", result, 1);
    CHECK(uploads_of_result(cache, result, 1) == 0);
    result[40] += 1;
    CHECK(uploads_of_result(cache, result, 2) == 3);
    /* What a GPU once left for this buffer must not pass for what the CPU writes there later. */
    make_result(cache, "cuda", result, 0);
    make_result(cache, "cpu", result, 3);
    CHECK(uploads_of_result(cache, result, 3) == 3);

    ften_device_cache *other = make_cache(0);
    CHECK(uploads_of_result(other, result, 3) == 3);
    ften_device_cache_free(other);
    CHECK(uploads_of_result(cache, result, 3) == 0);
    ften_device_cache_free(cache);
    CHECK(uploads_of_result(cache, result, 3) == 3);
    ften_device_cache_clear(cache);
}

static void check_that_playback_reuses_buffers(void)
{
    ften_device_cache *cache = make_cache(0);
    int64_t calls = 0;
    for (int step = 0; step < 3; step++) {
        calls = counted(STANDIN_ALLOCATION_CALLS);
        modify(FIELD_A);
        data->fields[FIELD_A].version[0]++;
        CHECK(uploads("read(a * a, b) + a", cache) == (step ? 1 : 2));
    }
    CHECK(counted(STANDIN_ALLOCATION_CALLS) == calls);
    ften_device_cache_free(cache);
}

/* Half of the device holds two of these three. */
static void check_that_caches_share_one_bound(void)
{
    const ften_gpu *gpu;
    REQUIRE(ften_gpu_find(0, &gpu, NULL) == FTEN_OK);
    int64_t total_bytes = gpu->total_bytes;
    ((ften_gpu *)gpu)->total_bytes = 5L * SCALAR_BYTES;
    ften_device_cache *caches[] = {make_cache(0), make_cache(0), ften_device_cache_shared()};
    for (int i = 0; i < LENGTH(caches); i++)
        CHECK(uploads("-a", caches[i]) == 1);
    CHECK(uploads("-a", caches[1]) == 0);
    CHECK(uploads("-a", caches[0]) == 1);
    for (int i = 0; i < LENGTH(caches); i++)
        ften_device_cache_free(caches[i]);
    ((ften_gpu *)gpu)->total_bytes = total_bytes;
}

int main(void)
{
    printf("on %s\n", device_name());
    data = corpus_data_create(FTEN_FLOAT32, 20, 10, 10);
    for (int i = 0; i < CORPUS_FIELD_COUNT; i++)
        data->fields[i].identity = 1 + (uint64_t)i;
    check_without_a_cache();
    int64_t held = held_allocations();
    check_edits_and_changes();
    check_budget();
    check_that_caches_share_one_bound();
    check_chained_runs();
    if (is_on_standin()) {
        check_that_playback_reuses_buffers();
        check_full_device();
        CHECK(held_allocations() == held);
    }
    corpus_data_free(data);
    return failures != 0;
}
