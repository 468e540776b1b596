/* The language's corpus gives the interpreter's bits, or stays within the bounds of docs/gpu.md. */
#include "harness.h"

#include <float.h>
#include <math.h>

enum {
    MOST_ULPS = 8
};

static const char *const functions[] = {
    "mod(x, a)",   "pow(p, 9 * a)", "cbrt(x)",  "hypot(x, a)", "exp(40 * a)",
    "expm1(x)",    "log(x)",        "log2(x)",  "log10(x)",    "log1p(x)",
    "sin(99 * x)", "cos(99 * x)",   "tan(x)",   "asin(x)",     "acos(x)",
    "atan(x)",     "atan2(x, a)",   "sinh(x)",  "cosh(x)",     "tanh(x)",
    "asinh(x)",    "acosh(x)",      "atanh(x)", "erf(x)",      "erfc(4 * a)"};

static double ulps_between(double expected, double got, ften_dtype real)
{
    if (expected == got || (isnan(expected) && isnan(got)))
        return 0;
    double ulp = real == FTEN_FLOAT32 ? fmax(ldexp(FLT_EPSILON, ilogb(expected)), FLT_TRUE_MIN)
                                      : fmax(ldexp(DBL_EPSILON, ilogb(expected)), DBL_TRUE_MIN);
    double ulps = fabs(got - expected) / ulp;
    return isnan(ulps) ? INFINITY : ulps;
}

static void check_each_function(const corpus_data *data)
{
    char text[512];
    int length = 0;
    for (int i = 0; i < LENGTH(functions); i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%s%s", i ? "" : "{",
                           functions[i], i + 1 < LENGTH(functions) ? ", " : "}");
    ften_program *program = compile(text, data, NULL);
    const ften_output *output = ften_program_output(program, 0);
    outcome expected = interpret(program, data->piece);
    outcome got = run_piece(program, data->piece, (ften_run_options){.device = "cuda"});
    REQUIRE(expected.status == FTEN_OK && got.status == FTEN_OK);
    for (int i = 0; i < LENGTH(functions); i++) {
        double worst = 0;
        for (int64_t at = i; at < data->samples * LENGTH(functions); at += LENGTH(functions))
            worst = fmax(worst,
                         ulps_between(corpus_output_value(output, expected.outputs[0], at),
                                      corpus_output_value(output, got.outputs[0], at), data->real));
        if (worst > (i == 0 ? 0 : MOST_ULPS)) {
            printf("FAIL %s is %g ULP off in %s\n", functions[i], worst,
                   ften_dtype_name(data->real));
            failures++;
        }
    }
    release_outcome(&expected);
    release_outcome(&got);
    ften_program_free(program);
}

int main(void)
{
    printf("on %s\n", device_name());
    for (ften_dtype real = FTEN_FLOAT32; real <= FTEN_FLOAT64; real++) {
        /* No length is a multiple of a block or of a thread's samples. */
        corpus_data *data = corpus_data_create(real, 67, 7, 5);
        for (int i = 0; i < corpus_program_count; i++) {
            const corpus_program *entry = &corpus_programs[i];
            ften_program *program = compile(entry->text, data, entry->borders);
            /* Formulas magnify the few ULP of each function that they call. */
            double tolerance = entry->uses_library ? 100 * rounding_of(real)
                               : entry->reduces    ? rounding_of(real)
                                                   : 0;
            check_on_gpu(entry->name, program, data->piece, tolerance);
            ften_program_free(program);
        }
        check_each_function(data);
        corpus_data_free(data);
    }
    return failures != 0;
}
