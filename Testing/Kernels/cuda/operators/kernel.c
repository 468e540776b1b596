/* Hand-written kernels: a sparse sum over lists, and a weighted sum along an axis of a box. */
#include "harness.h"

#include "engines/cuda/kernel.h"
#include "tensor/device.h"

enum {
    NX = 9,
    NY = 5,
    NZ = 4,
    SAMPLES = NX * NY * NZ,
    FIELD_U = 5
};

static ften_column column_of(void *data, int64_t stride, ften_extent extent)
{
    int64_t row = stride * ften_length(&extent, 0);
    return (ften_column){.data = data,
                         .strides = {stride, row, row * ften_length(&extent, 1)},
                         .extent = extent,
                         .dtype = FTEN_FLOAT32};
}

static ften_report launch(const ften_cuda_kernel *kernel, ften_device_cache *cache,
                          ften_status expected)
{
    ften_run_options options = {.device_cache = cache};
    ften_report report = {0};
    ften_cuda_session *session;
    REQUIRE(ften_cuda_open(0, &options, &session, NULL) == FTEN_OK);
    CHECK(ften_cuda_launch(session, kernel, &options, &report, NULL) == expected);
    ften_cuda_close(session);
    return report;
}

static void check_sparse_sum(const corpus_data *data)
{
    static int64_t starts[SAMPLES + 1];
    static int32_t neighbours[3 * SAMPLES];
    static float sums[SAMPLES][2];
    for (int row = 0; row < SAMPLES; row++)
        starts[row + 1] = starts[row] + row % 4;
    for (int i = 0; i < LENGTH(neighbours); i++)
        neighbours[i] = i * 7 % SAMPLES;
    ften_field lists[] = {{.identity = ften_device_identity()},
                          {.identity = ften_device_identity()}};
    float *u = data->views[FIELD_U][0].data;
    ften_extent rows = ften_list_extent(SAMPLES);
    ften_column inputs[] = {ften_list_column(starts, FTEN_INT64, SAMPLES + 1, &lists[0]),
                            ften_list_column(neighbours, FTEN_INT32, LENGTH(neighbours), &lists[1]),
                            column_of(u + 2, 3, rows), column_of(u + 1, 3, rows)};
    for (int i = 2; i < 4; i++) {
        inputs[i].field = &data->fields[FIELD_U];
        inputs[i].field_components = 3;
    }
    ften_column outputs[] = {column_of(&sums[0][0], 2, rows), column_of(&sums[0][1], 2, rows)};
    ften_cuda_kernel kernel = {
        .body = "float a = 0, b = 0;\n"
                "for (ft_int64 i = FT_IN(0, x, 0, 0); i < FT_IN(0, x + 1, 0, 0); i++) {\n"
                "    a += FT_IN(2, FT_IN(1, i, 0, 0), 0, 0);\n"
                "    b += FT_IN(3, FT_IN(1, i, 0, 0), 0, 0);\n"
                "}\n"
                "FT_OUT(0, x, 0, 0) = a;\nFT_OUT(1, x, 0, 0) = b;",
        .range = rows,
        .inputs = inputs,
        .outputs = outputs,
        .input_count = LENGTH(inputs),
        .output_count = LENGTH(outputs)};
    ften_device_cache *cache = ften_device_cache_shared();
    ften_report report = launch(&kernel, cache, FTEN_OK);
    CHECK(report.engine == FTEN_ENGINE_CUDA && report.bytes_from_device == sizeof sums);
    CHECK(report.bytes_to_device == sizeof starts + sizeof neighbours + sizeof(float[SAMPLES][3]));
    CHECK(launch(&kernel, cache, FTEN_OK).bytes_to_device == sizeof(float[SAMPLES][3]));
    for (int row = 0; row < SAMPLES; row++) {
        float a = 0, b = 0;
        for (int64_t i = starts[row]; i < starts[row + 1]; i++) {
            a += u[3 * neighbours[i] + 2];
            b += u[3 * neighbours[i] + 1];
        }
        CHECK(sums[row][0] == a && sums[row][1] == b);
    }
    ften_device_cache_clear(cache);
    if (is_on_standin()) {
        limit_device_memory(2000);
        launch(&kernel, NULL, FTEN_NO_MEMORY);
        limit_device_memory(0);
    }
}

/* Many weights do not fit in a kernel's parameters. */
static void check_weighted_sum(const corpus_data *data, int weight_count)
{
    const ften_extent box = {{-3, NX - 4, 10, NY + 9, 1, NZ}}, inner = {{-2, 4, 11, 13, 2, 3}};
    float *a = data->views[0][0].data, sums[7 * 3 * 2];
    double weights[600];
    for (int i = 0; i < weight_count; i++)
        weights[i] = i + 1;
    ften_column input = column_of(a, 1, box), output = column_of(NULL, 1, inner);
    REQUIRE(ften_cuda_allocate(0, sizeof sums, &output.data, NULL) == FTEN_OK);
    output.device.kind = FTEN_CUDA;
    ften_cuda_kernel kernel = {.definitions = "FT_INLINE int step(int i) { return i % 3 - 1; }",
                               .body = "double sum = 0;\n"
                                       "for (int i = 0; i < FT_INTEGER(0); i++)\n"
                                       "    sum += FT_REAL(i) * FT_IN(0, x, y + step(i), z);\n"
                                       "FT_OUT(0, x, y, z) = (float)sum;",
                               .range = inner,
                               .inputs = &input,
                               .outputs = &output,
                               .integers = (int64_t[]){weight_count},
                               .reals = weights,
                               .input_count = 1,
                               .output_count = 1,
                               .integer_count = 1,
                               .real_count = weight_count};
    CHECK(launch(&kernel, NULL, FTEN_OK).bytes_from_device == 0);
    REQUIRE(ften_cuda_download(0, sums, output.data, sizeof sums, NULL) == FTEN_OK);
    ften_cuda_free(0, output.data);
    FTEN_FOR_EACH_ROW (inner, y, z)
        for (int64_t x = ften_first(&inner, 0); x <= ften_last(&inner, 0); x++) {
            double sum = 0;
            for (int i = 0; i < weight_count; i++)
                sum += weights[i] * a[ften_sample_offset(&box, x, y + i % 3 - 1, z)];
            CHECK(sums[ften_sample_offset(&inner, x, y, z)] == (float)sum);
        }
}

int main(void)
{
    printf("on %s\n", device_name());
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, NX, NY, NZ);
    check_sparse_sum(data);
    check_weighted_sum(data, 3);
    check_weighted_sum(data, 600);
    CHECK(held_allocations() == 0);
    corpus_data_free(data);
    return failures != 0;
}
