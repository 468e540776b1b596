/* Every program of the corpus gives the same bits on both CPU engines and any number of threads. */
#include "compiled_engine.h"
#include "corpus.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SKIPPED = 77
};

static int failures;
static bool compiler_is_missing;

static void **run(const char *name, const ften_program *program, const corpus_data *data,
                  ften_engine engine, int threads)
{
    void **outputs = corpus_outputs_create(program, data->samples);
    ften_piece piece = data->piece;
    piece.outputs = outputs;
    ften_run_options options = {.device = "cpu", .cpu_engine = engine, .threads = threads};
    ften_report report = {0};
    ften_error error;
    if (ften_program_run(program, &piece, &options, &report, &error) != FTEN_OK) {
        printf("FAIL %s: %s\n", name, error.message);
        failures++;
    } else if (report.engine != engine) {
        printf("%s did not run on the %s engine: %s\n", name, ften_engine_name(engine),
               report.fallback);
        failures += !compiler_is_missing;
    }
    return outputs;
}

static bool same_outputs(const ften_program *program, int64_t samples, void **expected, void **got)
{
    for (int i = 0; i < ften_program_output_count(program); i++) {
        const ften_output *output = ften_program_output(program, i);
        for (int64_t j = 0; j < corpus_output_length(output, samples); j++) {
            double a = corpus_output_value(output, expected[i], j);
            double b = corpus_output_value(output, got[i], j);
            if (isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b))
                continue;
            printf("%s[%d] at sample %lld is %a, not %a\n", output->name,
                   (int)(j % output->components), (long long)(j / output->components), b, a);
            return false;
        }
    }
    return true;
}

static void compare_engines(const corpus_program *entry, const corpus_data *data)
{
    ften_program *program;
    ften_error error;
    if (corpus_compile(entry, data, &program, &error) != FTEN_OK) {
        printf("FAIL %s: %s\n", entry->name, error.message);
        failures++;
        return;
    }
    void **expected = run(entry->name, program, data, FTEN_ENGINE_INTERPRETER, 1);
    for (int way = 1; way < 6; way++) {
        ften_engine engine = way < 3 ? FTEN_ENGINE_INTERPRETER : COMPILED_IF_POSSIBLE;
        void **got = run(entry->name, program, data, engine, way % 3 + 1);
        if (!same_outputs(program, data->samples, expected, got)) {
            printf("FAIL %s: %s, %s, %d threads\n", entry->name, ften_dtype_name(data->real),
                   ften_engine_name(engine), way % 3 + 1);
            failures++;
        }
        corpus_outputs_free(got);
    }
    corpus_outputs_free(expected);
    ften_program_free(program);
}

/* Only a machine without a compiler has an excuse to fall back. */
static bool lacks_compiler(const corpus_data *data)
{
    const corpus_program simplest = {.text = "a + b"};
    ften_program *program;
    if (corpus_compile(&simplest, data, &program, NULL) != FTEN_OK)
        return false;
    ften_piece piece = data->piece;
    void **outputs = corpus_outputs_create(program, data->samples);
    piece.outputs = outputs;
    ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_COMPILED};
    ften_report report = {0};
    (void)ften_program_run(program, &piece, &options, &report, NULL);
    corpus_outputs_free(outputs);
    ften_program_free(program);
    return strstr(report.fallback, "there is no C compiler");
}

int main(void)
{
    for (ften_dtype real = FTEN_FLOAT32; real <= FTEN_FLOAT64; real++) {
        /* Large enough to be shared between threads, with rows that end inside a vector. */
        corpus_data *data = corpus_data_create(real, 61, 29, 23);
        compiler_is_missing = lacks_compiler(data);
        for (int i = 0; i < corpus_program_count; i++)
            compare_engines(&corpus_programs[i], data);
        corpus_data_free(data);
    }
    printf("%d programs in two precisions, %d failures\n", corpus_program_count, failures);
    return failures ? 1 : compiler_is_missing ? SKIPPED : 0;
}
