#include "tensor/fixture.h"

ften_error error;

void check_status(ften_status status, ften_status expected, const char *words, const char *file,
                  int line)
{
    if (status != expected || !strstr(error.message, words)) {
        print_error("status %d instead of %d, with: %s\n", status, expected, error.message);
        _fail(file, line);
    }
    error = (ften_error){0};
}

void check_near(long double value, long double expected, double tolerance, const char *file,
                int line)
{
    if (!(fabsl(value - expected) <= tolerance)) {
        print_error("%.19Lg is not within %g of %.19Lg\n", value, tolerance, expected);
        _fail(file, line);
    }
}

uint64_t random_bits(void)
{
    static uint64_t state = 20240607;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
}

int random_below(int limit)
{
    return (int)((random_bits() >> 32) % (uint64_t)limit);
}

static void *buffers[256];
static int buffer_count;

void *buffer(int64_t bytes)
{
    assert_true(buffer_count < COUNT(buffers));
    char *data = buffers[buffer_count++] = malloc(bytes ? (size_t)bytes : 1);
    for (int64_t at = 0; data && at < bytes; at += 8) {
        uint64_t bits = random_bits();
        memcpy(data + at, &bits, (size_t)(bytes - at < 8 ? bytes - at : 8));
    }
    return data;
}

int release_buffers(void **state)
{
    (void)state;
    while (buffer_count)
        free(buffers[--buffer_count]);
    return 0;
}

ften_shape shape_of(int rank, const int64_t *extents)
{
    ften_shape shape;
    assert_ok(ften_shape_make(rank, extents, &shape, &error));
    return shape;
}

ften_view view_of(void *data, ften_dtype dtype, int rank, const int64_t *extents)
{
    ften_view view = {data, dtype, HOST, shape_of(rank, extents)};
    if (!data)
        view.data = buffer(ften_shape_size(&view.shape) * (int64_t)ften_dtype_size(dtype));
    return view;
}

ften_view scattered_view(ften_dtype dtype, int rank, const int64_t *extents)
{
    int order[FTEN_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        int other = random_below(axis + 1);
        order[axis] = order[other];
        order[other] = axis;
    }
    ften_view view = {NULL, dtype, HOST, shape_of(rank, extents)};
    int64_t span = 1;
    int64_t start = 0;
    for (int place = 0; place < rank; place++) {
        int axis = order[place];
        int64_t stride = span + (random_below(5) == 0);
        bool reversed = random_below(6) == 0;
        view.shape.strides[axis] = reversed ? -stride : stride;
        start += reversed ? stride * (extents[axis] - 1) : 0;
        span += stride * (extents[axis] - 1);
    }
    int64_t size = (int64_t)ften_dtype_size(dtype);
    view.data = (char *)buffer(span * size) + start * size;
    return view;
}

char *element(const ften_view *view, int64_t index)
{
    int64_t offset = 0;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        offset += index % view->shape.extents[axis] * view->shape.strides[axis];
        index /= view->shape.extents[axis];
    }
    return (char *)view->data + offset * (int64_t)ften_dtype_size(view->dtype);
}

static long double load_half(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    long double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                            : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                           : ldexpl(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

long double load(ften_dtype dtype, const void *address)
{
    switch (dtype) {
    case FTEN_BOOL:
        return *(const uint8_t *)address != 0;
    case FTEN_INT8:
        return *(const int8_t *)address;
    case FTEN_UINT8:
        return *(const uint8_t *)address;
    case FTEN_INT16:
        return *(const int16_t *)address;
    case FTEN_UINT16:
        return *(const uint16_t *)address;
    case FTEN_INT32:
        return *(const int32_t *)address;
    case FTEN_UINT32:
        return *(const uint32_t *)address;
    case FTEN_INT64:
        return *(const int64_t *)address;
    case FTEN_UINT64:
        return *(const uint64_t *)address;
    case FTEN_FLOAT16:
        return load_half(*(const uint16_t *)address);
    case FTEN_FLOAT32:
        return *(const float *)address;
    default:
        return *(const double *)address;
    }
}

long double value_at(const ften_view *view, int64_t index)
{
    return load(view->dtype, element(view, index));
}

static long double rounded_to_half(long double value)
{
    if (!isfinite(value) || value == 0)
        return value;
    int step = (ilogbl(value) < -14 ? -14 : ilogbl(value)) - 10;
    value = ldexpl(rintl(ldexpl(value, -step)), step);
    return fabsl(value) > 65504 ? copysignl(INFINITY, value) : value;
}

long double rounded(ften_dtype dtype, long double value)
{
    if (dtype == FTEN_BOOL)
        return value != 0;
    if (dtype >= FTEN_FLOAT16)
        return dtype == FTEN_FLOAT16   ? rounded_to_half(value)
               : dtype == FTEN_FLOAT32 ? (float)value
                                       : (double)value;
    bool is_signed = *ften_dtype_name(dtype) == 'i';
    long double range = ldexpl(1, 8 * (int)ften_dtype_size(dtype) - is_signed);
    long double whole = fminl(fmaxl(rintl(value), is_signed ? -range : 0), range - 1);
    return isnan(value) || whole == 0 ? 0 : whole;
}

bool same_value(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void store_small(ften_dtype dtype, void *address, int value)
{
    int exponent = value ? ilogb(value) : 0;
    uint16_t half = value ? (uint16_t)(((exponent + 14) << 10) + (value << (10 - exponent))) : 0;
    size_t size = ften_dtype_size(dtype);
    if (dtype == FTEN_FLOAT32)
        *(float *)address = (float)value;
    else if (dtype == FTEN_FLOAT64)
        *(double *)address = value;
    else if (size == 1)
        *(uint8_t *)address = (uint8_t)(dtype == FTEN_BOOL ? value % 2 : value);
    else if (size == 2)
        *(uint16_t *)address = dtype == FTEN_FLOAT16 ? half : (uint16_t)value;
    else if (size == 4)
        *(int32_t *)address = value;
    else
        *(int64_t *)address = value;
}

void fill_small(const ften_view *view)
{
    ften_dtype real = ften_dtype_real(view->dtype);
    for (int64_t index = 0; index < ften_shape_size(&view->shape); index++)
        for (size_t part = 0; part < ften_dtype_size(view->dtype); part += ften_dtype_size(real))
            store_small(real, element(view, index) + part, random_below(101));
}

void assert_same_bits(const ften_view *a, const ften_view *b)
{
    assert_int_equal(a->dtype, b->dtype);
    int64_t size = ften_shape_size(&a->shape);
    assert_int_equal(size, ften_shape_size(&b->shape));
    for (int64_t index = 0; index < size; index++)
        if (memcmp(element(a, index), element(b, index), ften_dtype_size(a->dtype)) != 0)
            fail_msg("element %ld of %s differs", (long)index, ften_dtype_name(a->dtype));
}
