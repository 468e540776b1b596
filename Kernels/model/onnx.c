#include "model/onnx.h"

#include "dataset/report.h"
#include "mesh/box.h"
#include "model/onnx_library.h"
#include "model/watched_call.h"
#include "support/file.h"
#include "support/prefix_error.h"
#include "support/threads.h"
#include "tensor/copy.h"
#include "tensor/layout.h"

#ifdef _WIN32
#include "support/windows/wide.h"
#endif

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    ONLY_FATAL = 4 /* the severity from which it logs */
};

/* By ONNX's number for each type. */
static const struct element {
    ften_dtype dtype;
    const char *unsupported;
} elements[] = {{.unsupported = "no tensor"}, {.dtype = FTEN_FLOAT32},
                {.dtype = FTEN_UINT8},        {.dtype = FTEN_INT8},
                {.dtype = FTEN_UINT16},       {.dtype = FTEN_INT16},
                {.dtype = FTEN_INT32},        {.dtype = FTEN_INT64},
                {.unsupported = "text"},      {.dtype = FTEN_BOOL},
                {.dtype = FTEN_FLOAT16},      {.dtype = FTEN_FLOAT64},
                {.dtype = FTEN_UINT32},       {.dtype = FTEN_UINT64},
                {.unsupported = "complex64"}, {.unsupported = "complex128"},
                {.unsupported = "bfloat16"},  {.unsupported = "of 8 bits or fewer"}};

static const int last_element = sizeof elements / sizeof *elements - 1;

typedef struct session {
    ften_ort ort;
    void *env, *settings, *session, *control, *memory, *allocator;
    char *input_name, *output_name;
    void *input, *answer;
    ften_ort_status outcome;
} session;

/* Needs `self` and `error`. */
#define CALL(name, ...)                                                                            \
    ften_ort_outcome(&self->ort, self->ort.name(__VA_ARGS__), FTEN_BAD_FILE, error)

static void close_session(void *context)
{
    session *self = context;
    const ften_ort *ort = &self->ort;
    char *names[] = {self->input_name, self->output_name};
    for (int i = 0; i < 2; i++)
        if (names[i])
            ort->release_status(ort->free_name(self->allocator, names[i]));
    ort->release_value(self->answer);
    ort->release_control(self->control);
    ort->release_memory(self->memory);
    ort->release_session(self->session);
    ort->release_settings(self->settings);
    ort->release_env(self->env);
}

static ften_status read_tensor_type(const session *self, void *type, const char *role,
                                    ften_model_port *port, ften_error *error)
{
    void *tensor;
    int element = 0;
    size_t rank;
    FTEN_TRY(CALL(as_tensor_type, type, &tensor));
    if (tensor)
        FTEN_TRY(CALL(element_of, tensor, &element));
    const struct element *known = &elements[ften_clamp(element, 0, last_element)];
    if (!known->dtype)
        return ften_fail(error, FTEN_BAD_TYPE,
                         "its %s is %s, but must be a tensor of float16, float32, float64, "
                         "integers or bool",
                         role, known->unsupported);
    FTEN_TRY(CALL(rank_of, tensor, &rank));
    if (rank > FTEN_MAX_RANK)
        return ften_fail(error, FTEN_BAD_SHAPE, "its %s has %d axes", role, (int)rank);
    *port = (ften_model_port){.dtype = known->dtype, .rank = (int)rank};
    return CALL(extents_of, tensor, port->extents, rank);
}

/* Releases the type. */
static ften_status read_port(const session *self, void *type, const char *role,
                             ften_model_port *port, ften_error *error)
{
    ften_status status = read_tensor_type(self, type, role, port, error);
    self->ort.release_type(type);
    return status;
}

static void infer(void *context)
{
    session *self = context;
    self->outcome = self->ort.run(self->session, self->control, &self->input_name, &self->input, 1,
                                  &self->output_name, 1, &self->answer);
}

/* It ends after the operator that is running. */
static void stop(void *context)
{
    const session *self = context;
    self->ort.release_status(self->ort.terminate(self->control));
}

static ften_status run(void *context, const ften_view *input, const ften_run_options *options,
                       ften_view *answer, ften_error *error)
{
    session *self = context;
    self->ort.release_value(self->answer);
    self->answer = NULL;
    int element = last_element;
    while (element && elements[element].dtype != input->dtype)
        element--;
    FTEN_TRY(CALL(wrap_tensor, self->memory, input->data, (size_t)ften_view_bytes(input),
                  input->shape.extents, (size_t)input->shape.rank, element, &self->input));
    bool is_complete = ften_call_watched(infer, stop, self, options);
    self->ort.release_value(self->input);
    ften_status status = ften_ort_outcome(&self->ort, self->outcome, FTEN_BAD_SHAPE, error);
    if (!is_complete)
        return ften_fail(error, FTEN_ABORTED, "the run was aborted");
    FTEN_TRY(status);

    void *type;
    ften_model_port port;
    FTEN_TRY(CALL(type_of, self->answer, &type));
    FTEN_TRY(read_port(self, type, "output", &port, error));
    *answer = (ften_view){.dtype = port.dtype};
    FTEN_TRY(ften_shape_make(port.rank, port.extents, &answer->shape, error));
    return CALL(tensor_data, self->answer, &answer->data);
}

static ften_status make_settings(session *self, int threads, ften_error *error)
{
    self->ort.release_settings(self->settings);
    self->settings = NULL;
    FTEN_TRY(CALL(create_settings, &self->settings));
    FTEN_TRY(CALL(set_severity, self->settings, ONLY_FATAL));
    FTEN_TRY(CALL(set_threads, self->settings, threads));
    /* A pattern would take a second tile's worth of memory. */
    FTEN_TRY(CALL(disable_memory_pattern, self->settings));
    FTEN_TRY(CALL(configure, self->settings, "session.load_model_format", "ONNX"));
    /* Its threads would spin while ours copy the next tile. */
    return CALL(configure, self->settings, "session.force_spinning_stop", "1");
}

static ften_status create_session(session *self, const char *path, ften_error *error)
{
#ifdef _WIN32
    ften_wide_text wide;
    if (!ften_widen_path(path, wide))
        return ften_fail_system(error);
    return CALL(create_session, self->env, wide, self->settings, &self->session);
#else
    return CALL(create_session, self->env, path, self->settings, &self->session);
#endif
}

static ften_status add_gpu(const session *self, const ften_run_options *options, void *cuda,
                           ften_device *device, ften_error *error)
{
    FTEN_TRY(ften_choose_device(options, *device, device, error));
    char number[FTEN_DEVICE_NAME_SIZE];
    (void)snprintf(number, sizeof number, "%d", device->index);
    /* TF32 would round float32 to 10 bits. */
    const char *keys[] = {"device_id", "use_tf32"}, *values[] = {number, "0"};
    FTEN_TRY(CALL(configure_cuda, cuda, keys, values, 2));
    return CALL(add_cuda, self->settings, cuda);
}

/* Leaves the settings for the CPU where "auto" finds no GPU, and says why if the runtime is one for
 * GPUs. */
static ften_status choose_device(session *self, ften_execution *execution)
{
    ften_error *error = &execution->error;
    ften_report *report = &execution->report->run;
    ften_run_options options = execution->options;
    bool is_auto = !options.device || strcmp(options.device, "auto") == 0;
    options.device = is_auto ? "cuda" : options.device;
    ften_device device;
    FTEN_TRY(ften_device_parse(options.device, &device, error));
    report->threads = ften_thread_count(options.threads, options.node_rank_count);
    FTEN_TRY(make_settings(self, report->threads, error));
    if (device.kind == FTEN_CPU)
        return FTEN_OK;
    void *cuda;
    if (CALL(create_cuda, &cuda) != FTEN_OK)
        return is_auto ? FTEN_OK
                       : ften_fail(error, FTEN_NO_DEVICE,
                                   "Device is %s, but this ONNX Runtime has no CUDA; install "
                                   "onnxruntime-gpu in place of onnxruntime",
                                   options.device);
    device = (ften_device){.kind = FTEN_CPU};
    ften_status status = add_gpu(self, &options, cuda, &device, error);
    self->ort.release_cuda(cuda);
    if (status == FTEN_OK) {
        report->device = device;
        return FTEN_OK;
    }
    error->status = FTEN_NO_DEVICE;
    status = ften_prefix_error(FTEN_NO_DEVICE, error, "ONNX Runtime cannot use a GPU");
    if (!is_auto)
        return status;
    memcpy(report->fallback, error->message, sizeof report->fallback);
    return make_settings(self, report->threads, error);
}

/* A runtime for GPUs may only find out here that there is none. */
static ften_status load(session *self, ften_execution *execution, const char *path)
{
    ften_error *error = &execution->error;
    ften_report *report = &execution->report->run;
    const char *device = execution->options.device;
    int descriptor;
    int64_t size;
    FTEN_TRY(ften_file_open(path, &descriptor, &size, error));
    close(descriptor);
    ften_status status = create_session(self, path, error);
    if (status == FTEN_OK || report->device.kind == FTEN_CPU ||
        (device && strcmp(device, "auto") != 0))
        return status;
    memcpy(report->fallback, error->message, sizeof report->fallback);
    report->device = (ften_device){.kind = FTEN_CPU};
    FTEN_TRY(make_settings(self, report->threads, error));
    return create_session(self, path, error);
}

static ften_status read_ports(session *self, ften_execution *execution, ften_model *model)
{
    ften_error *error = &execution->error;
    size_t inputs, outputs;
    FTEN_TRY(CALL(input_count, self->session, &inputs));
    FTEN_TRY(CALL(output_count, self->session, &outputs));
    if (inputs != 1)
        return ften_fail(error, FTEN_BAD_SHAPE,
                         "it has %d inputs, but must take all arrays as the channels of one",
                         (int)inputs);
    void *type;
    FTEN_TRY(CALL(input_name, self->session, 0, self->allocator, &self->input_name));
    FTEN_TRY(CALL(input_type, self->session, 0, &type));
    FTEN_TRY(read_port(self, type, "input", &model->input, error));
    FTEN_TRY(CALL(output_name, self->session, 0, self->allocator, &self->output_name));
    FTEN_TRY(CALL(output_type, self->session, 0, &type));
    FTEN_TRY(read_port(self, type, "output", &model->output, error));
    if (outputs == 1)
        return FTEN_OK;
    const char *note;
    FTEN_TRY(ften_print_text(execution, &note,
                             "of the model's %d outputs only the first, \"%s\", is used",
                             (int)outputs, self->output_name));
    return ften_report_note(execution, note);
}

ften_status ften_onnx_open(ften_execution *execution, const char *path, const char *runtime_folder,
                           ften_model *model)
{
    ften_error *error = &execution->error;
    session *self;
    FTEN_TAKE(execution, self, 1);
    FTEN_TRY(ften_ort_load(runtime_folder, &self->ort, error));
    FTEN_TRY(ften_release_later(execution, close_session, self));
    FTEN_TRY(CALL(create_env, ONLY_FATAL, "fieldtensor", &self->env));
    FTEN_TRY(CALL(disable_telemetry, self->env));
    FTEN_TRY(CALL(default_allocator, &self->allocator));
    FTEN_TRY(CALL(describe_host_memory, 0, 0, &self->memory));
    FTEN_TRY(CALL(create_control, &self->control));
    FTEN_TRY(CALL(set_run_severity, self->control, ONLY_FATAL));
    FTEN_TRY(choose_device(self, execution));
    *model = (ften_model){.context = self, .run = run};
    ften_status status = load(self, execution, path);
    if (status == FTEN_OK)
        status = read_ports(self, execution, model);
    return ften_prefix_error(status, error, "cannot use \"%s\" as a model", path);
}
