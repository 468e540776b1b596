/* What the stand-in's files share. */
#ifndef STANDIN_INTERNAL_H
#define STANDIN_INTERNAL_H

#include "standin.h"

#include <cuda.h>
#include <stdbool.h>

enum {
    STANDIN_MAX_DEVICES = 8,
    STANDIN_NEWEST_ARCHITECTURE = 90
};

/* A cubin is the path of a shared library, and PTX is that path after this mark. */
#define STANDIN_PTX_MARK "PTX:"

/* Holds the one lock until the end of the function, and sets `is_failing` if the call is to fail.
 */
#define STANDIN_CALL(name)                                                                         \
    __attribute__((cleanup(standin_end_call))) const bool is_failing = standin_begin_call(#name)

/* For a call that does nothing when it fails. */
#define STANDIN_CALL_OR(name, failure)                                                             \
    STANDIN_CALL(name);                                                                            \
    if (is_failing)                                                                                \
    return failure

#define STANDIN_REQUIRE(condition, rule) ((condition) ? (void)0 : standin_abort(rule))

bool standin_begin_call(const char *name);
void standin_end_call(const bool *is_failing);
__attribute__((noreturn)) void standin_abort(const char *rule);
void standin_add(standin_counter counter, int64_t amount);
int64_t standin_setting(const char *name, int64_t otherwise);

int standin_architecture(void);

/* That of the calling thread's context, which must exist. */
int standin_current_device(void);

/* Opens or closes a device's memory to the stand-in's own code. Closing checks the guards. */
void standin_expose_memory(int device, bool is_exposed);
bool standin_is_device_memory(const void *address, size_t bytes);
bool standin_is_pinned_memory(const void *address, size_t bytes);

/* What a built kernel exports, under its name with "standin_" before it. */
typedef struct standin_kernel {
    unsigned long parameter_bytes;
    void (*run)(const void *parameter, const unsigned shape[6],
                const void *(*check_access)(const void *, unsigned long));
} standin_kernel;

#endif
