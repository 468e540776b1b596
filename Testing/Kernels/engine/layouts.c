/* Inputs of every type and layout are read in place, and nothing outside a buffer is touched: each
 * one ends, or starts, at a page that faults. */
#include "compiled_engine.h"
#include "scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_COMPONENTS = 10
};

typedef enum layout {
    INTERLEAVED,
    PLANAR,
    REVERSED,
    TRANSPOSED,
    LAYOUT_COUNT
} layout;

typedef struct setup {
    ften_dtype dtype, real;
    layout order;
    int components;
    const int64_t *size;
    bool guards_start;
    bool is_shifted;
    ften_engine engine;
} setup;

typedef struct guarded {
    char *mapping, *data;
    size_t bytes;
} guarded;

static guarded allocate_guarded(size_t bytes, bool guards_start)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = (bytes + page - 1) / page * page;
    char *mapping = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(mapping + page, usable, PROT_READ | PROT_WRITE);
    return (guarded){mapping, mapping + page + (guards_start ? 0 : usable - bytes),
                     usable + 2 * page};
}

static int value_at(const setup *with, int64_t sample, int component)
{
    int value = (int)((sample * 7 + (int64_t)component * 13) % 101);
    return with->dtype == FTEN_BOOL ? value % 2 : value;
}

static void store(void *element, ften_dtype dtype, int value)
{
    int exponent = value ? 31 - __builtin_clz((unsigned)value) : 0;
    if (dtype == FTEN_FLOAT16)
        *(uint16_t *)element =
            (uint16_t)(value ? ((exponent + 14) << 10) + (value << (10 - exponent)) : 0);
    else if (dtype == FTEN_FLOAT32)
        *(float *)element = (float)value;
    else if (dtype == FTEN_FLOAT64)
        *(double *)element = value;
    else /* little-endian, and not negative */
        memcpy(element, &(int64_t){value}, ften_dtype_size(dtype));
}

static ften_view lay_out(const setup *with, char *data, int component)
{
    const int64_t *size = with->size;
    int64_t count = size[0] * size[1] * size[2];
    int64_t step = with->order == PLANAR     ? 1
                   : with->order == REVERSED ? -with->components
                                             : with->components;
    int64_t start =
        with->order == PLANAR ? component * count : component + (step < 0 ? (1 - count) * step : 0);
    int64_t bytes = (int64_t)ften_dtype_size(with->dtype);
    ften_view view = {.data = data + start * bytes,
                      .dtype = with->dtype,
                      .shape = {3,
                                {size[2], size[1], size[0]},
                                {step * size[0] * size[1], step * size[0], step}}};
    int64_t *strides = view.shape.strides;
    if (with->order == TRANSPOSED)
        memcpy(strides, (int64_t[]){step, step * size[2], step * size[2] * size[1]},
               3 * sizeof *strides);
    for (int64_t i = 0; i < count; i++) {
        int64_t offset = i % size[0] * strides[2] + i / size[0] % size[1] * strides[1] +
                         i / size[0] / size[1] * strides[0];
        store((char *)view.data + offset * bytes, with->dtype, value_at(with, i, component));
    }
    return view;
}

static bool is_right(const setup *with, const void *result)
{
    const int64_t *size = with->size;
    for (int64_t i = 0; i < size[0] * size[1] * size[2] * with->components; i++) {
        int64_t sample = i / with->components;
        int component = (int)(i % with->components);
        int64_t next = sample + (sample % size[0] < size[0] - 1);
        int64_t below = sample - (sample >= size[0] * size[1] ? size[0] * size[1] : 0);
        double expected = with->is_shifted ? value_at(with, next, component) -
                                                 2 * value_at(with, below, component)
                                           : value_at(with, sample, component) + 0.5;
        if ((with->real == FTEN_FLOAT32 ? ((const float *)result)[i]
                                        : ((const double *)result)[i]) != expected)
            return false;
    }
    return true;
}

static void check(const setup *with)
{
    const int64_t *size = with->size;
    size_t count = (size_t)(size[0] * size[1] * size[2] * with->components);
    guarded input = allocate_guarded(count * ften_dtype_size(with->dtype), with->guards_start);
    guarded output = allocate_guarded(count * ften_dtype_size(with->real), with->guards_start);
    ften_view views[MOST_COMPONENTS];
    for (int component = 0; component < with->components; component++)
        views[component] = lay_out(with, input.data, component);
    mprotect(input.mapping + sysconf(_SC_PAGESIZE), input.bytes - 2 * (size_t)sysconf(_SC_PAGESIZE),
             PROT_READ);

    ften_grid grid = {.whole = {{0, size[0] - 1, 0, size[1] - 1, 0, size[2] - 1}}};
    ften_piece piece = {.grid = &grid,
                        .extent = grid.whole,
                        .fields = &(ften_field){.components = views},
                        .outputs = (void *[]){output.data}};
    ften_field_type type = {.name = "f", .dtype = with->dtype, .components = with->components};
    ften_program *program;
    ften_report report = {0};
    bool passed =
        ften_program_compile(
            with->is_shifted ? "at(f, 1) - at(f, 0, 0, -1) - at(f, 0, 0, -1)" : "f + 0.5", &type, 1,
            &(ften_compile_options){.precision = with->real}, &program, NULL) == FTEN_OK &&
        ften_program_run(program, &piece,
                         &(ften_run_options){.device = "cpu", .cpu_engine = with->engine}, &report,
                         NULL) == FTEN_OK &&
        report.engine == with->engine && is_right(with, output.data);
    char what[128];
    (void)snprintf(what, sizeof what, "%s x%d in %s, layout %d, %dx%dx%d, shifted %d, %s",
                   ften_dtype_name(with->dtype), with->components, ften_dtype_name(with->real),
                   with->order, (int)size[0], (int)size[1], (int)size[2], with->is_shifted,
                   ften_engine_name(with->engine));
    scene_check(what, passed);
    ften_program_free(program);
    munmap(input.mapping, input.bytes);
    munmap(output.mapping, output.bytes);
}

static void check_sizes(setup with)
{
    static const int64_t sizes[][3] = {{1, 1, 1},  {7, 1, 1},  {32, 2, 2}, {33, 3, 2},
                                       {2, 40, 3}, {1, 2, 35}, {700, 1, 2}};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        with.size = sizes[i / 4];
        with.guards_start = i & 1;
        with.is_shifted = i & 2;
        check(&with);
    }
}

/* Each is a kernel to build, so there is one for each way of reading and of writing. */
static void check_kernels(void)
{
    static const struct {
        ften_dtype dtype, real;
        int components;
    } kinds[] = {{FTEN_FLOAT32, FTEN_FLOAT32, 3}, {FTEN_FLOAT32, FTEN_FLOAT32, 4},
                 {FTEN_FLOAT32, FTEN_FLOAT32, 5}, {FTEN_FLOAT32, FTEN_FLOAT32, 9},
                 {FTEN_FLOAT64, FTEN_FLOAT64, 6}, {FTEN_FLOAT32, FTEN_FLOAT64, 3},
                 {FTEN_UINT8, FTEN_FLOAT32, 3},   {FTEN_INT16, FTEN_FLOAT64, 1},
                 {FTEN_UINT32, FTEN_FLOAT32, 2}};
    static const int64_t sizes[][3] = {{201, 9, 2}, {2, 40, 3}, {1100, 2, 2}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes) * COUNT_OF(kinds); i++) {
        size_t kind = i / 2 / COUNT_OF(sizes);
        check(&(setup){kinds[kind].dtype, kinds[kind].real, INTERLEAVED, kinds[kind].components,
                       sizes[i / 2 % COUNT_OF(sizes)], i & 1, true, COMPILED_IF_POSSIBLE});
    }
}

int main(void)
{
    for (ften_dtype real = FTEN_FLOAT32; real <= FTEN_FLOAT64; real++)
        for (ften_dtype dtype = FTEN_BOOL; dtype <= FTEN_FLOAT64; dtype++)
            for (layout order = INTERLEAVED; order < LAYOUT_COUNT; order++)
                for (int components = 1; components <= (dtype == real ? MOST_COMPONENTS : 2);
                     components++)
                    check_sizes((setup){.dtype = dtype,
                                        .real = real,
                                        .order = order,
                                        .components = components,
                                        .engine = FTEN_ENGINE_INTERPRETER});
    check_kernels();
    return scene_finish();
}
