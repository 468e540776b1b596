/* ONNX Runtime, found and loaded at run time. Its wheels have no header, but its C interface is one
 * table of functions that only ever grows at the end, so a function's place in it never changes. */
#ifndef FTEN_MODEL_ONNX_LIBRARY_H
#define FTEN_MODEL_ONNX_LIBRARY_H

#include "fieldtensor/status.h"

/* Null, or a failure that must be released. */
typedef struct ften_ort_failure *ften_ort_status;

/* The place, our name and the parameters of each function that gives a status. Objects are opaque,
 * and enumerations are ints. */
#define FTEN_ORT_CALLS(X)                                                                          \
    X(3, create_env, (int severity, const char *name, void **env))                                 \
    X(6, disable_telemetry, (void *env))                                                           \
    X(7, create_session, (void *env, const void *path, void *settings, void **session))            \
    X(9, run,                                                                                      \
      (void *session, void *control, char **input_names, void **inputs, size_t input_count,        \
       char **output_names, size_t output_count, void **outputs))                                  \
    X(10, create_settings, (void **settings))                                                      \
    X(17, disable_memory_pattern, (void *settings))                                                \
    X(22, set_severity, (void *settings, int severity))                                            \
    X(24, set_threads, (void *settings, int threads))                                              \
    X(30, input_count, (void *session, size_t *count))                                             \
    X(31, output_count, (void *session, size_t *count))                                            \
    X(33, input_type, (void *session, size_t index, void **type))                                  \
    X(34, output_type, (void *session, size_t index, void **type))                                 \
    X(36, input_name, (void *session, size_t index, void *allocator, char **name))                 \
    X(37, output_name, (void *session, size_t index, void *allocator, char **name))                \
    X(39, create_control, (void **control))                                                        \
    X(41, set_run_severity, (void *control, int severity))                                         \
    X(46, terminate, (void *control))                                                              \
    X(49, wrap_tensor,                                                                             \
      (void *memory, void *data, size_t bytes, const int64_t *extents, size_t rank, int element,   \
       void **value))                                                                              \
    X(51, tensor_data, (void *value, void **data))                                                 \
    X(55, as_tensor_type, (void *type, void **tensor_type))                                        \
    X(60, element_of, (void *tensor_type, int *element))                                           \
    X(61, rank_of, (void *tensor_type, size_t *rank))                                              \
    X(62, extents_of, (void *tensor_type, int64_t *extents, size_t rank))                          \
    X(66, type_of, (void *value, void **type))                                                     \
    X(69, describe_host_memory, (int allocator_kind, int memory_kind, void **memory))              \
    X(76, free_name, (void *allocator, void *name))                                                \
    X(78, default_allocator, (void **allocator))                                                   \
    X(130, configure, (void *settings, const char *key, const char *value))                        \
    X(204, add_cuda, (void *settings, void *cuda))                                                 \
    X(205, create_cuda, (void **cuda))                                                             \
    X(206, configure_cuda, (void *cuda, const char **keys, const char **values, size_t count))

/* The same for those that release an object, and ignore null. */
#define FTEN_ORT_RELEASES(X)                                                                       \
    X(92, release_env)                                                                             \
    X(93, release_status)                                                                          \
    X(94, release_memory)                                                                          \
    X(95, release_session)                                                                         \
    X(96, release_value)                                                                           \
    X(97, release_control)                                                                         \
    X(98, release_type)                                                                            \
    X(100, release_settings)                                                                       \
    X(208, release_cuda)

typedef struct ften_ort {
    const char *version;
    const char *(*message_of)(ften_ort_status status);
    /* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define FTEN_ORT_CALL(place, name, parameters) ften_ort_status(*name) parameters;
#define FTEN_ORT_RELEASE(place, name) void (*name)(void *object);
    /* NOLINTEND(bugprone-macro-parentheses) */
    FTEN_ORT_CALLS(FTEN_ORT_CALL)
    FTEN_ORT_RELEASES(FTEN_ORT_RELEASE)
#undef FTEN_ORT_CALL
#undef FTEN_ORT_RELEASE
} ften_ort;

/* `folder` is as in ften_model_options. The library stays loaded. */
ften_status ften_ort_load(const char *folder, ften_ort *ort, ften_error *error);

/* Releases a failure, and gives it as `status` with its message. */
ften_status ften_ort_outcome(const ften_ort *ort, ften_ort_status failure, ften_status status,
                             ften_error *error);

#endif
