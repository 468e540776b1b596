/* What can be asked of a text without compiling it: spans, spellings, the catalogue, the halo. */
#include "corpus.h"
#include "fieldtensor/language.h"
#include "scene.h"

#include <stdio.h>
#include <string.h>

/* Each span is written as the initial of its kind, and its text in brackets. */
static const scene_case spans[] = {
    {"let Q = f (U)^2 # c", "k[let]v[Q]o[=]f[f]o[(]v[U]o[)]o[^]n[2]c[# c]"},
    {"a<=1e-3 and \"x \\\" y\"", "v[a]o[<=]n[1e-3]k[and]q[\"x \\\" y\"]"},
    {"\"half\nf\n(", "q[\"half]v[f]o[(]"},
    {"1e+ /* open\n", "n[1]v[e]o[+]c[/* open\n]"},
    {"\uFEFF\u03C1\u00A0\u2212$\xE9\xF0\x9F", "v[\u03C1]o[\u2212]i[$]i[\xE9]i[\xF0]i[\x9F]"},
    {"f(a,by:U[0],over:x", "f[f]o[(]v[a]o[,]k[by]o[:]v[U]o[[]n[0]o[]]o[,]k[over]o[:]v[x]"},
    {"G[0,b:f(a)]", "v[G]o[[]n[0]o[,]v[b]o[:]f[f]o[(]v[a]o[)]o[]]"},
    {"f(a?b:a)", "f[f]o[(]v[a]o[?]v[b]o[:]v[a]o[)]"},
    {" \r\n", ""}};

static void expect_spans(const char *text, const char *expected)
{
    char got[200] = "";
    for (ften_span span = {0}; ften_text_next_span(text, &span);)
        (void)snprintf(got + strlen(got), sizeof got - strlen(got), "%c[%.*s]",
                       "cnkfvqoi"[span.kind], (int)span.length, text + span.start);
    scene_expect(text, got, expected);
}

static const scene_case spellings[] = {
    {"U_X", "U_X"},   {"\u03C1", "\u03C1"}, {"max", "max"},     {"a-b", "\"a-b\""},
    {" a", "\" a\""}, {"3D", "\"3D\""},     {"let", "\"let\""}, {"a\"\\", "\"a\\\"\\\\\""}};

static void expect_spelling(const char *name, const char *expected)
{
    char spelling[40];
    scene_check(name, ften_quote_name(name, spelling, sizeof spelling) == strlen(expected));
    scene_expect(name, spelling, expected);
    char program[60];
    char answer[60];
    (void)snprintf(program, sizeof program, "%s = 1", spelling);
    (void)snprintf(answer, sizeof answer, "%s = 1", name);
    scene_expect(program, scene_answer(program), answer);
}

static const scene_case signatures[] = {{"solve", "solve(A, b)"},
                                        {"at", "at(x, di[, dj[, dk]])"},
                                        {"cofactor", "cofactor(A[, i, j])"},
                                        {"identity", "identity([n])"},
                                        {"max", "max(a, ...)"},
                                        {"pi", "pi"}};

static void check_catalogue(void)
{
    const ften_word *words = NULL;
    int count = 0;
    scene_check("the catalogue loads", ften_language_words(&words, &count, NULL) == FTEN_OK);
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        scene_check(words[i].name, words[i].name[0] != '_' && *words[i].group && *words[i].summary);
        for (size_t j = 0; j < COUNT_OF(signatures); j++)
            if (!strcmp(words[i].name, signatures[j].text)) {
                scene_expect(words[i].name, words[i].signature, signatures[j].expected);
                found++;
            }
    }
    scene_check("each word is listed once", found == COUNT_OF(signatures));
}

/* The halo from the text, which is also the compiled program's unless that follows in brackets. */
static const scene_case halos[] = {
    {"mag(U) + coordsX + indexY", "0 0 0"},
    {"lambda2(U)", "1 1 1"},
    {"hessian(a)[0] + helicity(U)", "1 1 1"},
    {"div(grad(a))", "2 2 2"},
    {"at(at(a, -2), 1, 0, 3)", "3 0 3"},
    {"let n = 2^2 - 1; def f(x, k) = at(x, 0, -k); f(f(a, n), floor(n / 2))", "0 4 0"},
    {"at(a, 7 % 4, 6 / 2 * 1 + 1)", "3 4 0"},
    {"let g = grad(a); ddx(g_X)", "2 2 2"},
    {"def f(v) = at(v_Y, 1); f(at(U, 1))", "2 0 0"},
    {"a = ddx(a); a = ddx(a)", "2 2 2"},
    {"let unused = ddx(a); b", "0 0 0"},
    {"def grad(x) = x; grad(a)", "0 0 0"},
    {"def f(x) = grad(x); def grad(x) = x; f(a)", "1 1 1"},
    {"read(at(a, 0, 2), b)", "-1 2 0"},
    {"read(a, 1, ddx(b))", "-1 -1 1"},
    {"ddx(a * field_mean(at(a, 3)))", "3 1 1"},
    {"erode(box_median(a, {1, 0, 2}), 3)", "4 3 5"},
    {"gaussian(a, 3 * spacing / 2)", "6 6 6"},
    {"gaussian(a, {0, 1, 0})", "0 -1 0"},
    {"let w = {1, -2}; def f(y) = convolve(y, {w, 0, w} / 4, over: y); f(a)", "0 2 0"},
    {"convolve(a, identity()[0, :], over: z)", "0 0 -1 (0 0 1)"},
    {"{a, ddx(a)}[0]", "1 1 1 (0 0 0)"},
    {"at(a, max(1, 2))", "-1 0 0 (2 0 0)"}};

static void expect_halo(const char *text, const ften_border borders[3], const char *expected)
{
    int64_t bound[3] = {-9, -9, -9};
    int64_t exact[3] = {-9, -9, -9};
    ften_program *program;
    if (ften_text_halo(text, borders, bound, NULL) == FTEN_OK &&
        scene_compile(text, borders, &program, NULL) == FTEN_OK) {
        ften_program_halo(program, exact);
        ften_program_free(program);
    }
    char got[160];
    int length = snprintf(got, sizeof got, "%d %d %d", (int)bound[0], (int)bound[1], (int)bound[2]);
    if (memcmp(bound, exact, sizeof bound) != 0)
        (void)snprintf(got + length, sizeof got - (size_t)length, " (%d %d %d)", (int)exact[0],
                       (int)exact[1], (int)exact[2]);
    scene_expect(text, got, expected);
}

static const scene_case needs_of_texts[] = {{" # time\n;", "empty"},
                                            {"a + time", "time"},
                                            {"\"time\"", "time"},
                                            {"def f() = time; field_max(f())", "time"},
                                            {"let time = 2 * time; time", "time"},
                                            {"let time = 1; time", ""},
                                            {"time = 1", ""},
                                            {"def f(time) = time; f(a)", ""},
                                            {"let unused = time; a", ""},
                                            {"a +", "refused"}};

static const char *need_of(const char *text)
{
    ften_text_needs needs;
    if (ften_text_inspect(text, NULL, &needs, NULL) != FTEN_OK)
        return "refused";
    return needs.is_empty ? "empty" : needs.may_read_time ? "time" : "";
}

int main(void)
{
    for (const scene_case *c = needs_of_texts; c < needs_of_texts + COUNT_OF(needs_of_texts); c++)
        scene_expect(c->text, need_of(c->text), c->expected);
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        expect_spans(spans[i].text, spans[i].expected);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect_spelling(spellings[i].text, spellings[i].expected);
    char cut[3];
    scene_check("a short buffer", ften_quote_name("a-b", cut, sizeof cut) == 5 &&
                                      !strcmp(cut, "\"a") && ften_quote_name("a", NULL, 0) == 1);
    check_catalogue();

    for (size_t i = 0; i < COUNT_OF(halos); i++)
        expect_halo(halos[i].text, NULL, halos[i].expected);
    const ften_border periodic[] = {FTEN_BORDER_PERIODIC, FTEN_BORDER_PERIODIC, FTEN_BORDER_MIRROR};
    expect_halo("at(a, 1, 0, 2)", periodic, "-1 0 2");
    ften_text_needs needs;
    scene_check("sigma in world units",
                ften_text_inspect_image("ddx(gaussian(a, 1))", NULL, (double[]){0.5, -2, 9}, &needs,
                                        NULL) == FTEN_OK &&
                    needs.halo[0] == 9 && needs.halo[1] == 3 && needs.halo[2] == 1);
    int64_t halo[3];
    scene_check("a halo needs no arrays", ften_text_halo("f(q) + r", NULL, halo, NULL) == FTEN_OK);
    scene_check("a halo needs a text", ften_text_halo(NULL, NULL, halo, NULL) == FTEN_BAD_ARGUMENT);
    scene_check("a halo needs syntax", ften_text_halo("a +", NULL, halo, NULL) == FTEN_BAD_PROGRAM);
    return scene_finish();
}
