/* Copies on the device give the CPU's bits, for every pair of element types. */
#include "harness.h"

#include "fieldtensor/tensor.h"
#include "tensor/copy.h"

#include <math.h>
#include <string.h>

enum {
    TYPES = FTEN_FLOAT64 - FTEN_BOOL + 1,
    COUNT = 1200
};

static const double corners[] = {
    NAN,       INFINITY,    0,       0.5,    1,         1.5,           2.5,     127.5,
    128.5,     255.5,       32767.5, 65504,  65519.9,   65520,         65535.5, 0x1p31,
    0x1p32,    0x1p53,      0x1p63,  0x1p64, 1e39,      0x1p-14,       0x1p-24, 0x1p-25,
    0x1.8p-24, 0x1.ffep-15, 1e-46,   1e-310, 0x1.002p0, 0x1.00200001p0};

static ften_view row_of(void *data, ften_dtype dtype)
{
    return (ften_view){.data = data, .dtype = dtype, .shape = {1, {COUNT}, {1}}};
}

/* The corners, with both signs, and then random bits. */
static void fill(const ften_view *view)
{
    uint32_t state = view->dtype;
    for (size_t i = 0; i < COUNT * ften_dtype_size(view->dtype); i++) {
        state = state * 1664525U + 1013904223U;
        ((uint8_t *)view->data)[i] = (uint8_t)(state >> (view->dtype == FTEN_BOOL ? 31 : 24));
    }
    double values[2 * LENGTH(corners)];
    for (int i = 0; i < LENGTH(values); i++)
        values[i] = i % 2 ? -corners[i / 2] : corners[i / 2];
    ften_view start = *view;
    start.shape.extents[0] = LENGTH(values);
    REQUIRE(ften_view_unflatten(&start, values, FTEN_FLOAT64, LENGTH(values), NULL) == FTEN_OK);
}

static bool have_same_values(const ften_view *expected, const ften_view *got)
{
    double a[COUNT], b[COUNT];
    size_t size = ften_dtype_size(got->dtype);
    REQUIRE(ften_view_flatten(expected, a, FTEN_FLOAT64, COUNT, NULL) == FTEN_OK);
    REQUIRE(ften_view_flatten(got, b, FTEN_FLOAT64, COUNT, NULL) == FTEN_OK);
    for (size_t i = 0; i < COUNT; i++)
        if (memcmp((char *)expected->data + i * size, (char *)got->data + i * size, size) != 0 &&
            !(isnan(a[i]) && isnan(b[i]))) {
            printf("element %zu is %a, not %a\n", i, b[i], a[i]);
            return false;
        }
    return true;
}

/* One copy has a lane for each pair, which takes several launches. */
static void check_conversions(ften_affine affine, bool inverse)
{
    static uint64_t sources[TYPES][COUNT], results[2][TYPES * TYPES][COUNT];
    static ften_lane lanes[2][TYPES * TYPES];
    for (int from = 0; from < TYPES; from++) {
        ften_view source = row_of(sources[from], FTEN_BOOL + from);
        fill(&source);
        for (int way = 0; way < 2; way++)
            for (int to = 0, lane = from * TYPES; to < TYPES; to++, lane++)
                lanes[way][lane] =
                    (ften_lane){source, row_of(results[way][lane], FTEN_BOOL + to), affine};
    }
    for (int way = 0; way < 2; way++) {
        ften_report report = {0};
        REQUIRE(ften_copy_run(&(ften_copy){lanes[way], TYPES * TYPES, inverse},
                              &(ften_run_options){.device = way ? "cuda" : "cpu"}, &report,
                              NULL) == FTEN_OK);
        CHECK(report.device.kind == (way ? FTEN_CUDA : FTEN_CPU));
    }
    for (int i = 0; i < TYPES * TYPES; i++) {
        if (have_same_values(&lanes[0][i].destination, &lanes[1][i].destination))
            continue;
        printf("FAIL %s to %s, scale %g, inverse %d\n", ften_dtype_name(lanes[0][i].source.dtype),
               ften_dtype_name(lanes[0][i].destination.dtype), affine.scale, inverse);
        failures++;
    }
}

/* Reverses the order of the axes, and the direction of the slowest. */
static ften_view turned(ften_view view)
{
    ften_shape shape = view.shape;
    view.data = (char *)view.data +
                (shape.extents[0] - 1) * shape.strides[0] * (int64_t)ften_dtype_size(view.dtype);
    shape.strides[0] *= -1;
    for (int axis = 0; axis < shape.rank; axis++) {
        view.shape.extents[axis] = shape.extents[shape.rank - 1 - axis];
        view.shape.strides[axis] = shape.strides[shape.rank - 1 - axis];
    }
    return view;
}

static void check_strides(int rank, ften_dtype dtype)
{
    static const int64_t extents[] = {3, 2, 5, 2, 3, 2, 2, 3};
    static float values[2 * 2160], expected[2 * 2160];
    for (int i = 0; i < LENGTH(values); i++)
        values[i] = (float)i;
    ften_view host = {.data = values, .dtype = dtype, .shape = {.rank = rank}};
    int64_t size = 1;
    for (int axis = rank - 1; axis >= 0; size *= extents[axis--]) {
        host.shape.extents[axis] = extents[axis];
        host.shape.strides[axis] = size;
    }
    ften_tensor *moved, *copied;
    REQUIRE(ften_tensor_from_view(&host, dtype, NULL, &moved, NULL) == FTEN_OK);
    REQUIRE(ften_tensor_move(moved, "cuda", NULL) == FTEN_OK);
    ften_view on_host = turned(host), on_device = turned(*ften_tensor_view(moved));
    REQUIRE(ften_tensor_from_view(&on_device, FTEN_NO_DTYPE, NULL, &copied, NULL) == FTEN_OK);
    CHECK(ften_tensor_view(copied)->device.kind == FTEN_CUDA);
    REQUIRE(ften_tensor_move(copied, "cpu", NULL) == FTEN_OK);
    REQUIRE(ften_view_flatten(&on_host, expected, dtype, size, NULL) == FTEN_OK);
    CHECK(memcmp(ften_tensor_view(copied)->data, expected, (size_t)size * ften_dtype_size(dtype)) ==
          0);
    ften_tensor_free(moved);
    ften_tensor_free(copied);
}

static void check_moves_between_devices(void)
{
    double values[COUNT];
    ften_view host = row_of(values, FTEN_FLOAT64);
    fill(&host);
    ften_tensor *tensor;
    REQUIRE(ften_tensor_from_view(&host, FTEN_NO_DTYPE, "cuda:1", &tensor, NULL) == FTEN_OK);
    CHECK(ften_tensor_move(tensor, "cuda:2", NULL) == FTEN_NO_DEVICE);
    CHECK(ften_tensor_view(tensor)->device.index == 1);
    CHECK(ften_tensor_move(tensor, "cuda:0", NULL) == FTEN_OK);
    CHECK(ften_tensor_view(tensor)->device.index == 0);
    CHECK(ften_tensor_move(tensor, "cpu", NULL) == FTEN_OK);
    CHECK(have_same_values(&host, ften_tensor_view(tensor)));
    ften_tensor_free(tensor);
}

static void check_that_ranks_take_gpus_in_turn(void)
{
    double values[COUNT], copied[COUNT];
    ften_lane lane = {row_of(values, FTEN_FLOAT64), row_of(copied, FTEN_FLOAT64), FTEN_IDENTITY};
    fill(&lane.source);
    for (int rank = 0; rank < 3; rank++) {
        ften_run_options options = {.device = "cuda", .node_rank = rank, .node_rank_count = 3};
        ften_report report = {0};
        CHECK(ften_copy_run(&(ften_copy){&lane, 1, false}, &options, &report, NULL) == FTEN_OK);
        CHECK(report.device.kind == FTEN_CUDA && report.device.index == rank % 2);
        CHECK(have_same_values(&lane.source, &lane.destination));
    }
}

int main(void)
{
    setenv("FTEN_STANDIN_DEVICES", "2", 1);
    printf("on %s\n", device_name());
    const ften_affine affine = {.scale = 0.3, .bias = -1.5, .center = 7};
    check_conversions(FTEN_IDENTITY, false);
    check_conversions(affine, false);
    check_conversions(affine, true);
    for (int rank = 1; rank <= FTEN_MAX_RANK; rank++)
        check_strides(rank, rank == 4 ? FTEN_COMPLEX64 : FTEN_FLOAT32);
    if (is_on_standin()) {
        check_moves_between_devices();
        check_that_ranks_take_gpus_in_turn();
        CHECK(counted(STANDIN_ALLOCATIONS) == 0);
    }
    return failures != 0;
}
