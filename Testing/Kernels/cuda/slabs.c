/* Data that does not fit on the device, long transfers, progress and abort. */
#include "harness.h"

#include "fieldtensor/gpu.h"

#include <string.h>

typedef struct listener {
    int calls;
    int abort_at; /* 0 for never */
    int advances;
    double fraction;
} listener;

static bool listen_to_progress(void *context, double fraction)
{
    listener *heard = context;
    CHECK(fraction >= heard->fraction && fraction <= 1);
    heard->advances += fraction > heard->fraction;
    heard->fraction = fraction;
    return ++heard->calls != heard->abort_at;
}

static void check_in_slabs(const char *text, const corpus_data *data, const ften_border *borders,
                           double tolerance)
{
    /* Planes, rows and parts of rows, for the grid below. */
    static const int64_t memories[] = {200000, 60000, 30000};
    /* It makes every window two layers thicker. */
    bool has_closed_seam = borders && (borders[1] == FTEN_BORDER_PERIODIC_CLOSED ||
                                       borders[2] == FTEN_BORDER_PERIODIC_CLOSED);
    ften_program *program = compile(text, data, borders);
    for (int i = 0; i < LENGTH(memories); i++) {
        listener heard = {0};
        limit_device_memory(memories[i] + (has_closed_seam ? 6000 : 0));
        check_against(text, program, data->piece, data->piece,
                      (ften_run_options){.progress = listen_to_progress, .context = &heard},
                      tolerance);
        CHECK(heard.advances > 2);
    }
    limit_device_memory(0);
    ften_program_free(program);
}

static void check_gather_that_cannot_fit(const corpus_data *data)
{
    ften_program *program = compile("read(a, 9 * b, 9 * x, n)", data, NULL);
    limit_device_memory(data->samples * 4 * 3 / 2);
    ften_report report = check_on_gpu("a gather that just fits", program, data->piece, 0);
    CHECK(report.bytes_to_device == data->samples * (3 * 4 + 1));
    limit_device_memory(data->samples * 4);
    outcome got = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    CHECK(got.status == FTEN_NO_MEMORY && strstr(got.error.message, "out of GPU memory") &&
          strstr(got.error.message, "read()"));
    release_outcome(&got);
    limit_device_memory(0);
    ften_program_free(program);
}

/* The device says that 4 GiB are free, but gives no more than this at once. */
static void check_refused_allocations(const corpus_data *data)
{
    ften_program *program = compile("U / field_max(ddz(a))", data, NULL);
    CHECK(held_allocations() == 0);
    setenv("FTEN_STANDIN_LARGEST", "50000", 1);
    check_on_gpu("refused allocations", program, data->piece, 0);
    setenv("FTEN_STANDIN_LARGEST", "100", 1);
    CHECK(held_allocations() == 0);
    outcome got = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    CHECK(got.status == FTEN_NO_MEMORY && strstr(got.error.message, "out of GPU memory"));
    unsetenv("FTEN_STANDIN_LARGEST");
    release_outcome(&got);
    ften_program_free(program);
}

/* The arrays stay whole, and travel once, a part for each slab. */
static void check_overlap(const corpus_data *data)
{
    ften_program *program = compile("at(G, 0, 1)", data, NULL);
    ften_device_cache *cache = ften_device_cache_shared();
    ften_device_cache_expect(cache, NULL);
    int64_t overlaps = is_on_standin() ? counted(STANDIN_OVERLAPS) : 0;
    ften_report report = check_against("overlap", program, data->piece, data->piece,
                                       (ften_run_options){.device_cache = cache}, 0);
    CHECK(report.bytes_to_device == data->samples * 9 * 8);
    CHECK(report.bytes_from_device == report.bytes_to_device);
    CHECK(!is_on_standin() || counted(STANDIN_OVERLAPS) > overlaps);
    ften_device_cache_clear(cache);
    ften_program_free(program);
}

/* Aborts at the first call, then at the second, and so on until the run gets through. */
static void check_aborts(const char *text, const corpus_data *data, int fewest_chances)
{
    ften_program *program = compile(text, data, NULL);
    check_on_gpu(text, program, data->piece, 0);
    int64_t held = held_allocations();
    for (int abort_at = 1;; abort_at++) {
        listener heard = {.abort_at = abort_at};
        outcome got =
            run_piece(program, data->piece,
                      (ften_run_options){
                          .device = "cuda", .progress = listen_to_progress, .context = &heard});
        release_outcome(&got);
        CHECK(!is_on_standin() || (held_allocations() == held && !counted(STANDIN_QUEUED)));
        if (heard.calls < abort_at) {
            CHECK(got.status == FTEN_OK && abort_at > fewest_chances);
            break;
        }
        CHECK(got.status == FTEN_ABORTED && heard.calls == abort_at);
    }
    ften_program_free(program);
}

int main(void)
{
    printf("on %s\n", device_name());
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, 75, 21, 19);
    const int kinds = FTEN_BORDER_REFLECT + 1;
    for (int first = 0; first < kinds; first++) {
        ften_border borders[3] = {first, (first + 1) % kinds, (first + 2) % kinds};
        check_in_slabs("{curl(U), laplacian(a), at(b, -3, 2, -2), indexZ, read(x, 9 * a)}", data,
                       borders, 0);
    }
    check_in_slabs("von_mises(S) + mag(V)", data, NULL, 0);
    check_in_slabs("div(grad(laplacian(sqrt(abs(a)) / mag(U) / mag(V))))", data, NULL, 0);
    check_in_slabs("U / field_std(ddz(a) * mag(U))", data, NULL, rounding_of(FTEN_FLOAT32));
    check_gather_that_cannot_fit(data);
    if (is_on_standin())
        check_refused_allocations(data);
    limit_device_memory(200000);
    check_aborts("mag(U)", data, 3);
    limit_device_memory(0);
    corpus_data_free(data);

    /* Three slabs, and more than one turn of the pinned buffers each way. */
    data = corpus_data_create(FTEN_FLOAT64, 101, 73, 33);
    check_aborts("G + a", data, 5);
    check_overlap(data);
    corpus_data_free(data);
    return failures != 0;
}
