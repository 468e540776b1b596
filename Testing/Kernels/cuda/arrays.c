/* Element types and memory layouts, on the host and on the device. */
#include "harness.h"

#include "fieldtensor/tensor.h"
#include "tensor/device.h"

#include <string.h>

enum {
    NX = 11,
    NY = 5,
    NZ = 6,
    SAMPLES = NX * NY * NZ,
    MOST_COMPONENTS = 500,
    POOL = SAMPLES * MOST_COMPONENTS
};

static const ften_grid grid = {.whole = {{0, NX - 1, 0, NY - 1, 0, NZ - 1}}, .spacing = {1, 2, 3}};

static ften_program *compile_for(const char *text, const ften_field_type *types, int count,
                                 ften_dtype real)
{
    ften_program *program;
    ften_compile_options options = {.precision = real};
    REQUIRE(ften_program_compile(text, types, count, &options, &program, NULL) == FTEN_OK);
    return program;
}

static void fill_with_random_bytes(void *data, size_t bytes)
{
    uint32_t state = 1;
    for (size_t i = 0; i < bytes; i++)
        ((uint8_t *)data)[i] = (uint8_t)((state = state * 1664525U + 1013904223U) >> 24);
}

static void check_element_types(ften_dtype real)
{
    enum {
        TYPES = FTEN_FLOAT64 - FTEN_BOOL + 1
    };
    static uint64_t values[TYPES][SAMPLES];
    ften_field_type types[TYPES];
    ften_view views[TYPES];
    ften_field fields[TYPES];
    fill_with_random_bytes(values, sizeof values);
    for (int i = 0; i < SAMPLES; i++)
        ((uint8_t *)values[0])[i] &= 1;
    for (int i = 0; i < TYPES; i++) {
        ften_dtype dtype = FTEN_BOOL + i;
        types[i] =
            (ften_field_type){.name = ften_dtype_name(dtype), .dtype = dtype, .components = 1};
        views[i] = (ften_view){.data = values[i], .dtype = dtype, .shape = {1, {SAMPLES}, {1}}};
        fields[i] = (ften_field){.components = &views[i]};
    }
    ften_piece piece = {.grid = &grid, .extent = grid.whole, .fields = fields};
    static const char *const texts[] = {"small = {bool, int8, uint8, int16, uint16, float16}",
                                        "large = {int32, uint32, int64, uint64, float32, float64}",
                                        "at({bool, int8, uint8, int16, uint16, int32, uint32, "
                                        "int64, uint64, float16, float64}, 1)"};
    for (int i = 0; i < LENGTH(texts); i++) {
        ften_program *program = compile_for(texts[i], types, TYPES, real);
        CHECK(check_on_gpu(texts[i], program, piece, 0).rounded_integers == (i > 0));
        ften_program_free(program);
    }

    int64_t *integers = views[FTEN_INT64 - FTEN_BOOL].data;
    ften_program *program = compile_for("int64 + 1", types, TYPES, real);
    for (int i = 0; i < SAMPLES; i++)
        integers[i] = (i % 2 ? 1 : -1) * ((int64_t)1 << 53);
    CHECK(!check_on_gpu("integers that fit", program, piece, 0).rounded_integers);
    integers[SAMPLES - 2]--;
    CHECK(check_on_gpu("one that does not", program, piece, 0).rounded_integers);
    ften_program_free(program);
}

/* In elements of one pool of numbers. */
typedef struct arrangement {
    const char *name;
    int components;
    int64_t start, component_stride, strides[3];
} arrangement;

static const arrangement arrangements[] = {
    {"interleaved", 3, 0, 1, {3L * NX * NY, 3L * NX, 3}},
    {"misaligned", 3, 1, 1, {3L * NX * NY, 3L * NX, 3}},
    {"three of four", 3, 0, 1, {4L * NX * NY, 4L * NX, 4}},
    {"planar", 3, 0, SAMPLES, {1L * NX * NY, NX, 1}},
    {"transposed", 3, 0, 1, {3, 3L * NZ, 3L * NZ *NY}},
    {"reversed", 3, 3 * SAMPLES - 1, -1, {-3L * NX * NY, -3L * NX, -3}},
    {"broadcast", 3, 0, 1, {0, 3, 0}},
    {"wide",
     MOST_COMPONENTS,
     0,
     1,
     {1L * MOST_COMPONENTS * NX * NY, 1L * MOST_COMPONENTS *NX, MOST_COMPONENTS}},
    {"wide and planar", 60, 0, SAMPLES, {1L * NX * NY, NX, 1}}};

static void arrange(const arrangement *how, float *pool, ften_device device, ften_view *views)
{
    for (int c = 0; c < how->components; c++)
        views[c] =
            (ften_view){pool + how->start + c * how->component_stride,
                        FTEN_FLOAT32,
                        device,
                        {3, {NZ, NY, NX}, {how->strides[0], how->strides[1], how->strides[2]}}};
}

static void check_arrangement(const arrangement *how, float *pool, float *device_pool)
{
    static ften_view host_views[MOST_COMPONENTS], device_views[MOST_COMPONENTS];
    const ften_device gpu = {FTEN_CUDA, 0};
    arrange(how, pool, (ften_device){0}, host_views);
    arrange(how, device_pool, gpu, device_views);
    ften_field host_field = {.components = host_views}, device_field = {.components = device_views};
    ften_piece host = {.grid = &grid, .extent = grid.whole, .fields = &host_field};
    ften_piece device = host;
    device.fields = &device_field;
    device.output_device = gpu;
    ften_field_type type = {.name = "U", .dtype = FTEN_FLOAT32, .components = how->components};
    static const char *const texts[] = {"U * sum(U)", "grad(U[1]) + read(U[2], U[0])"};
    for (int i = 0; i < LENGTH(texts); i++) {
        ften_program *program = compile_for(texts[i], &type, 1, FTEN_FLOAT32);
        check_on_gpu(how->name, program, host, 0);
        ften_report report = check_against(how->name, program, host, device,
                                           (ften_run_options){.device = "auto"}, 0);
        CHECK(report.bytes_to_device == 0 && report.bytes_from_device == 0);
        ften_program_free(program);
    }
}

static void check_arrangements(void)
{
    static float pool[POOL];
    for (int i = 0; i < POOL; i++)
        pool[i] = (float)(i * 7919 % 1013) / 97;
    void *device_pool;
    REQUIRE(ften_cuda_allocate(0, sizeof pool, &device_pool, NULL) == FTEN_OK);
    REQUIRE(ften_cuda_upload(0, device_pool, pool, sizeof pool, NULL) == FTEN_OK);
    for (int i = 0; i < LENGTH(arrangements); i++)
        check_arrangement(&arrangements[i], pool, device_pool);
    ften_cuda_free(0, device_pool);
}

/* Planes so far apart that the last lies beyond 2^31 bytes. */
static void check_large_offsets(void)
{
    const int64_t plane_stride = 120000000, plane_bytes = sizeof(float[NY][NX]);
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, NX, NY, NZ);
    ften_view view = {NULL, FTEN_FLOAT32, {FTEN_CUDA, 0}, {3, {NZ, NY, NX}, {plane_stride, NX, 1}}};
    REQUIRE(ften_cuda_allocate(0, 4 * plane_stride * (NZ - 1) + plane_bytes, &view.data, NULL) ==
            FTEN_OK);
    for (int z = 0; z < NZ; z++)
        REQUIRE(ften_cuda_upload(0, (float *)view.data + z * plane_stride,
                                 (char *)data->views[0][0].data + z * plane_bytes, plane_bytes,
                                 NULL) == FTEN_OK);
    ften_field fields[CORPUS_FIELD_COUNT] = {{.components = &view}};
    ften_piece piece = data->piece;
    piece.fields = fields;
    ften_program *program = compile("ddz(a)", data, NULL);
    check_against("large offsets", program, data->piece, piece, (ften_run_options){0}, 0);
    ften_program_free(program);
    ften_cuda_free(0, view.data);
    corpus_data_free(data);
}

static void check_positions(void)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, SAMPLES, 1, 1);
    data->piece.grid = NULL;
    data->piece.extent = (ften_extent){{0, SAMPLES - 1}};
    data->piece.positions = &data->fields[5];
    ften_program *program = compile("coords * a", data, NULL);
    check_on_gpu("positions", program, data->piece, 0);
    ften_program_free(program);
    corpus_data_free(data);
}

int main(void)
{
    printf("on %s\n", device_name());
    check_element_types(FTEN_FLOAT32);
    check_element_types(FTEN_FLOAT64);
    check_arrangements();
    check_positions();
    if (!is_on_standin() || getenv("FIELDTENSOR_HUGE_TESTS"))
        check_large_offsets();
    return failures != 0;
}
