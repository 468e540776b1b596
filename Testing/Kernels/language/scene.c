#include "scene.h"

#include "corpus.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ROW = 5,
    SAMPLES = 20,
    ANSWER_SIZE = 2048
};

static const char *const polar[] = {"r", NULL, "X"};
static const char *const upper[] = {"00", "01", "02", "11", "12", "22"};
static const char *const also_upper[] = {"00", "01", "02", "11", "12", "22"};
static const char *const marked[] = {"s(1,1)", "s(2,2)", "s(3,3)", "s(1,2)", "s(1,3)", "s(2,3)"};

/* Each holds the same tuple at every sample. */
static struct {
    ften_field_type type;
    double tuple[9];
} arrays[] = {
    {{.name = "a", .components = 1}, {5}},
    {{.name = "b", .components = 1}, {2}},
    {{.name = "a-b", .components = 1}, {7}},
    {{.name = "grad-ue", .components = 1}, {8}},
    {{.name = "U", .components = 3}, {1, 2, 3}},
    {{.name = "V", .components = 3, .component_names = polar}, {-4, 5, 0.5}},
    {{.name = "W", .components = 2}, {3, 4}},
    {{.name = "S", .components = 6}, {1, 2, 3, 4, 5, 6}},
    {{.name = "G", .components = 9}, {1, 2, 3, 4, 5, 6, 7, 8, 10}},
    {{.name = "T", .components = 5}, {10, 11, 12, 13, 14}},
    {{.name = "my vec", .components = 3}, {7, 8, 9}},
    {{.name = "W_X", .components = 1}, {-1}},
    {{.name = "max", .components = 1}, {11}},
    {{.name = "kHat", .components = 1}, {12}},
    {{.name = "say \"hi\" \\ %s */", .components = 1}, {13}},
    {{.name = "\u03C1", .components = 1}, {14}},
    {{.name = "Temp\u00E9rature", .components = 1}, {15}},
    {{.name = "density", .role = FTEN_FIELD_UNUSABLE, .why_unusable = "is cell data"}, {0}},
    {{.name = "gain", .role = FTEN_FIELD_UNUSABLE, .why_unusable = "is cell data"}, {0}},
    {{.name = "gain", .components = 1, .role = FTEN_FIELD_UNIFORM}, {0.25}},
    {{.name = "wind", .components = 3, .role = FTEN_FIELD_UNIFORM}, {4, 5, 6}},
    {{.name = "a", .components = 1, .role = FTEN_FIELD_UNIFORM}, {99}},
    {{.name = "U_Y", .components = 1, .role = FTEN_FIELD_UNIFORM}, {99}},
    {{.name = "mag(U)", .components = 1}, {16}},
    {{.name = "Upper", .components = 6, .component_names = upper}, {1, 2, 3, 4, 5, 6}},
    {{.name = "Other", .components = 6, .component_names = also_upper}, {1, 1, 1, 1, 1, 1}},
    {{.name = "Marked", .components = 6, .component_names = marked}, {1, 2, 3, 4, 5, 6}},
    {{.name = "Length", .components = 1}, {17}},
    {{.name = "Properties", .components = 1, .role = FTEN_FIELD_UNIFORM, .tuples = 6},
     {9, 8, 7, 6, 5, 4}},
    {{.name = "Pairs", .components = 2, .role = FTEN_FIELD_UNIFORM, .tuples = 3},
     {1, 2, 3, 4, 5, 6}},
    {{.name = "hollow"}, {0}},
    {{.name = "wave", .components = 1, .dtype = FTEN_COMPLEX64}, {0}}};

static int checks;
static int failures;

ften_status scene_compile(const char *text, const ften_border borders[3], ften_program **program,
                          ften_error *error)
{
    ften_field_type types[COUNT_OF(arrays)];
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        types[i] = arrays[i].type;
        types[i].dtype = types[i].dtype ? types[i].dtype : FTEN_FLOAT64;
    }
    ften_compile_options options = {.precision = FTEN_FLOAT64};
    if (borders)
        memcpy(options.borders, borders, sizeof options.borders);
    return ften_program_compile(text, types, COUNT_OF(types), &options, program, error);
}

static ften_status run(const ften_program *program, void **outputs, ften_error *error)
{
    static ften_view views[COUNT_OF(arrays)][9];
    ften_field fields[COUNT_OF(arrays)] = {0};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        int64_t tuples = arrays[i].type.tuples;
        int64_t samples = arrays[i].type.role != FTEN_FIELD_UNIFORM ? SAMPLES : tuples ? tuples : 1;
        int64_t stride = tuples ? arrays[i].type.components : 0;
        for (int c = 0; c < arrays[i].type.components; c++)
            views[i][c] = (ften_view){.data = &arrays[i].tuple[c],
                                      .dtype = FTEN_FLOAT64,
                                      .shape = {1, {samples}, {stride}}};
        fields[i].components = views[i];
    }
    const ften_grid grid = {.whole = {{0, ROW - 1, 0, 1, 0, 1}}, .spacing = {1, 1, 1}};
    const ften_piece piece = {
        .grid = &grid, .extent = grid.whole, .fields = fields, .time = 2.5, .outputs = outputs};
    const ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER};
    return ften_program_run(program, &piece, &options, NULL, error);
}

static void append(char *answer, const char *text)
{
    size_t used = strlen(answer);
    size_t length = strnlen(text, ANSWER_SIZE - used - 1);
    memcpy(answer + used, text, length);
    answer[used + length] = '\0';
}

static void write_tuple(char *text, const double *tuple, int components)
{
    *text = '\0';
    for (int c = 0; c < components; c++) {
        char number[32];
        (void)snprintf(number, sizeof number, "%.8g", tuple[c] + 0.0);
        append(text, c ? " " : "");
        append(text, isnan(tuple[c]) ? "nan" : number);
    }
}

static void append_output(char *answer, const ften_output *output, const double *values)
{
    static char tuples[ROW][ANSWER_SIZE];
    bool alike = true;
    for (int i = 0; i < (output->is_uniform ? 1 : ROW); i++) {
        write_tuple(tuples[i], values + (ptrdiff_t)i * output->components, output->components);
        alike &= !strcmp(tuples[i], tuples[0]);
    }
    if (strcmp(output->name, "Result") != 0) {
        append(answer, output->name);
        append(answer, " = ");
    }
    append(answer, output->is_uniform ? "field " : "");
    for (int i = 0; i < (alike ? 1 : ROW); i++) {
        append(answer, i ? " | " : "");
        append(answer, tuples[i]);
    }
}

const char *scene_answer(const char *text)
{
    static char answer[ANSWER_SIZE];
    *answer = '\0';
    ften_program *program = NULL;
    ften_error error;
    ften_status status = scene_compile(text, NULL, &program, &error);
    if (status == FTEN_OK) {
        void **outputs = corpus_outputs_create(program, SAMPLES);
        status = run(program, outputs, &error);
        for (int i = 0; status == FTEN_OK && outputs[i]; i++) {
            append(answer, i ? "; " : "");
            append_output(answer, ften_program_output(program, i), outputs[i]);
        }
        corpus_outputs_free(outputs);
        ften_program_free(program);
    }
    if (status != FTEN_OK)
        (void)snprintf(answer, sizeof answer, "%.*s", (int)strcspn(error.message, "\n"),
                       error.message);
    return answer;
}

void scene_expect(const char *what, const char *got, const char *expected)
{
    checks++;
    if (strcmp(got, expected) != 0) {
        printf("FAIL %.200s\n  expected: %s\n       got: %s\n", what, expected, got);
        failures++;
    }
}

void scene_check(const char *what, bool holds)
{
    scene_expect(what, holds ? "true" : "false", "true");
}

void scene_expect_answers(const scene_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        scene_expect(cases[i].text, scene_answer(cases[i].text), cases[i].expected);
}

void scene_expect_warnings(const scene_case *cases, size_t count)
{
    for (const scene_case *c = cases; c < cases + count; c++) {
        char got[FTEN_MESSAGE_SIZE] = "does not compile";
        ften_program *program;
        if (scene_compile(c->text, NULL, &program, NULL) == FTEN_OK) {
            const char *text =
                ften_program_warning_count(program) ? ften_program_warning(program, 0) : "";
            (void)snprintf(got, sizeof got, "%.*s", (int)strcspn(text, "\n"), text);
            ften_program_free(program);
        }
        scene_expect(c->text, got, c->expected);
    }
}

int scene_finish(void)
{
    printf("%d checks, %d failures\n", checks, failures);
    return failures != 0;
}
