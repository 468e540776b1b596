/* Measuring, stacking and splitting channels, against plain loops. */
#include "harness.h"

#include "fieldtensor/channels.h"
#include "fieldtensor/tensor.h"

#include <math.h>

enum {
    CHANNELS = 4,
    SAMPLES = 67 * 9 * 5,
    FIELD_U = 5
};

static const ften_run_options on_gpu = {.device = "cuda"};

static double value_at(const ften_view *channel, int64_t sample)
{
    return ((const float *)channel->data)[sample * channel->shape.strides[0]];
}

static void measure(const ften_view *channels, ften_affine *affines)
{
    ften_statistics found[CHANNELS] = {0};
    ften_report report = {0};
    REQUIRE(ften_statistics_add(channels, CHANNELS, NULL, found, &on_gpu, &report, NULL) ==
            FTEN_OK);
    CHECK(report.engine == FTEN_ENGINE_CUDA);
    for (int c = 0; c < CHANNELS; c++) {
        double sum = 0, squares = 0, most = -INFINITY;
        for (int i = 0; i < SAMPLES; i++) {
            sum += value_at(&channels[c], i);
            most = fmax(most, value_at(&channels[c], i));
        }
        for (int i = 0; i < SAMPLES; i++)
            squares += pow(value_at(&channels[c], i) - sum / SAMPLES, 2);
        CHECK(found[c].count == SAMPLES && found[c].max == most);
        CHECK(fabs(found[c].mean - sum / SAMPLES) < 1e-12 &&
              fabs(found[c].squares / squares - 1) < 1e-12);
        affines[c] = (ften_affine){.center = found[c].mean, .scale = sqrt(SAMPLES / squares)};
    }
}

static void check_round_trip(const ften_view *channels, const ften_affine *affines,
                             int channel_axis)
{
    static float stacked[CHANNELS * SAMPLES], back[CHANNELS][SAMPLES];
    ften_shape shape = {.rank = 2, .extents = {SAMPLES, SAMPLES}};
    shape.extents[channel_axis] = CHANNELS;
    ften_tensor *tensor;
    REQUIRE(ften_tensor_create(FTEN_FLOAT32, (ften_device){FTEN_CUDA, 0}, &shape, &tensor, NULL) ==
            FTEN_OK);
    const ften_view *view = ften_tensor_view(tensor);
    ften_view columns[CHANNELS];
    for (int c = 0; c < CHANNELS; c++)
        columns[c] =
            (ften_view){.data = back[c], .dtype = FTEN_FLOAT32, .shape = {1, {SAMPLES}, {1}}};
    ften_report report = {0};
    REQUIRE(ften_channels_stack(channels, CHANNELS, affines, view, channel_axis, &on_gpu, &report,
                                NULL) == FTEN_OK);
    CHECK(report.engine == FTEN_ENGINE_CUDA && report.bytes_to_device == sizeof stacked);
    REQUIRE(ften_view_flatten(view, stacked, FTEN_FLOAT32, LENGTH(stacked), NULL) == FTEN_OK);
    REQUIRE(ften_channels_split(view, channel_axis, NULL, affines, columns, CHANNELS, &on_gpu, NULL,
                                NULL) == FTEN_OK);
    int wrong = 0;
    for (int c = 0; c < CHANNELS; c++) {
        for (int i = 0; i < SAMPLES; i++) {
            double value = value_at(&channels[c], i);
            wrong += stacked[channel_axis ? i * CHANNELS + c : c * SAMPLES + i] !=
                     (float)((value - affines[c].center) * affines[c].scale);
            wrong += !(fabs(back[c][i] - value) < 1e-6);
        }
    }
    CHECK(wrong == 0);
    ften_tensor_free(tensor);
}

int main(void)
{
    printf("on %s\n", device_name());
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, SAMPLES, 1, 1);
    const ften_view *u = data->views[FIELD_U];
    const ften_view channels[CHANNELS] = {data->views[0][0], u[0], u[1], u[2]};
    ften_affine affines[CHANNELS];
    measure(channels, affines);
    check_round_trip(channels, affines, 0);
    check_round_trip(channels, affines, 1);
    corpus_data_free(data);
    return failures != 0;
}
