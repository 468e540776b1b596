/* Without a GPU, a driver or the CUDA engine, asking for CUDA is an error and never a CPU run. */
#include "check.h"

#include "fieldtensor/tensor.h"
#include "language/corpus.h"

#include <string.h>

int failures;

int main(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, 4, 3, 2);
    ften_program *program;
    REQUIRE(corpus_compile(&(corpus_program){.text = "a + b"}, data, &program, NULL) == FTEN_OK);
    void **outputs = corpus_outputs_create(program, data->samples);
    data->piece.outputs = outputs;
    ften_run_options options = {.device = "cuda"};
    REQUIRE(ften_device_cache_create(0, &options.device_cache, NULL) == FTEN_OK);
    ften_report report = {0};
    ften_error error;
    CHECK(ften_program_run(program, &data->piece, &options, &report, &error) == FTEN_NO_DEVICE);
    CHECK(strstr(error.message, "no CUDA device: ") && report.passes == 0);
    options.device = "auto";
    CHECK(ften_program_run(program, &data->piece, &options, &report, &error) == FTEN_OK);
    CHECK(report.device.kind == FTEN_CPU);
    ften_tensor *tensor;
    CHECK(ften_tensor_from_view(data->views[0], FTEN_NO_DTYPE, "cuda", &tensor, &error) ==
          FTEN_NO_DEVICE);
    ften_device_cache_free(options.device_cache);
    corpus_outputs_free(outputs);
    ften_program_free(program);
    corpus_data_free(data);
    return failures != 0;
}
