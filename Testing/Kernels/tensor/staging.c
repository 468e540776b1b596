/* Copies between devices, with tensor/device.h replaced at link time. No GPU takes part: a
 * "device" address is a host address that faults unless its top bits are put right. */
#include "support/error.h"
#include "tensor/device.h"
#include "tensor/fixture.h"
#include "tensor/walk.h"

static int live_allocations;
static int calls_until_failure = -1;

static void *flip(int device, const void *address)
{
    return (void *)((uintptr_t)address ^ (uintptr_t)(device + 1) << 52);
}

static ften_status maybe_fail(ften_error *failure)
{
    return calls_until_failure-- == 0 ? ften_fail(failure, FTEN_DEVICE_FAILED, "injected")
                                      : FTEN_OK;
}

ften_status __wrap_ften_cuda_allocate(int device, int64_t bytes, void **data, ften_error *failure)
{
    FTEN_TRY(maybe_fail(failure));
    *data = flip(device, malloc((size_t)bytes)); // NOLINT(clang-analyzer-unix.Malloc)
    live_allocations++;
    return FTEN_OK;
}

void __wrap_ften_cuda_free(int device, void *data)
{
    free(flip(device, data));
    live_allocations--;
}

ften_status __wrap_ften_cuda_upload(int device, void *to, const void *from, int64_t bytes,
                                    ften_error *failure)
{
    FTEN_TRY(maybe_fail(failure));
    memcpy(flip(device, to), from, (size_t)bytes);
    return FTEN_OK;
}

ften_status __wrap_ften_cuda_download(int device, void *to, const void *from, int64_t bytes,
                                      ften_error *failure)
{
    FTEN_TRY(maybe_fail(failure));
    memcpy(to, flip(device, from), (size_t)bytes);
    return FTEN_OK;
}

ften_status __wrap_ften_cuda_copy(int device, const ften_copy *copy, ften_error *failure)
{
    FTEN_TRY(maybe_fail(failure));
    for (int index = 0; index < copy->count; index++) {
        ften_lane lane = copy->lanes[index];
        lane.source.data = flip(device, lane.source.data);
        lane.destination.data = flip(device, lane.destination.data);
        FTEN_TRY(ften_copy_on_cpu(&(ften_copy){&lane, 1, copy->inverse}, &(ften_run_options){0},
                                  &(ften_report){0}, failure));
    }
    return FTEN_OK;
}

/* Place 0 is the CPU, and the others are GPUs. */
static ften_view placed(ften_view view, int place)
{
    if (place) {
        view.device = (ften_device){FTEN_CUDA, place - 1};
        view.data = flip(place - 1, view.data);
    }
    return view;
}

TEST(any_layout_goes_between_any_devices)
{
    const char *runners[] = {"auto", "cpu", "cuda", "cuda:1"};
    for (int trial = 0; trial < 1000; trial++) {
        int64_t extents[] = {1 + random_below(5), 1 + random_below(5), 1 + random_below(5)};
        int rank = 1 + random_below(3);
        ften_dtype dtype = FTEN_BOOL + random_below(FTEN_COMPLEX128);
        ften_view from = scattered_view(dtype, rank, extents);
        ften_view to = scattered_view(dtype, rank, extents);
        ften_lane lane = {placed(from, trial % 3), placed(to, trial / 3 % 3), FTEN_IDENTITY};
        ften_run_options options = {.device = runners[trial / 9 % 4]};
        assert_ok(ften_copy_run(&(ften_copy){&lane, 1, false}, &options, NULL, &error));
        assert_same_bits(&from, &to);
        assert_int_equal(live_allocations, 0);
        release_buffers(NULL);
    }
}

TEST(a_tensor_moves_there_and_back)
{
    ften_view source = view_of(NULL, FTEN_COMPLEX128, EXTENTS(5, 3));
    ften_tensor *tensor;
    assert_ok(ften_tensor_from_view(&source, FTEN_NO_DTYPE, "cuda", &tensor, &error));
    assert_ok(ften_tensor_move(tensor, "cuda:1", &error));
    ften_tensor *like;
    assert_ok(ften_tensor_create_like(ften_tensor_view(tensor), NULL, &like, &error));
    assert_true(ften_device_equal(ften_tensor_view(like)->device, (ften_device){FTEN_CUDA, 1}));
    ften_tensor_free(like);
    assert_ok(ften_tensor_move(tensor, "cpu", &error));
    assert_int_equal(live_allocations, 0);
    assert_same_bits(ften_tensor_view(tensor), &source);
    ften_tensor_free(tensor);
}

TEST(host_arrays_stack_on_a_device_whichever_call_fails)
{
    ften_view u = view_of(NULL, FTEN_INT16, EXTENTS(50, 3));
    ften_view channels[4] = {scattered_view(FTEN_UINT8, EXTENTS(50))};
    for (int c = 0; c < 3; c++)
        assert_ok(ften_view_column(&u, c, &channels[1 + c], &error));
    const ften_affine affines[] = {{2, 1, 0}, {1, 0, 0}, {3, 0, 5}, {-1, 0, 0}};
    ften_view expected = view_of(NULL, FTEN_FLOAT32, EXTENTS(50, 4));
    ften_view found = view_of(NULL, FTEN_FLOAT32, EXTENTS(50, 4));
    assert_ok(ften_channels_stack(channels, 4, affines, &expected, 1, NULL, NULL, &error));
    ften_report report;
    int failures = 0;
    for (;; failures++) {
        report = (ften_report){0};
        calls_until_failure = failures;
        ften_status status =
            ften_channels_stack(channels, 4, affines, &found, 1,
                                &(ften_run_options){.device = "cuda"}, &report, &error);
        assert_int_equal(live_allocations, 0);
        if (status == FTEN_OK)
            break;
        assert_refused(status, FTEN_DEVICE_FAILED, "injected");
    }
    calls_until_failure = -1;
    assert_int_equal(failures,
                     7); /* three arrays: three allocations, three transfers, one kernel */
    assert_same_bits(&found, &expected);
    assert_int_equal(report.engine, FTEN_ENGINE_CUDA);
    assert_int_equal(report.bytes_to_device, 50 * 7);
    assert_int_equal(report.bytes_from_device, 50 * 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BUFFERS(any_layout_goes_between_any_devices),
        WITH_BUFFERS(a_tensor_moves_there_and_back),
        WITH_BUFFERS(host_arrays_stack_on_a_device_whichever_call_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
