/* Every message, with its status and place. scene.c lists the arrays. */
#include "scene.h"

#include <stdio.h>
#include <string.h>

typedef struct fault {
    const char *text;
    int line;
    int column;
    const char *cause;
} fault;

static const fault syntax[] = {
    {"", 1, 1, "the program is empty; write a formula such as mag(U)"},
    {"# nothing", 1, 1, "the program is empty; write a formula such as mag(U)"},
    {"let x = 1", 1, 5, "the program has no output; add a line name = value, without let or def"},
    {"a + b\nx = 1", 1, 1,
     "only the last statement may be a bare expression; write name = before this one"},
    {"a +", 1, 3, "a value is missing after \"+\""},
    {"x =\ny = 2", 1, 3, "a value is missing after \"=\""},
    {"x = 1\r\ny = (a + b", 2, 5, "this bracket is never closed"},
    {"a + b)", 1, 6, "expected an operator or the end of the statement, not \")\""},
    {"min(a, b]", 1, 9, "expected \",\" or \")\", not \"]\""},
    {"{}", 1, 2, "expected a value, not \"}\""},
    {"a * * b", 1, 5, "expected a value, not \"*\""},
    {"a ? 1", 1, 5, "the \":\" of c ? a : b is missing after \"1\""},
    {"2a", 1, 2,
     "an operator is missing between \"2\" and \"a\"; write * to multiply, or put double quotes "
     "around what is one name"},
    {"my vec", 1, 4,
     "an operator is missing between \"my\" and \"vec\"; write * to multiply, or put double quotes "
     "around what is one name"},
    {"2(a)", 1, 2, "an operator is missing between \"2\" and \"(\"; write * to multiply"},
    {"2 \"a-b\"", 1, 3, "an operator is missing between \"2\" and \"a-b\"; write * to multiply"},
    {"\300\201", 1, 1, "byte 0xC0 is not UTF-8; save the program as UTF-8"},
    {"not a", 1, 1, "\"not\" is a function; write not(x) or !x"},
    {"var x := 1", 1, 1, "write let name = value instead of var"},
    {"a xor b", 1, 3, "there is no operator \"xor\"; write !a != !b"},
    {"a * 1,5", 1, 6,
     "expected an operator or the end of the statement, not \",\"; write decimals with a point, "
     "and a vector as {a, b, c}"},
    {"(a, b)", 1, 3, "expected \")\", not \",\"; write a vector as {a, b, c}"},
    {"[a + b] * 2", 1, 1,
     "expected a value, not \"[\"; write ( ) to group, and {a, b, c} for a vector"},
    {"U[]", 1, 3,
     "expected a value, not \"]\"; write an index, or the number of components itself"},
    {"a // b", 1, 4,
     "expected a value, not \"/\"; write # for a comment, or floor(a / b) to divide and round "
     "down"},
    {"x := 1", 1, 3,
     "expected an operator or the end of the statement, not \":\"; write name = value to assign"},
    {"a += 1", 1, 4,
     "expected a value, not \"=\"; write a = a + b to update a value, and <=, >= or == to compare"},
    {"2 * def", 1, 5,
     "expected a value, not \"def\"; write this keyword in double quotes if it names an array"},
    {"let 3 = 1", 1, 5, "expected a name, not \"3\""},
    {"let x", 1, 5, "\"=\" is missing after \"x\""},
    {"def f = 1", 1, 7, "expected \"(\", as in def f(x) = 2 * x, not \"=\""},
    {"def f(x, x) = 1", 1, 10, "there are two parameters called \"x\""},
    {"def f(x: scalar) = x", 1, 8, "expected \",\" or \")\", not \":\""},
    {"\"\" = 1", 1, 1, "a name cannot be empty"},
    {"\"my vec\n", 1, 1, "this name has no closing quote"},
    {"a /* b", 1, 3, "this comment is never closed with */"},
    {"1e999", 1, 1, "this number is too large; write inf for infinity"},
    {"missing + (", 1, 11, "a value is missing after \"(\""},
    {"U.V", 1, 2,
     "the character \".\" (U+002E) has no meaning here; write dot(a, b) for a dot product, U_X for "
     "a component, or double quotes around a name with a dot"},
    {"'a'", 1, 1, "the character \"'\" (U+0027) has no meaning here; names go in double quotes"},
    {"\u03C1 \u00D7 b", 1, 3,
     "the character \"\u00D7\" (U+00D7) has no meaning here; write *, dot(a, b) or cross(a, b)"},
    {"\uFEFFa \u2013 b", 1, 3,
     "the character \"\u2013\" (U+2013) has no meaning here; write - to subtract"},
    {"a\u00B2", 1, 2, "the character \"\u00B2\" (U+00B2) has no meaning here; write ^ for a power"},
    {"a \u00F7 b", 1, 3, "the character \"\u00F7\" (U+00F7) has no meaning here; write /"},
    {"a \u2264 b", 1, 3,
     "the character \"\u2264\" (U+2264) has no meaning here; write !=, <= or >="},
    {"~a", 1, 1, "the character \"~\" (U+007E) has no meaning here; write ! for not"},
    {"a + \\\nb", 1, 5,
     "the character \"\\\" (U+005C) has no meaning here; a statement goes on by itself after an "
     "operator or inside brackets"},
    {"a\033", 1, 2,
     "the character \"?\" (U+001B) has no meaning here; if it is part of a name, put the name in "
     "double quotes"},
    {"Temp\351rature", 1, 5, "byte 0xE9 is not UTF-8; save the program as UTF-8"},
    {"\"\351\" = 1", 1, 1, "this name is not UTF-8; save the program as UTF-8"}};

static const fault meaning[] = {
    {"U + W", 1, 3,
     "\"+\" cannot take a vector of 3 and a vector of 2: the shapes must match, or one must be a "
     "scalar; write {v, 0} for (x, y, 0)"},
    {"S <= flatten(S)", 1, 3,
     "\"<=\" cannot take a symmetric 3x3 matrix and a vector of 6: the shapes must match, or one "
     "must be a scalar"},
    {"W > U", 1, 3,
     "\">\" cannot take a vector of 2 and a vector of 3: the shapes must match, or one must be a "
     "scalar; write {v, 0} for (x, y, 0)"},
    {"G * U", 1, 3,
     "\"*\" cannot take a 3x3 matrix and a vector of 3: it works component by component; write @ "
     "for the matrix product"},
    {"G @ a", 1, 3, "\"@\" cannot take a 3x3 matrix and a scalar: write * to multiply by a scalar"},
    {"G @ T", 1, 3,
     "\"@\" cannot take a 3x3 matrix and a vector of 5: the first needs as many columns as the "
     "second has rows"},
    {"G^2", 1, 2,
     "\"^\" cannot take a 3x3 matrix and a scalar: write A @ A, inverse(A) or sqrtm(A) for a power "
     "of the matrix, or flatten(A)^n for that of each component"},
    {"U ? 1 : 2", 1, 3,
     "\"?\" cannot take a vector of 3: the condition must be a scalar; write where(c, a, b) to "
     "choose component by component"},
    {"a[0]", 1, 2, "a scalar has no components; write * to multiply, or at(x, di) for a neighbour"},
    {"U[3]", 1, 3, "the index must be from 0 to 2 for a vector of 3"},
    {"U[-1]", 1, 3, "the index must be from 0 to 2 for a vector of 3"},
    {"S[0, nan]", 1, 6, "the index must be from 0 to 2 for a symmetric 3x3 matrix"},
    {"U[W]", 1, 3, "an index must be a scalar, not a vector of 2"},
    {"U[0, 0]", 1, 2, "a vector of 3 takes one index, not 2"},
    {"G[0, 0, 0]", 1, 2, "a 3x3 matrix takes one or two indices, not 3"},
    {"T[2:2]", 1, 5, "this end of the slice must be a constant whole number from 3 to 5"},
    {"T[a:]", 1, 3, "this end of the slice must be a constant whole number from 0 to 4"},
    {"sqrt(S)", 1, 1,
     "sqrt cannot take a symmetric 3x3 matrix: write sqrtm(A) for the root of the matrix, or "
     "sqrt(flatten(A)) for that of each component"},
    {"max(a)", 1, 1,
     "max cannot take a scalar: write field_max(x) for the greatest over the dataset"},
    {"mag(G)", 1, 1,
     "mag cannot take a 3x3 matrix: write frobenius(A) for the norm of the matrix, or "
     "mag(flatten(A)) for the length of the stored components"},
    {"1 + eigenvalues(G)", 1, 5,
     "eigenvalues cannot take a 3x3 matrix: it needs a symmetric 2x2 matrix, or a symmetric 3x3 "
     "matrix; write sym(A) for the symmetric part"},
    {"tresca({U, U})", 1, 1,
     "tresca cannot take a vector of 6: it needs a symmetric 3x3 matrix; write symmetric(x) to "
     "read six components as one"},
    {"det({G})", 1, 1,
     "det cannot take a vector of 9: it needs a 2x2 matrix, or a 3x3 matrix; write reshape(x, "
     "rows, columns) to read a vector as a matrix"},
    {"q_criterion(a)", 1, 1,
     "q_criterion cannot take a scalar: it needs a 3x3 matrix, or a vector of 2, or a vector of 3"},
    {"safe_div(U, W)", 1, 1,
     "safe_div cannot take a vector of 3 and a vector of 2: the shapes must match, or one must be "
     "a scalar; write {v, 0} for (x, y, 0)"},
    {"dot(U, T)", 1, 1, "dot cannot take a vector of 3 and a vector of 5: their lengths differ"},
    {"rows(U, W)", 1, 1,
     "rows cannot take a vector of 3 and a vector of 2: the rows must be equally long"},
    {"cofactor(G, 0, 3)", 1, 1, "in cofactor, the index must be from 0 to 2 for a 3x3 matrix"},
    {"reshape(T, 2, 2)", 1, 1, "in reshape, a vector of 5 does not fill 2x2"},
    {"sin(a, b)", 1, 1, "sin cannot take 2 arguments; write sin(x)"},
    {"min()", 1, 1, "min cannot take 0 arguments; write min(a, ...)"},
    {"at(a)", 1, 1, "at cannot take 1 argument; write at(x, di[, dj[, dk]])"},
    {"read(a, 1, 2, 3, 4)", 1, 1, "read cannot take 5 arguments; write read(x, i[, j[, k]])"},
    {"read(a, U)", 1, 1,
     "read cannot take a scalar and a vector of 3: it needs any value and a scalar"},
    {"at(a, b)", 1, 1,
     "in at, an offset must be a constant; write read(x, indexX + di) for a computed one"},
    {"at(a, 0.5)", 1, 1,
     "in at, an offset must be a constant whole number from -1000000 to 1000000"},
    {"at(U, 1)[3]", 1, 10, "the index must be from 0 to 2 for a vector of 3"},
    {"field_mean(a, U)", 1, 1,
     "field_mean cannot take a scalar and a vector of 3: it needs any value and a scalar"},
    {"def f(x) = f(x); f(1)", 1, 12, "a function cannot call itself"},
    {"def f(x) = g(x); def g(x) = f(x); g(1)", 1, 12,
     "there is no function \"g\"; it is defined further down, so move that statement up"},
    {"def f(x) = x; f(1, 2)", 1, 15, "\"f\" takes 1 argument, not 2"},
    {"def f(x) = x + W\nf(U)", 1, 14,
     "\"+\" cannot take a vector of 3 and a vector of 2: the shapes must match, or one must be a "
     "scalar; write {v, 0} for (x, y, 0)"},
    {"Sqrt(a)", 1, 1, "there is no function \"Sqrt\"; did you mean sqrt?"},
    {"mean(a)", 1, 1,
     "there is no function \"mean\"; write field_mean(x) over the dataset, or avg(a, b) at each "
     "sample"},
    {"a(b + 1)", 1, 1,
     "there is no function \"a\"; write * to multiply by the value of that name, or [ ] for a "
     "component"},
    {"_scale_of(U)", 1, 1, "there is no function \"_scale_of\""},
    {"hollow", 1, 1, "\"hollow\" holds no numbers"},
    {"wave", 1, 1,
     "\"wave\" holds complex numbers; give its real and imaginary parts as real arrays"}};

static const fault unknown_names[] = {
    {"density", 1, 1, "\"density\" is cell data"},
    {"2 * density_X", 1, 5, "\"density\" is cell data"},
    {"Temperatur = Temperature", 1, 14,
     "there is no array \"Temperature\"; did you mean Temp\u00E9rature?"},
    {"Speed = speed", 1, 9,
     "there is no array \"speed\"; the arrays are a, b, \"a-b\", \"grad-ue\", U, V, W, S, ..."},
    {"u", 1, 1, "there is no array \"u\"; did you mean U?"},
    {"Temperature", 1, 1, "there is no array \"Temperature\"; did you mean Temp\u00E9rature?"},
    {"my_vec", 1, 1, "there is no array \"my_vec\"; did you mean \"my vec\"?"},
    {"1 + grad-ue", 1, 5,
     "there is no array \"grad\"; write \"grad-ue\", with the quotes, for that array"},
    {"sin", 1, 1, "there is no array \"sin\"; write sin(x) for the function"},
    {"U_W", 1, 1, "there is no array \"U_W\"; U is a vector of 3, with components U[0] to U[2]"},
    {"T_5", 1, 1, "there is no array \"T_5\"; T is a vector of 5, with components T[0] to T[4]"},
    {"U_01", 1, 1, "there is no array \"U_01\"; U is a vector of 3, with components U[0] to U[2]"},
    {"gain_0", 1, 1, "there is no array \"gain_0\"; did you mean gain?"},
    {"let speed = 1; sped", 1, 16, "there is no array \"sped\"; did you mean speed?"},
    {"U_Magnitude", 1, 1, "there is no array \"U_Magnitude\"; write mag(U)"},
    {"x = y\ny = 1", 1, 5,
     "there is no array \"y\"; it is defined further down, so move that statement up"},
    {"e", 1, 1, "there is no array \"e\"; write exp(1)"},
    {"\"%s%n\"", 1, 1,
     "there is no array \"%s%n\"; the arrays are a, b, \"a-b\", \"grad-ue\", U, V, W, S, ..."}};

static ften_error error_of(const char *text)
{
    ften_error error = {0};
    ften_program *program;
    if (scene_compile(text, NULL, &program, &error) == FTEN_OK)
        ften_program_free(program);
    return error;
}

static void expect_faults(const fault *faults, size_t count, ften_status status)
{
    for (const fault *f = faults; f < faults + count; f++) {
        char expected[FTEN_MESSAGE_SIZE];
        (void)snprintf(expected, sizeof expected, "line %d, column %d: %s", f->line, f->column,
                       f->cause);
        scene_expect(f->text, scene_answer(f->text), expected);
        ften_error error = error_of(f->text);
        scene_check(f->text,
                    error.status == status && error.line == f->line && error.column == f->column);
    }
}

static void check_carets(void)
{
    ften_error error = error_of("x = 1\n\ty = \u03C1 + density # note\nz = 2");
    scene_expect("a caret under the fault", error.message,
                 "line 2, column 10: \"density\" is cell data\n"
                 "     y = \u03C1 + density # note\n"
                 "             ^^^^^^^");
    scene_check("the length of the fault", error.length == 7);

    char line[601] = "";
    for (size_t i = 0; i < 600; i++)
        line[i] = i == 300 ? '$' : i % 2 ? '+' : 'a';
    error = error_of(line);
    const char *shown = strchr(error.message, '\n');
    const char *carets = strrchr(error.message, '\n');
    scene_check("a long line is cut around the fault",
                shown && carets - shown < 120 && shown[strlen(carets) - 1] == '$');
}

static void expect_on_grid(const char *text, const ften_grid *grid, const char *expected)
{
    ften_program *program;
    ften_error error = {0};
    if (scene_compile(text, NULL, &program, &error) == FTEN_OK) {
        (void)ften_program_check_grid(program, grid, &error);
        ften_program_free(program);
    }
    error.message[strcspn(error.message, "\n")] = '\0';
    scene_expect(text, error.message, expected);
}

static void check_grids(void)
{
    const ften_grid xy = {.whole = {{0, 3, 0, 3, 0, 0}}, .spacing = {1, 1, 1}};
    const ften_grid xz = {.whole = {{0, 3, 0, 0, 0, 3}}, .spacing = {1, 1, 1}};
    expect_on_grid("a + at(a, 1)", NULL,
                   "line 1, column 5: at needs a structured mesh: an image, or a rectilinear or "
                   "curvilinear grid");
    expect_on_grid("indexY", NULL,
                   "line 1, column 1: indexY needs a structured mesh: an image, or a rectilinear "
                   "or curvilinear grid");
    expect_on_grid("a + lambda2(U)", NULL,
                   "line 1, column 5: lambda2 needs a mesh, but these samples lie nowhere");
    expect_on_grid("coords * field_mean(a)", NULL, "");
    expect_on_grid("curl(W)", &xy, "");
    expect_on_grid("G @ W", &xy, "");
    expect_on_grid("G @ W", &xz,
                   "line 1, column 3: \"@\" reads a vector of 2 as (x, y, 0), but this grid does "
                   "not lie in the XY plane; write all three components, such as {U[0], 0, U[1]}");
    expect_on_grid("ddx(W)", &xz, "");
    expect_on_grid(
        "curl(W)", &xz,
        "line 1, column 1: curl reads a vector of 2 as (x, y, 0), but this grid does not "
        "lie in the XY plane; write all three components, such as {U[0], 0, U[1]}");
}

static const scene_case warnings[] = {
    {"a = 5", "line 1, column 1: this assigns to \"a\"; write == to compare"},
    {"U_X = b ? 1 : 0", "line 1, column 1: this assigns to \"U_X\"; write == to compare"},
    {"U_X = U_Y", "line 1, column 1: this assigns to \"U_X\"; write == to compare"},
    {"coordsX = 0", "line 1, column 1: this assigns to \"coordsX\"; write == to compare"},
    {"a = a + 5", ""},
    {"U = U_X", ""},
    {"U_X = 2 * U_X", ""},
    {"c = 5", ""},
    {"a = 5; b = 6", ""},
    {"V = U; V[0] = 0", "line 1, column 9: this compares, because a component cannot be assigned; "
                        "build the whole value, as in V = {0, V[1:]}, or write =="},
    {"V = U; V[0] == 0", ""},
    {"U[0] = 0", ""},
    {"0 < a <= 1", "line 1, column 5: a < x < b compares the 0 or 1 of a < x with b; write a < x & "
                   "x < b for a range"},
    {"0 < a & a < 1", ""},
    {"0 < a == 1", ""},
    {"clamp(a, -1, 1)", "line 1, column 1: the value goes in the middle: write clamp(low, x, "
                        "high), or clip(x, low, high)"},
    {"def f(x) = inrange(x, 0, 1); f(a) + f(b)",
     "line 1, column 12: the value goes in the middle: write inrange(low, x, high)"},
    {"clamp(0, a, 1) + clamp(a, b, 1) + clip(a, 0, 1)", ""}};

int main(void)
{
    expect_faults(syntax, COUNT_OF(syntax), FTEN_BAD_PROGRAM);
    expect_faults(meaning, COUNT_OF(meaning), FTEN_BAD_PROGRAM);
    expect_faults(unknown_names, COUNT_OF(unknown_names), FTEN_UNKNOWN_NAME);
    check_carets();
    check_grids();
    scene_expect_warnings(warnings, COUNT_OF(warnings));
    return scene_finish();
}
