/* Rows that are long enough to have an interior, and every way in which it can meet the shell. */
#include "compiled_engine.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char program_text[] = "shifted = at(f, -3, 1, 0) - 2 * at(f, 37, 0, -1)\n"
                                   "sloped = at(f, 1) * indexY + indexX - indexZ\n";
static const char gather_text[] =
    "rough = read(f, indexX + f / 4 - 12, f / 2 - 20, indexZ)\n"
    "smooth = read(f, indexX * 1.03125 - 2, indexY + indexX / 16 - 3)";

typedef struct field {
    const int64_t *size;
    ften_border border;
    float *values;
} field;

/* -1 beyond a zero border. */
static int64_t mapped(ften_border border, int64_t position, int64_t length)
{
    while (position < 0 || position >= length) {
        if (border == FTEN_BORDER_ZERO)
            return -1;
        if (border == FTEN_BORDER_EDGE || length == 1)
            return position < 0 ? 0 : length - 1;
        if (border == FTEN_BORDER_PERIODIC)
            position += position < 0 ? length : -length;
        else
            position = position < 0 ? -position : 2 * (length - 1) - position;
    }
    return position;
}

static float value_at(const field *f, int64_t x, int64_t y, int64_t z)
{
    x = mapped(f->border, x, f->size[0]);
    y = mapped(f->border, y, f->size[1]);
    z = mapped(f->border, z, f->size[2]);
    return x < 0 || y < 0 || z < 0 ? 0 : f->values[(z * f->size[1] + y) * f->size[0] + x];
}

static bool is_right(const field *f, bool gathers, float *const results[2])
{
    bool all = true;
    for (int64_t i = 0; i < f->size[0] * f->size[1] * f->size[2]; i++) {
        int64_t x = i % f->size[0], y = i / f->size[0] % f->size[1],
                z = i / f->size[0] / f->size[1];
        double own = f->values[i];
        if (gathers)
            all &= results[0][i] ==
                       value_at(f, lround((double)x + own / 4 - 12), lround(own / 2 - 20), z) &&
                   results[1][i] == value_at(f, lround((double)x * 1.03125 - 2),
                                             lround((double)y + (double)x / 16 - 3), z);
        else
            all &=
                results[0][i] == value_at(f, x - 3, y + 1, z) - 2 * value_at(f, x + 37, y, z - 1) &&
                results[1][i] == value_at(f, x + 1, y, z) * (float)y + (float)(x - z);
    }
    return all;
}

static void check(const ften_program *program, field f, bool gathers, ften_engine engine)
{
    const int64_t *size = f.size;
    size_t count = (size_t)(size[0] * size[1] * size[2]);
    f.values = malloc(count * sizeof(float));
    float *results[] = {malloc(count * sizeof(float)), malloc(count * sizeof(float))};
    for (size_t i = 0; i < count; i++)
        f.values[i] = (float)(i * 37 % 101);
    ften_view view = {.data = f.values, .dtype = FTEN_FLOAT32, .shape = {1, {(int64_t)count}, {1}}};
    ften_grid grid = {.whole = {{0, size[0] - 1, 0, size[1] - 1, 0, size[2] - 1}},
                      .spacing = {1, 1, 1}};
    ften_piece piece = {.grid = &grid,
                        .extent = grid.whole,
                        .fields = &(ften_field){.components = &view},
                        .outputs = (void *[]){results[0], results[1]}};
    ften_run_options options = {.device = "cpu", .cpu_engine = engine, .threads = 3};
    ften_report report = {0};
    char what[128];
    (void)snprintf(what, sizeof what, "%dx%dx%d, border %d, gathers %d, %s", (int)size[0],
                   (int)size[1], (int)size[2], f.border, gathers, ften_engine_name(engine));
    scene_check(what, ften_program_run(program, &piece, &options, &report, NULL) == FTEN_OK &&
                          report.engine == engine && is_right(&f, gathers, results));
    free(f.values);
    free(results[0]);
    free(results[1]);
}

int main(void)
{
    static const int64_t sizes[][3] = {{256, 21, 3}, {257, 70, 20}, {150, 9, 2},
                                       {700, 3, 2},  {2100, 3, 2},  {33, 50, 2}};
    ften_field_type type = {.name = "f", .dtype = FTEN_FLOAT32, .components = 1};
    for (int i = 0; i < 2 * (FTEN_BORDER_ZERO + 1); i++) {
        ften_border border = (ften_border)(i / 2);
        bool gathers = i % 2;
        ften_program *program = NULL;
        ften_error error = {0};
        ften_program_compile(gathers ? gather_text : program_text, &type, 1,
                             &(ften_compile_options){.borders = {border, border, border}}, &program,
                             &error);
        scene_check(error.message, program);
        for (size_t n = 0; program && n < 2 * COUNT_OF(sizes); n++)
            check(program, (field){sizes[n / 2], border, NULL}, gathers,
                  n % 2 ? COMPILED_IF_POSSIBLE : FTEN_ENGINE_INTERPRETER);
        ften_program_free(program);
    }
    return scene_finish();
}
