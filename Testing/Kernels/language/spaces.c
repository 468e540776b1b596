/* Which arrays a program reads when it mixes point, cell and field data, and what it is told. */
#include "scene.h"

#include <stdio.h>
#include <string.h>

/* A capital marks cell data in the answers. */
static const struct {
    const char *name;
    const char *shown;
    int components;
    int64_t tuples;
} arrays[] = {{"p", "p", 1, 0},       {"both", "both", 1, 0},     {"both", "BOTH", 1, 0},
              {"s", "S", 6, 0},       {"normal", "NORMAL", 3, 0}, {"time", "TIME", 1, 0},
              {"list", "list", 1, 6}, {"pi", "pi", 1, 2},         {"long", "long", 1, 70000}};

static const char *outcome(const char *text, bool is_on_cells, ften_error *error)
{
    static char read[200];
    ften_field_type types[COUNT_OF(arrays)];
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        bool is_own = (arrays[i].shown[0] < 'a') == is_on_cells;
        types[i] = (ften_field_type){.name = arrays[i].name,
                                     .dtype = FTEN_FLOAT64,
                                     .components = arrays[i].components,
                                     .tuples = arrays[i].tuples,
                                     .role = arrays[i].tuples ? FTEN_FIELD_UNIFORM
                                             : is_own         ? FTEN_FIELD_SAMPLED
                                                              : FTEN_FIELD_CONVERTIBLE};
    }
    ften_program *program;
    const ften_compile_options options = {.is_on_cells = is_on_cells};
    if (ften_program_compile(text, types, COUNT_OF(types), &options, &program, error) != FTEN_OK) {
        error->message[strcspn(error->message, "\n")] = '\0';
        return error->message;
    }
    int length = snprintf(read, sizeof read, "%s:", is_on_cells ? "cells" : "points");
    for (int i = 0; i < (int)COUNT_OF(arrays); i++)
        if (ften_program_reads_field(program, i))
            length += snprintf(read + length, sizeof read - (size_t)length, " %s", arrays[i].shown);
    ften_program_free(program);
    return read;
}

/* As a host chooses: points, unless only cells will do. */
static const char *automatic(const char *text)
{
    static ften_error errors[2];
    errors[0].status = errors[1].status = FTEN_OK;
    const char *on_points = outcome(text, false, &errors[0]);
    if (errors[0].status != FTEN_UNKNOWN_NAME)
        return on_points;
    const char *on_cells = outcome(text, true, &errors[1]);
    return errors[1].status == FTEN_OK ? on_cells : on_points;
}

static const scene_case cases[] = {
    {"to_points(von_mises(s)) + p", "points: p S"},
    {"von_mises(to_points(s))", "points: S"},
    {"to_cells(p) * s_XY", "cells: p S"},
    {"to_cells(both)", "cells: both"},
    {"both - to_points(both)", "points: both BOTH"},
    {"to_points(to_cells(both))", "points: both"},
    {"let v = von_mises(s); let w = 2 * v; to_points(w)", "points: S"},
    {"let twice = 2 * both; to_points(twice)", "points: BOTH"},
    {"let mean = field_mean(both); to_points(s_0 - mean)", "points: both S"},
    {"let c = to_cells(p); p - to_points(c)", "points: p"},
    {"def smooth(x) = to_points(to_cells(x)); smooth(p)", "points: p"},
    {"def f(x) = trace(x); to_points(f(s))", "points: S"},
    {"let unused = s; both", "cells: BOTH"},
    {"normal", "cells: NORMAL"},
    {"time * pi", "points:"},
    {"sum(list)", "points: list"},
    {"p + s_XY", "line 1, column 5: \"s\" is cell data; write to_points(s), or put the point data "
                 "in to_cells(...)"},
    {"to_points(s * p)", "line 1, column 15: \"p\" is point data already, but to_points takes cell "
                         "data; move it out, or write to_cells(p)"},
    {"q = p; to_points(q)", "line 1, column 18: \"q\" is point data already, but to_points takes "
                            "cell data; move it out, or write to_cells(q)"},
    {"def f(x) = to_points(x); f(p)",
     "line 1, column 22: \"x\" is point data already, but to_points takes cell data; move it out, "
     "or write to_cells(x)"},
    {"let v = s + bothe; to_points(v)",
     "line 1, column 13: there is no array \"bothe\"; did you mean both?"},
    {"let v = s[7]; to_points(v)",
     "line 1, column 11: the index must be from 0 to 5 for a symmetric 3x3 matrix"},
    {"p + to_cells(p)", "line 1, column 5: to_cells gives cell data, but point data is needed "
                        "here; run the program on the other attribute type"},
    {"long[0]",
     "line 1, column 1: \"long\" has 70000 tuples, and a value has at most 65536 components"}};

int main(void)
{
    for (const scene_case *c = cases; c < cases + COUNT_OF(cases); c++)
        scene_expect(c->text, automatic(c->text), c->expected);
    return scene_finish();
}
