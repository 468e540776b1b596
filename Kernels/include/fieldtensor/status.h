/* How every call of the library reports failure. The library never aborts, exits or prints. */
#ifndef FIELDTENSOR_STATUS_H
#define FIELDTENSOR_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef _WIN32
#define FTEN_VISIBLE __attribute__((visibility("default")))
#elif defined FTEN_BUILDING
#define FTEN_VISIBLE __declspec(dllexport)
#else
#define FTEN_VISIBLE
#endif

#ifdef __cplusplus
#define FTEN_API extern "C" FTEN_VISIBLE
#else
#define FTEN_API extern FTEN_VISIBLE
#endif

typedef enum ften_status {
    FTEN_OK = 0,
    FTEN_BAD_ARGUMENT,
    FTEN_BAD_SHAPE,
    FTEN_BAD_TYPE,
    FTEN_BAD_PROGRAM,  /* the text is wrong, or does not suit the data */
    FTEN_UNKNOWN_NAME, /* the text is well formed, but names an array that is not there */
    FTEN_BAD_FILE,
    FTEN_TOO_LARGE, /* past a documented limit, or a size that overflows */
    FTEN_NO_MEMORY,
    FTEN_NO_DEVICE,
    FTEN_DEVICE_FAILED,
    FTEN_SYSTEM_FAILED,
    FTEN_ABORTED,
    FTEN_WANTS_STEP /* no fault: make the call again with the time step that its report names */
} ften_status;

enum {
    FTEN_MESSAGE_SIZE = 1024
};

/* Filled by a call that fails, untouched otherwise. Every `ften_error *` parameter may be null. */
typedef struct ften_error {
    ften_status status;
    int line;   /* in the program text, from 1; 0 when the fault has no place there */
    int column; /* in characters, from 1 */
    int length; /* characters at fault */
    char message[FTEN_MESSAGE_SIZE]; /* UTF-8, ready to show; it repeats the place */
} ften_error;

/* The library's version, such as "1.0.0". The text is static. */
FTEN_API const char *ften_version(void);

#endif
