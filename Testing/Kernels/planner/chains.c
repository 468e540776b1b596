/* Long programs give the bits of their statements run one by one, with linear work and few
 * temporaries. */
#include "cmocka_all.h"
#include "program/program.h"
#include "program/site.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NX = 70,
    NY = 4,
    NZ = 3,
    SAMPLES = NX * NY * NZ,
    NAMES = 3,
    MOST_OUTPUTS = 64,
    MOST_REDUCTIONS = 64
};

typedef double samples[SAMPLES];

static const ften_field_type types[NAMES] = {{.name = "u", .dtype = FTEN_FLOAT64, .components = 1},
                                             {.name = "v", .dtype = FTEN_FLOAT64, .components = 1},
                                             {.name = "p", .dtype = FTEN_FLOAT64, .components = 1}};
static const ften_grid grid = {.whole = {{0, NX - 1, 0, NY - 1, 0, NZ - 1}}, .spacing = {2, 3, 4}};
static const ften_run_options options = {.device = "cpu", .cpu_engine = FTEN_ENGINE_INTERPRETER};

static ften_program *compile(const char *text)
{
    ften_program *program;
    ften_error error;
    if (ften_program_compile(text, types, NAMES, NULL, &program, &error) != FTEN_OK)
        fail_msg("%s", error.message);
    return program;
}

/* Points into itself. */
typedef struct part {
    ften_view views[NAMES];
    ften_field fields[NAMES];
    ften_extent output;
    void *buffers[MOST_OUTPUTS];
    samples results[MOST_OUTPUTS];
    ften_site site;
} part;

/* The samples from `first` to `last` along x, with no more halo than the program asks for. */
static void cut(part *self, const ften_program *program, samples *inputs, int first, int last)
{
    self->output = grid.whole;
    ften_set_range(&self->output, 0, first, last);
    ften_extent extent = ften_program_needed_extent(program, &grid, self->output);
    for (int i = 0; i < NAMES; i++) {
        self->views[i] =
            (ften_view){.data = &inputs[i][extent.bounds[0]],
                        .dtype = FTEN_FLOAT64,
                        .shape = {3, {NZ, NY, ften_length(&extent, 0)}, {SAMPLES / NZ, NX, 1}}};
        self->fields[i] = (ften_field){.components = &self->views[i]};
    }
    for (int i = 0; i < MOST_OUTPUTS; i++)
        self->buffers[i] = self->results[i];
    self->site = (ften_site){.kind = FTEN_MESH_IMAGE};
    self->site.samples->piece = (ften_piece){.grid = &grid,
                                             .extent = extent,
                                             .output_extent = &self->output,
                                             .fields = self->fields,
                                             .outputs = self->buffers};
}

static void run_alone(const char *formula, samples *inputs, double *result)
{
    static part whole;
    ften_program *program = compile(formula);
    cut(&whole, program, inputs, 0, NX - 1);
    assert_int_equal(ften_program_run(program, &whole.site.samples->piece, &options, NULL, NULL),
                     FTEN_OK);
    memcpy(result, whole.results[0], sizeof(samples));
    ften_program_free(program);
}

static void run_in_halves(const ften_program *program, part halves[2], bool keeps_values)
{
    ften_partial totals[MOST_REDUCTIONS] = {0};
    ften_site_run *runs[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(ften_site_run_create(program, &halves[i].site, &runs[i], NULL), FTEN_OK);
    for (int stage = 0; stage < ften_program_stage_count(program); stage++) {
        ften_partial partials[MOST_REDUCTIONS] = {0};
        for (int i = 0; i < 2; i++)
            assert_int_equal(
                keeps_values
                    ? ften_site_run_stage(runs[i], stage, totals, partials, &options, NULL, NULL)
                    : ften_program_run_stage(program, stage, &halves[i].site.samples->piece, totals,
                                             partials, &options, NULL, NULL),
                FTEN_OK);
        ften_partials_merge(totals, partials, MOST_REDUCTIONS);
    }
    for (int i = 0; i < 2; i++)
        ften_site_run_free(runs[i]);
}

static unsigned draw(uint64_t *seed, unsigned count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*seed >> 33) % count;
}

static void draw_formula(uint64_t *seed, char *formula, size_t size)
{
    static const char *const forms[] = {
        "# + 0.3 * laplacian(#)",           "# * 0.5 + 0.4 * #",
        "# / field_max(abs(#) + 1)",        "# + laplacian(sin(3 * #))",
        "at(#, 1) - ddy(exp(sin(#)))",      "sin(#) * cos(#) + tanh(#)",
        "# - 0.1 * field_min(ddx(ddx(#)))", "read(# * #, indexX, 3 - indexY) * 0.1"};
    (void)snprintf(formula, size, "%s", forms[draw(seed, sizeof forms / sizeof *forms)]);
    for (char *at = formula; (at = strchr(at, '#'));)
        *at = *types[draw(seed, NAMES)].name;
}

/* Some of the statements are outputs too, and so is the last. */
static char *draw_chain(uint64_t seed, samples *values, samples *expected)
{
    ften_text text = {0};
    for (int outputs = 0, left = 10 + (int)draw(&seed, 50); left--;) {
        char formula[80];
        unsigned target = draw(&seed, NAMES);
        draw_formula(&seed, formula, sizeof formula);
        run_alone(formula, values, values[target]);
        ften_text_append(&text, "let %s = %s\n", types[target].name, formula);
        if (left && draw(&seed, 6))
            continue;
        ften_text_append(&text, "out%d = %s\n", outputs, types[target].name);
        memcpy(expected[outputs++], values[target], sizeof(samples));
    }
    char *finished;
    assert_int_equal(ften_text_finish(&text, &finished, NULL), FTEN_OK);
    return finished;
}

TEST(random_chains_equal_their_statements)
{
    static samples inputs[NAMES], values[NAMES], expected[MOST_OUTPUTS];
    static part halves[2];
    for (int i = 0; i < NAMES; i++)
        for (int j = 0; j < SAMPLES; j++)
            inputs[i][j] = sin(j * j * (i + 1.0));
    for (uint64_t seed = 0; seed < 120; seed++) {
        memcpy(values, inputs, sizeof inputs);
        char *text = draw_chain(seed, values, expected);
        ften_program *program = compile(text);
        cut(&halves[0], program, inputs, 0, NX / 2 - 1);
        cut(&halves[1], program, inputs, NX / 2, NX - 1);
        run_in_halves(program, halves, seed % 4 != 0);
        for (int output = 0; output < ften_program_output_count(program); output++)
            for (int i = 0; i < SAMPLES; i++) {
                const double *half = halves[i % NX / (NX / 2)].results[output];
                if (half[i / NX * (NX / 2) + i % (NX / 2)] != expected[output][i])
                    fail_msg("out%d differs at %d in\n%s", output, i, text);
            }
        ften_program_free(program);
        free(text);
    }
}

typedef struct demands {
    int64_t cost;
    int most_temporaries;
} demands;

/* Each # in `step` stands for the step's number. */
static demands plan_chain(const char *step, int count, const char *end)
{
    ften_text text = {0};
    for (int i = 1; i <= count; i++)
        for (const char *at = step; *at; at++)
            ften_text_append(&text, *at == '#' ? "%d" : "%c", *at == '#' ? i + 1 : *at);
    ften_text_append(&text, "%s", end);
    char *finished;
    assert_int_equal(ften_text_finish(&text, &finished, NULL), FTEN_OK);
    ften_program *program = compile(finished);
    static samples zeros[NAMES];
    static part whole;
    cut(&whole, program, zeros, 0, NX - 1);
    assert_int_equal(ften_program_run(program, &whole.site.samples->piece, &options, NULL, NULL),
                     FTEN_OK);
    const ften_plan *plan = &program->variants->plan;
    demands found = {0};
    for (int held = 0, i = 0; i < plan->step_count; i++) {
        const ften_pass *pass = &plan->steps[i].pass;
        for (int j = 0; j < pass->store_count; j++)
            held += pass->stores[j].kind == FTEN_STORE_TEMPORARY;
        found.cost += pass->cost;
        found.most_temporaries = (int)ften_max(found.most_temporaries, held);
        held -= plan->steps[i].released_count;
    }
    ften_program_free(program);
    free(finished);
    return found;
}

TEST(chains_take_linear_work_and_few_temporaries)
{
    static const struct {
        const char *step, *end;
        int most_temporaries;
    } chains[] = {
        {"let v = v + 0.1 * laplacian(u); let u = u + 0.1 * v\n", "u", 5},
        {"let u = u + 0.1 * laplacian(u); let u = u / field_max(u)\n", "u", 3},
        {"let u = u + laplacian(sin(# * p))\n", "u", 5},
        {"let u = sin(u) + u / field_max(u)\n", "u", 2},
        {"let u = u + 0.1 * laplacian(u) + laplacian(sin(# * p))\n", "u", 6},
        {"out# = laplacian(sin(# * p))\n", "", 3},
    };
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        demands one = plan_chain(chains[i].step, 1, chains[i].end);
        demands many = plan_chain(chains[i].step, 60, chains[i].end);
        if (many.cost > 60 * one.cost * 6 / 5 || many.most_temporaries > chains[i].most_temporaries)
            fail_msg("%s costs %d times one step, and holds %d temporaries", chains[i].step,
                     (int)(many.cost / one.cost), many.most_temporaries);
    }
}

TEST(a_wide_stencil_stores_what_it_reads)
{
    demands wide = plan_chain("let u = u + at(min(max(p * p, v), p / 3 + v) - v, #)\n", 200, "u");
    assert_int_equal(wide.most_temporaries, 1);
    assert_in_range(wide.cost, 2 * 200, 4 * 200);
}

TEST(a_spread_survives_any_scale)
{
    static samples inputs[NAMES];
    static part halves[2];
    /* Alternating values, with a row that is constant and a row of NaN. */
    for (int i = 0; i < SAMPLES; i++)
        inputs[0][i] = i < NX ? 7 : i < 2 * NX ? NAN : i % 2 ? 10 : 4;
    for (int exponent = -300; exponent <= 300; exponent += 10) {
        char text[80];
        (void)snprintf(text, sizeof text, "p + field_std(u * 1e%d) / 1e%d", exponent, exponent);
        ften_program *program = compile(text);
        cut(&halves[0], program, inputs, 0, 20);
        cut(&halves[1], program, inputs, 21, NX - 1);
        run_in_halves(program, halves, true);
        if (!(fabs(halves[0].results[0][0] - 3 * sqrt(10.0 / 11)) < 1e-13))
            fail_msg("%s is %g", text, halves[0].results[0][0]);
        ften_program_free(program);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_chains_equal_their_statements),
        cmocka_unit_test(a_spread_survives_any_scale),
        cmocka_unit_test(a_wide_stencil_stores_what_it_reads),
        cmocka_unit_test(chains_take_linear_work_and_few_temporaries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
