/* Valid programs that are seldom meant, and hints for unknown names. scene.c lists the arrays. */
#include "scene.h"

#include <stdio.h>
#include <string.h>

typedef struct pitfall {
    const char *text;
    const char *offer; /* part of the warning */
    const char *mended;
    const char *answer; /* of the mended program, which has no warning */
} pitfall;

#define UPPER "symmetric({S[0], S[3], S[5], S[1], S[4], S[2]})"

static const pitfall pitfalls[] = {
    {"U & V", "dot(u, v)", "dot(U, V)", "7.5"},
    {"U && V", "the word and", "U and V", "1 1 1"},
    {"G & S", "@", "(G @ S)[0]", "27"},
    {"G && G", "ddot(A, B)", "ddot(G, G)", "304"},
    {"U ^ V", "cross(u, v)", "cross(U, V)", "-14 -12.5 13"},
    {"U ^ U", "**", "U ** U", "1 4 27"},
    {"2 * mag(U)", "\"mag(U)\", with the quotes", "2 * \"mag(U)\"", "32"},
    {"a-b", "\"a-b\", with the quotes", "\"a-b\"", "7"},
    {"field_mean(a, 2)", "x > 0", "field_mean(indexX, indexX > 0)", "field 2.5"},
    {"field_max(a, 0)", "a constant keeps all samples or none", "field_max(a)", "field 5"},
    {"integrate(a, -1)", "a constant keeps all samples or none", "integrate(a)", "field 20"},
    {"trace(Upper)", UPPER, "let S = Upper; trace(" UPPER ")", "11"},
    {"Upper_XY", UPPER, "Upper_01", "2"},
    {"Upper - a * identity()", UPPER, "(from_upper(Upper) - a * identity())[0:3]", "-4 -1 1"},
    {"trace(Upper - Other)", UPPER, "trace(from_upper(Upper - Other))", "8"},
    {"Marked[0, 2]", "S[3], S[5], S[4]})", "Marked[4]", "5"}};

static const char *const quiet[] = {
    "(U > 0) & (V > 0)",
    "isnan(U) & V",
    "a & b",
    "U & a",
    "U^2",
    "T^T",
    "\"mag(U)\" - mag(U)",
    "mag(U_X) + mag(V)",
    "a - b",
    "field_mean(a, a > 0)",
    "field_mean(a, gain)",
    "def f(x, keep) = field_mean(x, keep); f(a, 1)",
    "2 * Upper - Other",
    "det(grad(W)[0:2, 0:2])",
    "det(identity() + grad(W))",
    "det(grad(U))",
    "det(grad({W, 0}))",
    "invariants(grad(W))[1] + q_criterion(W) + lambda2(W) + swirl(W)"};

static const char *const padded[] = {"det(grad(W))", "inverse(2 * grad(W))",
                                     "eigenvalues(strain_rate(W))", "solve(-grad(W) / a, W)",
                                     "let F = grad(W); eigenvalues(transpose(F) @ F)"};

/* What follows the cause of the error. */
static const scene_case hints[] = {{"lambda_ci(U)", "; write swirl(U)"},
                                   {"lambda3(U)", ""},
                                   {"field_mad(a)", ""},
                                   {"field_rsm2(a)", ""},
                                   {"acot(a)", ""},
                                   {"sinm(S)", ""},
                                   {"log3(a)", ""},
                                   {"entropy(a)", ""},
                                   {"ddr(a)", ""},
                                   {"sech(a)", "; write 1 / cosh(x)"},
                                   {"field_maen(a)", "; did you mean field_mean?"},
                                   {"VonMises(S)", "; did you mean von_mises?"},
                                   {"eigenvalue(S)", "; did you mean eigenvalues?"},
                                   {"laplacain(a)", "; did you mean laplacian?"},
                                   {"hesian(a)", "; did you mean hessian?"},
                                   {"coordX", "; did you mean coordsX?"},
                                   {"length", "; did you mean Length?"},
                                   {"G & U", "; write @ for the matrix product"}};

static const char *warning_of(const char *text)
{
    static char warning[FTEN_MESSAGE_SIZE];
    ften_program *program;
    if (scene_compile(text, NULL, &program, NULL) != FTEN_OK)
        return "does not compile";
    const char *first = ften_program_warning(program, 0);
    (void)snprintf(warning, sizeof warning, "%.*s", first ? (int)strcspn(first, "\n") : 0,
                   first ? first : "");
    ften_program_free(program);
    return warning;
}

static void expect_offer(const char *text, const char *offer)
{
    const char *warning = warning_of(text);
    scene_expect(text, strstr(warning, offer) ? offer : warning, offer);
}

int main(void)
{
    for (const pitfall *p = pitfalls; p < pitfalls + COUNT_OF(pitfalls); p++) {
        expect_offer(p->text, p->offer);
        scene_expect(p->mended, scene_answer(p->mended), p->answer);
        scene_expect(p->mended, warning_of(p->mended), "");
    }
    for (size_t i = 0; i < COUNT_OF(quiet); i++)
        scene_expect(quiet[i], warning_of(quiet[i]), "");
    for (size_t i = 0; i < COUNT_OF(padded); i++)
        expect_offer(padded[i], "[0:2, 0:2]");
    for (const scene_case *c = hints; c < hints + COUNT_OF(hints); c++) {
        const char *answer = scene_answer(c->text);
        scene_check(c->text, !strncmp(answer, "line 1", strlen("line 1")));
        scene_expect(c->text, strchr(answer, ';') ? strchr(answer, ';') : "", c->expected);
    }
    return scene_finish();
}
