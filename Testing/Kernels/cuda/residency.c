/* What is uploaded, and what a device cache spares. */
#include "harness.h"

enum {
    SAMPLES = 20 * 10 * 10,
    SCALAR_BYTES = SAMPLES * 4,
    FIELD_A = 0,
    FIELD_B = 1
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
    /* Two passes of one stage read it. */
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
    if (is_on_standin()) {
        check_full_device();
        CHECK(held_allocations() == held);
    }
    corpus_data_free(data);
    return failures != 0;
}
