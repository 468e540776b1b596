/* Any text is tokenised, surveyed for its halo, compiled and run. The first byte picks the borders
 * and the precision. */
#include "fieldtensor/language.h"
#include "../Kernels/language/corpus.h"
#include "language/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "not true: %s\n", what);
        abort();
    }
}

static void tokenise(const char *text)
{
    size_t end = 0;
    size_t length = strlen(text);
    for (ften_span span = {0}; ften_text_next_span(text, &span); end = span.start + span.length)
        require(span.start >= end && span.length > 0 && span.start + span.length <= length,
                "spans advance within the text");
}

static void check_halo(const corpus_program *entry, const ften_program *program)
{
    int64_t bound[3];
    int64_t exact[3];
    require(ften_text_halo(entry->text, entry->borders, bound, NULL) == FTEN_OK,
            "a program that compiles has a halo");
    ften_program_halo(program, exact);
    for (int axis = 0; axis < 3; axis++)
        require(bound[axis] == FTEN_HALO_UNBOUNDED ||
                    (exact[axis] != FTEN_HALO_UNBOUNDED && exact[axis] <= bound[axis]),
                "the text's halo bounds the program's");
}

static void run(const ften_program *program, const corpus_data *data)
{
    void **outputs = corpus_outputs_create(program, data->samples);
    ften_piece piece = data->piece;
    piece.outputs = outputs;
    const ften_run_options options = {
        .device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER, .threads = 1};
    ften_error error = {0};
    ften_status status = ften_program_run(program, &piece, &options, NULL, &error);
    require(status == FTEN_OK || status == FTEN_BAD_PROGRAM || status == FTEN_TOO_LARGE,
            error.message);
    corpus_outputs_free(outputs);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static corpus_data *datasets[2];
    if (!datasets[0]) {
        datasets[0] = corpus_data_create(FTEN_FLOAT32, 3, 2, 1);
        datasets[1] = corpus_data_create(FTEN_FLOAT64, 4, 1, 3);
    }
    char *text = size ? strndup((const char *)bytes + 1, size - 1) : NULL;
    if (!text)
        return 0;
    corpus_program entry = {.text = text};
    for (int axis = 0; axis < 3; axis++)
        entry.borders[axis] = (ften_border)(bytes[0] >> 2 * axis & 3);
    const corpus_data *data = datasets[bytes[0] >> 6 & 1];

    tokenise(text);
    ften_program *program;
    ften_error error;
    if (corpus_compile(&entry, data, &program, &error) == FTEN_OK) {
        check_halo(&entry, program);
        run(program, data);
        ften_program_free(program);
    } else {
        int64_t halo[3];
        (void)ften_text_halo(text, entry.borders, halo, NULL);
        require(ften_is_utf8(error.message), "a message is UTF-8");
        require(error.line > 0 || error.status == FTEN_TOO_LARGE, "a fault has a place");
    }
    free(text);
    return 0;
}
