/* Derives a field with a program, then writes the velocity as a standardised (C, Z, Y, X) tensor.
 */
#include <fieldtensor/fieldtensor.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    NX = 4,
    NY = 3,
    NZ = 2,
    SAMPLES = NX * NY * NZ
};

static ften_error error;

static void check(ften_status status)
{
    if (status != FTEN_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void derive(const ften_view *components)
{
    ften_field_type type = {.name = "U", .dtype = FTEN_FLOAT32, .components = 3};
    ften_program *program;
    check(ften_program_compile("Q = q_criterion(U)", &type, 1, NULL, &program, &error));

    float q[SAMPLES];
    void *outputs[] = {q};
    ften_field field = {.components = components};
    ften_grid grid = {.whole = {{0, NX - 1, 0, NY - 1, 0, NZ - 1}}, .spacing = {1, 1, 1}};
    ften_piece piece = {.grid = &grid, .extent = grid.whole, .fields = &field, .outputs = outputs};
    check(ften_program_run(program, &piece, NULL, NULL, &error));
    ften_program_free(program);
    printf("Q = %g\n", q[0]);
}

static void save(const ften_view *components)
{
    ften_statistics statistics[3] = {{0}};
    ften_affine affines[3];
    check(ften_statistics_add(components, 3, NULL, statistics, NULL, NULL, &error));
    for (int c = 0; c < 3; c++)
        check(ften_affine_from_statistics(FTEN_NORMALIZE_STANDARD, &statistics[c], "U", &affines[c],
                                          &error));

    ften_shape shape;
    ften_tensor *tensor;
    check(ften_shape_make(4, (int64_t[]){3, NZ, NY, NX}, &shape, &error));
    check(ften_tensor_create_like(components, &shape, &tensor, &error));
    const ften_view *view = ften_tensor_view(tensor);
    check(ften_channels_stack(components, 3, affines, view, 0, NULL, NULL, &error));
    const float *values = view->data;
    printf("U_X from %.2f to %.2f\n", values[0], values[SAMPLES - 1]);

    check(ften_npy_write("velocity.npy", view, &error));
    printf("wrote (3, %d, %d, %d)\n", NZ, NY, NX);
    ften_tensor_free(tensor);
}

int main(void)
{
    static const int gradient[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
    float velocity[SAMPLES][3];
    for (int sample = 0; sample < SAMPLES; sample++) {
        int x = sample % NX;
        int y = sample / NX % NY;
        int z = sample / (NX * NY);
        for (int c = 0; c < 3; c++)
            velocity[sample][c] =
                (float)(gradient[c][0] * x + gradient[c][1] * y + gradient[c][2] * z);
    }

    /* Each component is a view of the interleaved array: nothing is copied. */
    ften_shape shape;
    ften_view tuples;
    ften_view components[3];
    check(ften_shape_make(2, (int64_t[]){SAMPLES, 3}, &shape, &error));
    check(ften_view_make(velocity, FTEN_FLOAT32, (ften_device){FTEN_CPU, 0}, &shape, &tuples,
                         &error));
    for (int c = 0; c < 3; c++)
        check(ften_view_column(&tuples, c, &components[c], &error));

    derive(components);
    save(components);
    return EXIT_SUCCESS;
}
