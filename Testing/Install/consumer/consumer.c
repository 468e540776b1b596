/* Prints hypot(f, 12) for three values of f, using only the installed package. */
#include <fieldtensor/fieldtensor.h>

#include <stdio.h>

int main(void)
{
    double f[3] = {5, 9, 16};
    double result[3];
    const ften_field_type type = {.name = "f", .dtype = FTEN_FLOAT64, .components = 1};
    const ften_view view = {
        .data = f, .dtype = FTEN_FLOAT64, .shape = {.rank = 1, .extents = {3}, .strides = {1}}};
    const ften_field field = {.components = &view};
    void *const outputs[] = {result};
    const ften_piece piece = {.extent = {{0, 2, 0, 0, 0, 0}}, .fields = &field, .outputs = outputs};

    ften_program *program = NULL;
    ften_error error;
    ften_status status = ften_program_compile("hypot(f, 12)", &type, 1, NULL, &program, &error);
    if (status == FTEN_OK)
        status = ften_program_run(program, &piece, NULL, NULL, &error);
    ften_program_free(program);
    if (status != FTEN_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%g %g %g\n", result[0], result[1], result[2]);
    return 0;
}
