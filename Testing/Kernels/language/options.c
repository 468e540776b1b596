/* Options, and what builtins say of their reach, on a prelude whose functions show what they were
 * given. Its two tables take the place of the library's when this is linked. */
#include "language/lowering.h"
#include "scene.h"

#include <stdio.h>

const char *const ften_prelude_texts[] = {
    "## Test\n"
    "#: -\n let block = 7\n"
    "#: -\n def show(x; weight: scalar, over: axes, by: scalar | block)\n"
    "def show(x, mask: scalar)\n"
    "#: -\n def along(x; over: axis!, weight: scalar) = {over, show(x, weight: weight, over: "
    "over)}\n"
    "#: -\n def flat(x) = show(x, over: xy, by: block)\n"
    "#: -\n def box(x, radius)\n"
    "#: -\n def twice(x) = box(box(x, 1), 1)\n"
    "#: -\n def earlier(x)\n",
    NULL};

/* {x, weight, axes, by}, with -1 for a value that is left out. */
static const ften_typed *make_show(ften_lowering *l, const ften_call *call, int left_out)
{
    const ften_typed *parts[] = {call->arguments[0], ften_option(call, "weight"),
                                 ften_number(l, ften_axes_option(l, call, "over")),
                                 ften_option(call, "by")};
    for (int i = 0; i < 4; i++)
        parts[i] = parts[i] ? parts[i] : ften_number(l, left_out);
    return ften_stack(l, parts, 4);
}

static const ften_builtin builtins[] = {{"show", make_show, -1, FTEN_READS_ALL},
                                        {"box", make_show, -1, FTEN_READS_IN_BOX},
                                        {"earlier", make_show, -1, FTEN_READS_OTHER_STEPS},
                                        {0}};
const ften_builtin *const ften_builtin_tables[] = {builtins, NULL};

static const scene_case answers[] = {
    {"show(a)", "5 -1 0 -1"},
    {"show(a, by: b + 1, weight: U_Z, over: zx)", "5 3 5 3"},
    {"show(a, b > 1,\n weight:\n 2)", "5 2 0 -1"},
    {"show(a ? b : a, weight: 0 ? a : b, by: U[1:][0])", "2 2 0 2"},
    {"let y = 1; def f(x) = {show(x, over: x), show(x, over: y)}; f(a)", "5 -1 1 -1 5 -1 2 -1"},
    {"let block = 1; {show(a, by: block)[3], show(a, by: \"block\")[3], show(a, by: 2 * block)[3]}",
     "7 1 2"},
    {"let weight = 4; show(a, weight: weight)", "5 4 0 -1"},
    {"along(a, over: z)", "0 0 1 5 -1 4 -1"},
    {"along(a, over: y, weight: b)", "0 1 0 5 2 2 -1"},
    {"flat(a)", "5 -1 3 7"},
    {"show(a, over=xz)",
     "line 1, column 9: \"=\" compares; write over: with a colon for the option"},
    {"show(a, mask=b>1)", "line 1, column 9: mask goes by its position; write show(x[, mask][, "
                          "weight:, over:, by:]) without \"mask\""},
    {"box(a, radius: 1)",
     "line 1, column 8: radius goes by its position; write box(x, radius) without \"radius\""},
    {"show(a, weights: b)",
     "line 1, column 9: show has no option \"weights\"; did you mean weight?"},
    {"show(a, axis: 0)",
     "line 1, column 9: show has no option \"axis\"; its options are weight, over, by"},
    {"flat(a, over: x)", "line 1, column 9: flat takes no options; write flat(x)"},
    {"def f(x) = x; f(a, over: x)", "line 1, column 20: \"f\" takes no options"},
    {"show(a, over: x, over: z)", "line 1, column 18: the option over is given twice"},
    {"show(a, over: x, z)", "line 1, column 18: only options can follow an option; move this "
                            "before them, or write name: value"},
    {"show(a, over: xx)",
     "line 1, column 15: over: takes grid axes by their letters, such as y, xz or xyz"},
    {"show(a, over: 1)",
     "line 1, column 15: over: takes grid axes by their letters, such as y, xz or xyz"},
    {"along(a, over: xy)", "line 1, column 16: over: takes one grid axis by its letter: x, y or z"},
    {"along(a)", "line 1, column 1: along needs the option over; write along(x, over:[, weight:])"},
    {"show(a, weight: U)", "line 1, column 17: weight: takes a scalar, not a vector of 3"},
    {"show(a, weight:)", "line 1, column 16: expected a value, not \")\""},
    {"show(by: a)", "line 1, column 1: show cannot take 0 arguments; write show(x[, mask][, "
                    "weight:, over:, by:])"}};

static const scene_case warnings[] = {
    {"let weight = b; show(a, weight = b)",
     "line 1, column 25: this compares; write weight: with a colon for the option, or =="},
    {"let weight = b; show(a, weight == b)", ""},
    {"let mask = b; show(a, mask = 2)", ""}};

static const scene_case needs_of_texts[] = {{"box(a, 2)", "2 2 2"},
                                            {"let r = {1, 0, 3}; box(box(a, r), 1)", "2 1 4"},
                                            {"box(a, {1, b, 0})", "1 -1 0"},
                                            {"twice(a)", "-1 -1 -1"},
                                            {"show(a, weight: box(b, 1))", "1 1 1"},
                                            {"box(show(box(a, 1)), 1)", "1 1 1"},
                                            {"box(show(a, by: box(b, 1)), 1)", "2 2 2"},
                                            {"show(a, by: earlier(b))", "0 0 0 and other steps"}};

int main(void)
{
    scene_expect_answers(answers, COUNT_OF(answers));
    scene_expect_warnings(warnings, COUNT_OF(warnings));
    for (const scene_case *c = needs_of_texts; c < needs_of_texts + COUNT_OF(needs_of_texts); c++) {
        ften_text_needs needs;
        char got[80] = "refused";
        if (ften_text_inspect(c->text, NULL, &needs, NULL) == FTEN_OK)
            (void)snprintf(got, sizeof got, "%d %d %d%s", (int)needs.halo[0], (int)needs.halo[1],
                           (int)needs.halo[2],
                           needs.may_read_other_steps ? " and other steps" : "");
        scene_expect(c->text, got, c->expected);
    }
    return scene_finish();
}
