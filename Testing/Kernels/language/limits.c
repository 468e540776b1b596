/* Programs at and past the limits, on a 512 KiB stack. */
#include "fieldtensor/language.h"
#include "scene.h"
#include "support/text.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The text is head, `count` times opening, middle, and `count` times closing. */
typedef struct repetition {
    const char *head;
    const char *opening;
    const char *middle;
    const char *closing;
    int count;
    const char *expected; /* the answer, or the cause of a refusal */
} repetition;

static const char too_deep[] = "this is nested more than 200 deep; name parts of it with let";
static const char too_deep_inlined[] =
    "with its functions written out, this is nested more than 500 deep; name parts of it with let";
static const char too_many_steps[] =
    "the program is too large: with its functions written out, it takes more than 3000000 steps";

static const repetition allowed[] = {{"", "a+", "a", "", 99999, "500000"},
                                     {"", "(", "a", ")", 199, "5"},
                                     {"", "abs(", "eigenvectors(diag(U))[2]", ")", 190, "1"},
                                     {"", "-", "a", "", 199, "-5"},
                                     {"", "b < 0 ? 0 : ", "a", "", 190, "5"},
                                     {"", "let a = a + 1\n", "a", "", 50000, "50005"},
                                     {"max(", "b, ", "a)", "", 50000, "5"},
                                     {"def f(x) = x\n", "def g(x) = f(x)\ndef f(x) = g(x)\n",
                                      "f(sqrtm(outer(U, U)))[0] > 0", "", 235, "1"},
                                     {"", "let a = {a, a}\n", "a[65535]", "", 16, "5"}};

static const repetition refused[] = {
    {"", " ", "a", "", 1000000, "the program is longer than 1000000 bytes"},
    {"", "a", "", "", 1001, "this name is longer than 1000 bytes"},
    {"", "(", "a", ")", 200, too_deep},
    {"", "{", "a", "", 500000, too_deep},
    {"", "sin(", "a", "", 100000, too_deep},
    {"", "-", "a", "", 500000, too_deep},
    {"", "a^", "a", "", 100000, too_deep},
    {"", "a?a:", "a", "", 100000, too_deep},
    {"", "U[", "0", "", 100000, too_deep},
    {"U", "[:]", "", "", 100000, too_deep},
    {"def f(x) = x\n", "def g(x) = f(x)\ndef f(x) = g(x)\n", "f(a)", "", 300, too_deep_inlined},
    {"def f(x) = x\n", "def g(x) = f(x) + f(x)\ndef f(x) = g(x) + g(x)\n", "f(a)", "", 20,
     too_many_steps},
    {"def f(x) = x + 1\n", "def g(x) = f(f(x))\ndef f(x) = g(g(x))\n", "f(a)", "", 20,
     too_many_steps},
    {"", "let a = {3 * a, a + 1}\n", "a^7 + a^9 + sin(a)^15", "", 16,
     "the program is too large: it has more than 1000000 operations"},
    {"", "let a = {a, a}\n", "a", "", 17, "a value has at most 65536 components, not 131072"},
    {"", "let a = {a, a}\n", "let M = reshape(a, 256, 256); M @ M", "", 16, too_many_steps}};

static char *finished(ften_text *text)
{
    char *string = NULL;
    if (ften_text_finish(text, &string, NULL) != FTEN_OK)
        exit(EXIT_FAILURE);
    return string;
}

static char *spell_out(const repetition *r)
{
    ften_text text = {0};
    ften_text_append(&text, "%s", r->head);
    for (int i = 0; i < r->count; i++)
        ften_text_append(&text, "%s", r->opening);
    ften_text_append(&text, "%s", r->middle);
    for (int i = 0; *r->closing && i < r->count; i++)
        ften_text_append(&text, "%s", r->closing);
    return finished(&text);
}

/* Frees the text. */
static void expect_refusal(char *text, const char *expected)
{
    ften_program *program;
    ften_error error = {0};
    if (scene_compile(text, NULL, &program, &error) == FTEN_OK)
        ften_program_free(program);
    error.message[strcspn(error.message, "\n")] = '\0';
    scene_expect(text, error.line ? strstr(error.message, ": ") + 2 : error.message, expected);
    scene_check(text, error.status == FTEN_TOO_LARGE);
    int64_t halo[3];
    ften_status status = ften_text_halo(text, NULL, halo, NULL);
    scene_check(text, status == FTEN_OK || status == FTEN_TOO_LARGE);
    free(text);
}

static void check_parameters(void)
{
    ften_text text = {0};
    ften_text_append(&text, "def f(x");
    for (int i = 0; i < 100; i++)
        ften_text_append(&text, ", x%d", i);
    ften_text_append(&text, ") = x");
    expect_refusal(finished(&text), "a function has at most 100 parameters");
}

static void check_many_arrays(void)
{
    enum {
        COUNT = 5000
    };
    static char names[COUNT][16];
    static ften_field_type fields[COUNT];
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(names[i], sizeof names[i], "f%d", i);
        fields[i] = (ften_field_type){.name = names[i], .dtype = FTEN_FLOAT32, .components = 500};
    }
    ften_program *program;
    bool compiles = ften_program_compile("f4999 * f17_499 + f0[3]", fields, COUNT, NULL, &program,
                                         NULL) == FTEN_OK;
    scene_check("5000 arrays of 500 components", compiles);
    if (!compiles)
        return;
    for (int i = 0; i < COUNT; i += 17)
        scene_check(names[i], ften_program_reads_field(program, i) == (i <= 17));
    scene_check("500 components out", ften_program_output(program, 0)->components == 500);
    ften_program_free(program);
}

static void *check_all(void *unused)
{
    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        char *text = spell_out(&allowed[i]);
        int64_t halo[3];
        scene_expect(text, scene_answer(text), allowed[i].expected);
        scene_check(text, ften_text_halo(text, NULL, halo, NULL) == FTEN_OK);
        free(text);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_refusal(spell_out(&refused[i]), refused[i].expected);
    check_parameters();
    check_many_arrays();
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 512 << 10) ||
        pthread_create(&thread, &attributes, check_all, NULL) || pthread_join(thread, NULL))
        return EXIT_FAILURE;
    pthread_attr_destroy(&attributes);
    return scene_finish();
}
