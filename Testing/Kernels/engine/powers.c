/* log and pow against the C library's in long double, over their whole ranges. */
#include "scene.h"
#include "trial.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COUNT = 1 << 16
};

static double bases[COUNT], exponents[COUNT];

static double uniform(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

static void choose_arguments(ften_dtype real)
{
    static const double special[] = {0, -0.0,  1,      -1,      2,    -2,       0.5,       3,
                                     9, 1e-40, 1e-310, FLT_MAX, 1e30, INFINITY, -INFINITY, NAN};
    double range = real == FTEN_FLOAT32 ? 150 : 1075;
    for (size_t i = 0; i < COUNT; i++) {
        double spread = i % 3 == 0 ? range : i % 3 == 1 ? 1 : exp2(-20 * uniform());
        bases[i] = exp2((2 * uniform() - 1) * spread);
        /* Results of every size, up to overflow. */
        exponents[i] = (2 * uniform() - 1) * (i % 2 ? range / log2(bases[i]) : 4);
        /* Among ordinary lanes. */
        if (i % 5 == 0 && i / 5 < COUNT_OF(special) * COUNT_OF(special)) {
            bases[i] = special[i / 5 % COUNT_OF(special)];
            exponents[i] = special[i / 5 / COUNT_OF(special)];
        }
        if (real == FTEN_FLOAT32) {
            bases[i] = (float)bases[i];
            exponents[i] = (float)exponents[i];
        }
    }
}

/* A result that the type can hold must be met exactly. */
static double error_in_ulps(double found, long double exact, ften_dtype real)
{
    bool is_single = real == FTEN_FLOAT32;
    double nearest = is_single ? (float)exact : (double)exact;
    if (same_bits(found, nearest))
        return 0;
    if (!isfinite(nearest) || nearest == exact)
        return INFINITY;
    int binade = ilogbl(fmaxl(fabsl(exact), is_single ? FLT_MIN : DBL_MIN));
    return (double)ldexpl(fabsl(found - exact),
                          (is_single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - binade);
}

static void check(ften_dtype real)
{
    static double results[2][COUNT];
    choose_arguments(real);
    const ften_field_type types[] = {{.name = "a", .dtype = FTEN_FLOAT64, .components = 1},
                                     {.name = "b", .dtype = FTEN_FLOAT64, .components = 1}};
    const ften_view views[] = {
        {.data = bases, .dtype = FTEN_FLOAT64, .shape = {1, {COUNT}, {1}}},
        {.data = exponents, .dtype = FTEN_FLOAT64, .shape = {1, {COUNT}, {1}}}};
    ften_piece piece = {.extent = {{0, COUNT - 1}},
                        .fields =
                            (ften_field[]){{.components = &views[0]}, {.components = &views[1]}},
                        .outputs = (void *[]){results[0], results[1]}};
    ften_program *program = NULL;
    scene_check("log and pow run",
                ften_program_compile("l = log(a); p = a ^ b", types, 2,
                                     &(ften_compile_options){.precision = real}, &program,
                                     NULL) == FTEN_OK &&
                    ften_program_run(program, &piece, &(ften_run_options){.device = "cpu"}, NULL,
                                     NULL) == FTEN_OK);
    ften_program_free(program);
    for (int is_pow = 0; is_pow < 2; is_pow++) {
        char what[160] = "";
        for (int i = 0; i < COUNT && !*what; i++) {
            float single;
            memcpy(&single, (const char *)results[is_pow] + i * sizeof single, sizeof single);
            double found = real == FTEN_FLOAT32 ? single : results[is_pow][i];
            long double exact = is_pow ? powl(bases[i], exponents[i]) : logl(bases[i]);
            if (!(error_in_ulps(found, exact, real) < 1))
                (void)snprintf(what, sizeof what, "%s of %a, %a in %s is %a, not %La",
                               is_pow ? "pow" : "log", bases[i], exponents[i],
                               ften_dtype_name(real), found, exact);
        }
        scene_check(what, !*what);
    }
}

int main(void)
{
    check(FTEN_FLOAT32);
    check(FTEN_FLOAT64);
    return scene_finish();
}
