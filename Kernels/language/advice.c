#include "language/advice.h"

#include "language/characters.h"

#include <string.h>

enum {
    LONGEST_COMPARED = 64
};

static const char *const replacements[][2] = {
    {"equal", "a == b, or abs(a - b) <= tolerance"},
    {"not_equal", "a != b, or abs(a - b) > tolerance"},
    {"mand", "a & b & c"},
    {"mor", "a | b | c"},
    {"xor", "!a != !b"},
    {"xnor", "!a == !b"},
    {"nand", "!(a & b)"},
    {"nor", "!(a | b)"},
    {"shl", "x * 2^n"},
    {"shr", "x / 2^n"},
    {"iclamp", "inrange(low, x, high) ? (x <= (low + high) / 2 ? low : high) : x"},
    {"deg2grad", "x * 10 / 9"},
    {"grad2deg", "x * 9 / 10"},
    {"null", "nan"},
    {"e", "exp(1)"},

    {"else", "c ? a : b"},
    {"switch", "c ? a : d ? b : otherwise"},
    {"mean", "field_mean(x) over the dataset, or avg(a, b) at each sample"},
    {"std", "field_std(x)"},
    {"field_avg", "field_mean(x)"},
    {"field_stdev", "field_std(x)"},
    {"field_variance", "field_var(x)"},
    {"box_min", "erode(x, radius)"},
    {"box_max", "dilate(x, radius)"},
    {"gradient", "grad(x)"},
    {"divergence", "div(U)"},
    {"magnitude", "mag(v)"},
    {"length", "mag(v)"},
    {"normalize", "norm(v)"},
    {"determinant", "det(A)"},
    {"inv", "inverse(A)"},
    {"matmul", "A @ B"},
    {"make_vector", "{x, y, z}"},
    {"minimum", "min(a, b)"},
    {"maximum", "max(a, b)"},
    {"arcsin", "asin(x)"},
    {"arccos", "acos(x)"},
    {"arctan", "atan(x)"},
    {"arctan2", "atan2(y, x)"},
    {"coth", "1 / tanh(x)"},
    {"sech", "1 / cosh(x)"},
    {"csch", "1 / sinh(x)"},
    {"exp2", "2^x"},
    {"laplace", "laplacian(x)"},
    {"lambda_ci", "swirl(U)"},
    {"swirling_strength", "swirl(U)"},

    /* OpenFOAM's */
    {"sqr", "x^2, or outer(v, v) for a vector"},
    {"magSqr", "dot(v, v), or ddot(A, A) for a matrix"},
    {"tr", "trace(A)"},
    {"symm", "sym(A)"},
    {"twoSymm", "2 * sym(A)"}};

const char *ften_replacement_for(const char *word)
{
    for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++)
        if (!strcmp(replacements[i][0], word))
            return replacements[i][1];
    return NULL;
}

static const char *mend_for_character(int32_t code)
{
    switch (code) {
    case '.':
        return "; write dot(a, b) for a dot product, U_X for a component, or double quotes around "
               "a name with a dot";
    case '\'':
    case '`':
    case 0x2018:
    case 0x2019:
        return "; names go in double quotes";
    case '\\':
        return "; a statement goes on by itself after an operator or inside brackets";
    case '~':
        return "; write ! for not";
    case 0xB2:
    case 0xB3:
        return "; write ^ for a power";
    case 0xB7:
    case 0xD7:
    case 0x2217:
    case 0x22C5:
        return "; write *, dot(a, b) or cross(a, b)";
    case 0xF7:
    case 0x2215:
        return "; write /";
    case 0x2010:
    case 0x2011:
    case 0x2013:
    case 0x2014:
        return "; write - to subtract";
    case 0x2260:
    case 0x2264:
    case 0x2265:
        return "; write !=, <= or >=";
    default:
        return "; if it is part of a name, put the name in double quotes";
    }
}

static void refuse_malformed(ften_source *source, const ften_token *token)
{
    if (token->kind == FTEN_TOKEN_UNCLOSED_COMMENT)
        ften_refuse(source, token->place, "this comment is never closed with */");
    if (token->kind == FTEN_TOKEN_UNCLOSED_NAME)
        ften_refuse(source, token->place, "this name has no closing quote");
    if (token->kind != FTEN_TOKEN_INVALID)
        return;
    const char *at = source->text + token->place.start;
    int32_t code = ften_character_at(at).code;
    if (code == FTEN_NOT_UTF8)
        ften_refuse(source, token->place, "byte 0x%02X is not UTF-8; save the program as UTF-8",
                    (unsigned)(unsigned char)*at);
    ften_refuse(source, token->place, "the character %s (U+%04X) has no meaning here%s",
                ften_shown_place(source, token->place), (unsigned)code, mend_for_character(code));
}

static bool is_word(ften_token_kind kind)
{
    return kind == FTEN_TOKEN_NAME || kind == FTEN_TOKEN_NUMBER;
}

static bool starts_value(ften_token_kind kind)
{
    return is_word(kind) || kind == FTEN_TOKEN_QUOTED_NAME || kind == FTEN_TOKEN_OPEN_ROUND ||
           kind == FTEN_TOKEN_OPEN_CURLY;
}

static bool ends_value(ften_token_kind kind)
{
    return is_word(kind) || kind == FTEN_TOKEN_QUOTED_NAME || kind == FTEN_TOKEN_CLOSE_ROUND ||
           kind == FTEN_TOKEN_CLOSE_SQUARE || kind == FTEN_TOKEN_CLOSE_CURLY;
}

static const char *text_of(ften_source *source, const ften_token *token)
{
    return ften_format(source, "%.*s", (int)(token->place.end - token->place.start),
                       source->text + token->place.start);
}

static bool is_foreign_operator(const char *word)
{
    return !strcmp(word, "xor") || !strcmp(word, "xnor") || !strcmp(word, "nand") ||
           !strcmp(word, "nor") || !strcmp(word, "else");
}

static _Noreturn void refuse_neighbours(ften_source *source, const ften_token *left,
                                        const ften_token *right)
{
    const char *before = text_of(source, left);
    const char *after = text_of(source, right);
    if (!strcmp(before, "not"))
        ften_refuse(source, left->place, "\"not\" is a function; write not(x) or !x");
    if (!strcmp(before, "var"))
        ften_refuse(source, left->place, "write let name = value instead of var");
    if (is_foreign_operator(after))
        ften_refuse(source, right->place, "there is no operator \"%s\"; write %s", after,
                    ften_replacement_for(after));
    ften_refuse(source, right->place,
                "an operator is missing between %s and %s; write * to multiply%s",
                ften_shown_place(source, left->place), ften_shown_place(source, right->place),
                is_word(left->kind) && is_word(right->kind)
                    ? ", or put double quotes around what is one name"
                    : "");
}

static const char *mend_for_token(const ften_source *source, const ften_token *previous,
                                  const ften_token *token, bool wants_value)
{
    const char *at = source->text + token->place.start;
    bool touches = previous->place.end == token->place.start;
    if (token->kind == FTEN_TOKEN_COMMA && touches && previous->kind == FTEN_TOKEN_NUMBER &&
        ften_is_digit(at[1]))
        return "; write decimals with a point, and a vector as {a, b, c}";
    if (token->kind == FTEN_TOKEN_COMMA && !wants_value)
        return "; write a vector as {a, b, c}";
    if (token->kind == FTEN_TOKEN_OPEN_SQUARE)
        return "; write ( ) to group, and {a, b, c} for a vector";
    if (token->kind == FTEN_TOKEN_CLOSE_SQUARE && previous->kind == FTEN_TOKEN_OPEN_SQUARE)
        return "; write an index, or the number of components itself";
    if (token->kind == FTEN_TOKEN_DIVIDE && previous->kind == FTEN_TOKEN_DIVIDE)
        return "; write # for a comment, or floor(a / b) to divide and round down";
    if (token->kind == FTEN_TOKEN_COLON && at[1] == '=')
        return "; write name = value to assign";
    if (token->kind == FTEN_TOKEN_ASSIGN && wants_value && previous->place.end)
        return "; write a = a + b to update a value, and <=, >= or == to compare";
    if (ften_is_letter(ften_character_at(at).code) && token->kind != FTEN_TOKEN_NAME)
        return "; write this keyword in double quotes if it names an array";
    return "";
}

void ften_refuse_token(ften_source *source, const ften_token *previous, const ften_token *token,
                       const char *expected)
{
    refuse_malformed(source, token);
    if (token->kind == FTEN_TOKEN_END)
        ften_refuse(source, previous->place, "%s is missing after %s",
                    expected ? expected : "a value", ften_shown_place(source, previous->place));
    if (ends_value(previous->kind) && starts_value(token->kind) && !token->follows_line_break)
        refuse_neighbours(source, previous, token);
    ften_refuse(source, token->place, "expected %s, not %s%s", expected ? expected : "a value",
                ften_shown_place(source, token->place),
                mend_for_token(source, previous, token, !expected));
}

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours; case is free. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void ften_consider_name(ften_near_name *search, const char *candidate)
{
    int wanted = (int)strnlen(search->wanted, LONGEST_COMPARED + 1);
    int length = (int)strnlen(candidate, LONGEST_COMPARED + 1);
    int allowed = least(wanted / 3, 3);
    if (wanted > LONGEST_COMPARED || length > LONGEST_COMPARED || length > wanted + allowed ||
        length < wanted - allowed || !strcmp(candidate, search->wanted))
        return;
    int distance = edit_distance(search->wanted, wanted, candidate, length);
    if (distance <= allowed && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}

/* In lower case, without underscores, and with each doubled letter once. Returns the length. */
static int plain_form(const char *name, char plain[LONGEST_COMPARED])
{
    int length = 0;
    for (; *name && length < LONGEST_COMPARED; name++)
        if (*name != '_' && (!length || ften_is_digit(*name) || plain[length - 1] != folded(*name)))
            plain[length++] = (char)folded(*name);
    return length;
}

static int sum_of_letters(const char *plain, int length)
{
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += plain[i];
    return sum;
}

bool ften_is_slip(const char *written, const char *word)
{
    enum {
        SHORTEST_SWAPPED = 4,
        SHORTEST_MISSPELT = 6 /* of the part after the last underscore */
    };
    char a[LONGEST_COMPARED] = "";
    char b[LONGEST_COMPARED] = "";
    int a_length = plain_form(written, a);
    int b_length = plain_form(word, b);
    int distance = edit_distance(a, a_length, b, b_length);
    if (distance != 1 || !a_length)
        return distance == 0;
    if (a_length == b_length && sum_of_letters(a, a_length) == sum_of_letters(b, b_length))
        return a_length >= SHORTEST_SWAPPED;
    /* A last letter or a digit often tells relatives apart, but a plural does not. */
    bool ends_alike =
        a[a_length - 1] == b[b_length - 1] || (b[b_length - 1] == 's' && a_length < b_length);
    const char *last_part = strrchr(word, '_') ? strrchr(word, '_') + 1 : word;
    return ends_alike && strlen(last_part) >= SHORTEST_MISSPELT && !strpbrk(written, "0123456789");
}
