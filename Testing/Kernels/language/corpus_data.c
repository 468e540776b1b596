#include "corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const ften_field_type field_types[CORPUS_FIELD_COUNT] = {
    {.name = "a", .components = 1},
    {.name = "b", .components = 1},
    {.name = "x", .components = 1},
    {.name = "p", .components = 1},
    {.name = "n", .components = 1, .dtype = FTEN_UINT8},
    {.name = "U", .components = 3},
    {.name = "V", .components = 3},
    {.name = "W", .components = 2},
    {.name = "S", .components = 6},
    {.name = "G", .components = 9},
    {.name = "T", .components = 5, .dtype = FTEN_INT16},
    {.name = "gain", .components = 1, .dtype = FTEN_FLOAT64, .role = FTEN_FIELD_UNIFORM}};

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory) {
        (void)fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static double next_fraction(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static double next_value(char field, int64_t index, uint64_t *state)
{
    static const double special[] = {NAN, INFINITY, -INFINITY, -0.0,  0,    1,   -1,
                                     0.5, -2.5,     1e-41,     -1e30, 1e30, 1e7, 90};
    double fraction = next_fraction(state);
    if (field == 'x' && index % 3 == 0)
        return special[(size_t)(index / 3) % (sizeof special / sizeof *special)];
    switch (field) {
    case 'p':
        return 0.1 + 0.8 * fraction;
    case 'n':
        return 5 * fraction;
    case 'T':
        return 200 * fraction - 100;
    default:
        return 4 * fraction - 2;
    }
}

static void store(void *values, ften_dtype dtype, int64_t index, double value)
{
    if (dtype == FTEN_UINT8)
        ((uint8_t *)values)[index] = (uint8_t)value;
    else if (dtype == FTEN_INT16)
        ((int16_t *)values)[index] = (int16_t)value;
    else if (dtype == FTEN_FLOAT32)
        ((float *)values)[index] = (float)value;
    else
        ((double *)values)[index] = value;
}

static void fill_field(corpus_data *data, int field)
{
    ften_field_type *type = &data->types[field];
    *type = field_types[field];
    type->dtype = type->dtype ? type->dtype : data->real;
    int64_t samples = type->role == FTEN_FIELD_UNIFORM ? 1 : data->samples;
    size_t size = ften_dtype_size(type->dtype);
    char *values = allocate((size_t)(samples * type->components) * size);
    uint64_t state = 1000U * (uint64_t)field + 1;
    for (int64_t i = 0; i < samples * type->components; i++)
        store(values, type->dtype, i, next_value(type->name[0], i, &state));
    bool is_planar = type->name[0] == 'V';
    data->views[field][0].data = values;
    for (int c = 0; c < type->components; c++)
        data->views[field][c] =
            (ften_view){.data = values + (size_t)(is_planar ? c * samples : c) * size,
                        .dtype = type->dtype,
                        .shape = {1, {samples}, {is_planar ? 1 : type->components}}};
    data->fields[field].components = data->views[field];
}

corpus_data *corpus_data_create(ften_dtype real, int64_t nx, int64_t ny, int64_t nz)
{
    corpus_data *data = allocate(sizeof *data);
    data->real = real;
    data->samples = nx * ny * nz;
    data->grid = (ften_grid){.whole = {{-2, nx - 3, 1, ny, 0, nz - 1}},
                             .origin = {1, -2, 0.5},
                             .spacing = {0.5, 0.3, 1.25}};
    data->piece = (ften_piece){
        .grid = &data->grid, .extent = data->grid.whole, .fields = data->fields, .time = 2.5};
    for (int field = 0; field < CORPUS_FIELD_COUNT; field++)
        fill_field(data, field);
    return data;
}

void corpus_data_free(corpus_data *data)
{
    for (int field = 0; field < CORPUS_FIELD_COUNT; field++)
        free(data->views[field][0].data);
    free(data);
}

ften_status corpus_compile(const corpus_program *entry, const corpus_data *data,
                           ften_program **program, ften_error *error)
{
    ften_compile_options options = {.precision = data->real};
    memcpy(options.borders, entry->borders, sizeof options.borders);
    return ften_program_compile(entry->text, data->types, CORPUS_FIELD_COUNT, &options, program,
                                error);
}

int64_t corpus_output_length(const ften_output *output, int64_t samples)
{
    return (output->is_uniform ? 1 : samples) * output->components;
}

double corpus_output_value(const ften_output *output, const void *buffer, int64_t index)
{
    if (output->dtype == FTEN_UINT8)
        return ((const uint8_t *)buffer)[index];
    if (output->dtype == FTEN_INT32)
        return ((const int32_t *)buffer)[index];
    return output->dtype == FTEN_FLOAT32 ? ((const float *)buffer)[index]
                                         : ((const double *)buffer)[index];
}

void **corpus_outputs_create(const ften_program *program, int64_t samples)
{
    int count = ften_program_output_count(program);
    void **outputs = allocate(((size_t)count + 1) * sizeof *outputs);
    for (int i = 0; i < count; i++) {
        const ften_output *output = ften_program_output(program, i);
        size_t bytes =
            (size_t)corpus_output_length(output, samples) * ften_dtype_size(output->dtype);
        outputs[i] = memset(allocate(bytes), 0x5A, bytes);
    }
    return outputs;
}

void corpus_outputs_free(void **outputs)
{
    for (void **output = outputs; *output; output++)
        free(*output);
    free(outputs);
}
