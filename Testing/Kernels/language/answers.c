/* Programs and their values. scene.c lists the arrays. */
#include "corpus.h"
#include "scene.h"

#include <stdio.h>
#include <string.h>

static const scene_case known_answers[] = {
    {"grad(G @ coords)", "1 2 3 4 5 6 7 8 10"},
    {"q_criterion(G @ coords)", "-140"},
    {"curl(G @ coords)", "2 -4 2"},
    {"div(G @ coords)", "16"},
    {"roundn(lambda2(G @ coords), 6)", "0.074656"},
    {"q_criterion(coords)", "-1.5"},
    {"von_mises(S)", "15.297059"},
    {"roundn(eigenvalues(S), 6)", "12.128393 -2.033791 -4.094602"},
    {"von_mises(from_upper(S))", "11.532563"},
    {"roundn(fractional_anisotropy(diag({1.7, 0.3, 0.3})), 6)", "0.799022"},
    {"{\"a-b\", a-b}", "7 3"},
    {"indexX - field_mean(indexX)", "-2 | -1 | 0 | 1 | 2"},
    {"signed_sqrt(-1e-11)", "-3.1622777e-06"},
    {"ddx(coordsX^2)", "1 | 2 | 4 | 6 | 7"},
    {"laplacian(coordsX^2 + coordsY^2)", "2"},
    {"swirl({-3 * coordsY, 3 * coordsX, coordsZ})", "3"}};

static const scene_case operators[] = {
    {"1 + 2 * 3 - 4 / 8", "6.5"},
    {"10 - 3 - 2", "5"},
    {"a / b / 5", "0.5"},
    {"2^3^2", "512"},
    {"2**3**2", "512"},
    {"-2^2", "-4"},
    {"2^-1", "0.5"},
    {"2^-b * 3", "0.75"},
    {"a^-b^2", "0.0016"},
    {"a--b", "7"},
    {"-a % 3", "-2"},
    {"a % -3", "2"},
    {"!0 + 1", "2"},
    {"!b^0", "0"},
    {"3 > 2 > 1", "0"},
    {"2 == 2 < 3", "1"},
    {"(a = 5) + (a <> 5) + (a != b)", "2"},
    {"x = a = 5", "x = 1"},
    {"1 | 0 & 0", "1"},
    {"0 and 0 or 7", "1"},
    {"{a && b, 0 || 0, nan & 1, !nan}", "1 0 1 0"},
    {"{nan < 1, nan >= 1, nan == nan, nan != nan}", "0 0 0 1"},
    {"0 ? 1 : 0 ? 2 : 3", "3"},
    {"a > b ? U : 0", "1 2 3"},
    {"{a ? 1 : nan * a, if(!a, 1 / (a - 5), 2), nan ? 3 : 4}", "1 2 3"},
    {"where(U > 1, U, nan)", "nan 2 3"},
    {"{a / 0, -a / 0, 0 * a / 0, a % 0}", "inf -inf nan nan"},
    {"{min(a, nan), max(nan, a), sign(nan * a)}", "nan nan nan"},
    {"{1e3, 1E-3, 1.e2, .5, 5., 1e+2, 007, 1e-999}", "1000 0.001 100 0.5 5 100 7 0"}};

static const scene_case statements[] = {
    {"x = 1; y = x + 1;", "x = 1; y = 2"},
    {"let x = 2\nx * a", "10"},
    {"x = 1; y = 2; x = x + y", "y = 2; x = 3"},
    {"x = 1; let x = 2; y = x", "x = 1; y = 2"},
    {"a = a + 1\na * 2", "a = 6; 12"},
    {"Result = 1; Result + 1", "2"},
    {"\"Shear rate\" = 3; 2 * \"Shear rate\"", "Shear rate = 3; 6"},
    {"x = a +\n b", "x = 7"},
    {"x = a\n  - b", "x = 3"},
    {"x = a # first\n\n  * b", "x = 10"},
    {"x =\n a", "x = 5"},
    {"x = a > b\n ? 1\n : 2", "x = 1"},
    {"x = min(a,\n b\n)", "x = 2"},
    {"x = a\n(b)", "x = 5; 2"},
    {"x = a /* two\nlines */ y = b", "x = 5; y = 2"},
    {"a /* * */ + /**/ b # + 1", "7"},
    {";;\n a;\n;", "5"},
    {"def f(x, y) = x * y; {f(a, b), f(U, 2)}", "10 2 4 6"},
    {"def two() = 2; two()", "2"},
    {"def f(a) = a + b; f(1)", "3"},
    {"def f(v) = v_Y; f(V)", "5"},
    {"def f(x) = x + 1; def g(x) = f(f(x)); def f(x) = 0; g(1) + f(1)", "3"},
    {"let k = 1; def f() = k; let k = 2; f()", "1"},
    {"def f(x) = a; def g(a) = f(0); g(1)", "5"},
    {"def a(x) = x; a(a)", "5"},
    {"m = field_max(indexX) + gain; c = 1; t = time", "m = field 4.25; c = 1; t = 2.5"}};

static const scene_case names[] = {
    {"{U_X, U_1, U[2], S_XY, S_YX, S_XZ, S_5, G_XY, G_ZZ, T_4}", "1 2 3 4 4 6 6 2 10 14"},
    {"{V_r, V_Y, V_X, V_0}", "-4 5 0.5 -4"},
    {"V = 2 * V; V_r", "V = -8 10 1; -8"},
    {"{\"my vec_X\", \"my vec\"[1], \"a\"}", "7 8 5"},
    {"{W_X, W_Y, U_Y}", "-1 4 2"},
    {"let U = 2 * U; U_Z", "6"},
    {"let my_G = 2 * G; my_G_YX", "8"},
    {"max(max, 1) + kHat", "23"},
    {"{Properties[0], Properties[b], sum(Properties), Pairs[2, :], Pairs[1]}", "9 7 39 5 6 2"},
    {"{gain, wind_Z, a}", "0.25 6 5"},
    {"let pi = 3; let iHat = 0; {pi, deg2rad(180), eigenvectors(identity())[:, 0]}",
     "3 3.1415927 1 0 0"},
    {"def sqrt(x) = 0; def _scale_of(x) = 0; {sqrt(4), mag(W), inverse(identity())[0]}", "0 5 1"},
    {"\"say \\\"hi\\\" \\\\ %s */\"", "13"},
    {"\"let\" = 1; letter = 2; order = \"let\"", "let = 1; letter = 2; order = 1"}};

static const scene_case shapes[] = {
    {"{G[0, 1], G[3], S[3], S[2, 0], U[1.7], U[-0.5]}", "2 4 4 6 2 1"},
    {"{G[0, :], G[:, 1], S[1, :]}", "1 2 3 2 5 8 4 2 5"},
    {"{T[1:4], T[:2], T[4:], T[b - 1]}", "11 12 13 10 11 14 11"},
    {"det(G[0:2, 1:3])", "-3"},
    {"U[indexX - 1]", "nan | 1 | 2 | 3 | nan"},
    {"{U[nan * a], U[a / 0], G[b, a], G[a, b]}", "nan nan nan nan"},
    {"{S[b, b - 2], G[b, :], G[:, b]}", "6 7 8 10 3 6 10"},
    {"cross(U, V)[2]", "13"},
    {"{a}^2", "25"},
    {"S + 1", "2 3 4 5 6 7"},
    {"S * G", "1 8 18 16 10 30 42 40 30"},
    {"{G @ U, U @ G, U @ U}", "14 32 53 30 36 45 14"},
    {"reshape(S, 3, 3)", "1 4 6 4 2 5 6 5 3"},
    {"reshape(S, 2, 3) @ U", "14 32"},
    {"transpose(reshape(S, 2, 3))", "1 4 2 5 3 6"},
    {"outer(U, U)", "1 4 9 2 6 3"},
    {"outer(U, W)", "3 4 6 8 9 12"},
    {"transpose(G) @ G", "66 93 145 78 116 97"},
    {"G @ transpose(G)", "14 77 213 32 128 53"},
    {"{identity(), identity(2)}", "1 1 1 0 0 0 1 0 0 1"},
    {"rotate(S, rows(jHat, {0, 0, 1}, iHat))", "2 3 1 5 6 4"},
    {"inverse(diag({2, 4, 8}))", "0.5 0.25 0.125 0 0 0"},
    {"dev(transpose(S))", "-1 0 1 4 5 6"},
    {"eigenvalues(outer(W, W))", "25 0"},
    {"{from_voigt(S), from_voigt_strain(S)}", "1 2 3 6 4 5 1 2 3 3 2 2.5"},
    {"{from_upper(S), from_lower(S)}", "1 4 6 2 5 3 1 3 6 2 5 4"},
    {"grad({coordsY, 2 * coordsX, coordsZ, 1})", "0 1 0 2 0 0 0 0 1 0 0 0"},
    {"at(indexX, -1)", "0 | 0 | 1 | 2 | 3"},
    {"read(indexX^2, 4.4 - indexX)", "16 | 9 | 4 | 1 | 0"}};

static const scene_case pasted[] = {
    {"\uFEFFx = a\r\ny = b\r\n", "x = 5; y = 2"},
    {"x = a # old Mac\ry = b", "x = 5; y = 2"},
    {"x = a # from a rich editor\u2029y = b", "x = 5; y = 2"},
    {"\tx\t=\u00A0a\u202F+\u2009b\u200B", "x = 7"},
    {"a \u2212 b * 1e\u22121", "4.8"},
    {"\u201Ca-b\u201D + \u201Ea-b\u201C + \u201Ca-b\"", "21"},
    {"\"\u201Cx\u201D\" = 1", "\u201Cx\u201D = 1"},
    {"\u03C9\u2081 = \u03C1 + Temp\u00E9rature", "\u03C9\u2081 = 29"},
    {"a # caf\xE9 in Latin-1", "5"}};

static void expect_component_names(const char *text, const char *expected)
{
    char got[200] = "";
    ften_program *program;
    if (scene_compile(text, NULL, &program, NULL) == FTEN_OK) {
        const ften_output *output = ften_program_output(program, 0);
        for (int c = 0; output->component_names && c < output->components; c++) {
            const char *name = output->component_names[c];
            (void)snprintf(got + strlen(got), sizeof got - strlen(got), "%s ", name ? name : "-");
        }
        (void)snprintf(got + strlen(got), sizeof got - strlen(got), "(%d)", output->components);
        ften_program_free(program);
    }
    scene_expect(text, got, expected);
}

static const scene_case component_names[] = {{"a", "(1)"},
                                             {"W", "X Y (2)"},
                                             {"grad(a)", "X Y Z (3)"},
                                             {"T", "(5)"},
                                             {"{U, U}", "(6)"},
                                             {"hessian(a)", "XX YY ZZ XY YZ XZ (6)"},
                                             {"grad(U)", "XX XY XZ YX YY YZ ZX ZY ZZ (9)"},
                                             {"outer(W, W)", "XX XY YX YY (4)"},
                                             {"-V / a", "r - X (3)"},
                                             {"V[1:]", "- X (2)"},
                                             {"V + U", "X Y Z (3)"}};

static uint64_t signature_with(const ften_field_type *fields)
{
    ften_program *program;
    if (ften_program_compile("field_sum(b * a + U_Y) - field_mean(a, S[2] > b)", fields,
                             CORPUS_FIELD_COUNT, NULL, &program, NULL) != FTEN_OK)
        return 0;
    uint64_t signature = ften_program_reduction_signature(program);
    ften_program_free(program);
    return signature;
}

/* Ranks that list their arrays differently must build the same graph. */
static void check_field_order(void)
{
    corpus_data *data = corpus_data_create(FTEN_FLOAT32, 1, 1, 1);
    ften_field_type reversed[CORPUS_FIELD_COUNT];
    for (int i = 0; i < CORPUS_FIELD_COUNT; i++) {
        reversed[i] = data->types[CORPUS_FIELD_COUNT - 1 - i];
        reversed[i].dtype = FTEN_INT32;
    }
    uint64_t signature = signature_with(data->types);
    scene_check("the order and types of fields",
                signature && signature == signature_with(reversed));
    corpus_data_free(data);
}

int main(void)
{
    scene_expect_answers(known_answers, COUNT_OF(known_answers));
    scene_expect_answers(operators, COUNT_OF(operators));
    scene_expect_answers(statements, COUNT_OF(statements));
    scene_expect_answers(names, COUNT_OF(names));
    scene_expect_answers(shapes, COUNT_OF(shapes));
    scene_expect_answers(pasted, COUNT_OF(pasted));
    for (size_t i = 0; i < COUNT_OF(component_names); i++)
        expect_component_names(component_names[i].text, component_names[i].expected);
    check_field_order();
    return scene_finish();
}
