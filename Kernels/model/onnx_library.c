#include "model/onnx_library.h"

#include "fieldtensor/model.h"
#include "support/error.h"
#include "support/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TABLE_VERSION = 11, /* the first with all of our functions */
    MESSAGE_PLACE = 2
};

/* Windows has an old copy of its own, which a bare name would find. */
#if defined _WIN32
static const char file_pattern[] = "onnxruntime.dll", system_name[] = "";
#elif defined __APPLE__
static const char file_pattern[] = "libonnxruntime.*dylib", system_name[] = "libonnxruntime.dylib";
#else
static const char file_pattern[] = "libonnxruntime.so*", system_name[] = "libonnxruntime.so.1";
#endif

typedef void (*any_function)(void);

typedef struct entrance {
    const any_function *(*table)(uint32_t version);
    const char *(*version)(void);
} entrance;

typedef struct search {
    char folder[FTEN_PATH_SIZE];
    char path[FTEN_PATH_SIZE];
} search;

static bool take_file(void *context, const char *name)
{
    search *self = context;
    if (snprintf(self->path, sizeof self->path, "%s/%s", self->folder, name) >= FTEN_PATH_SIZE)
        *self->path = 0;
    return false;
}

static ften_status open_in(const char *folder, void **library, ften_error *error)
{
    search self = {"", ""};
    const char *const below[] = {"/capi", ""};
    for (int i = 0; i < 2 && !*self.path; i++)
        if (snprintf(self.folder, sizeof self.folder, "%s%s", folder, below[i]) < FTEN_PATH_SIZE)
            ften_folder_visit(self.folder, file_pattern, take_file, &self);
    *library = *self.path ? ften_library_open(self.path) : NULL;
    if (*self.path && !*library)
        return ften_fail(error, FTEN_SYSTEM_FAILED, "cannot load ONNX Runtime: %s",
                         ften_library_failure());
    return FTEN_OK;
}

static ften_status open_library(const char *folder, void **library, ften_error *error)
{
    if (folder)
        FTEN_TRY(open_in(folder, library, error));
    else
        *library = *system_name ? ften_library_open(system_name) : NULL;
    if (!*library)
        return ften_fail(
            error, FTEN_SYSTEM_FAILED,
            "an .onnx file needs ONNX Runtime, which is not %s%s; run \"pip install -U "
            "onnxruntime\", and for the C++ plugin set FIELDTENSOR_ONNXRUNTIME to that package's "
            "folder",
            folder ? "in " : "installed", folder ? folder : "");
    return FTEN_OK;
}

/* Its official builds would report to their maker, and read this as they start. */
static void keep_offline(void)
{
    static char setting[] = "ORT_DISABLE_TELEMETRY=1";
    if (!getenv("ORT_DISABLE_TELEMETRY"))
        (void)putenv(setting);
}

ften_status ften_ort_load(const char *folder, ften_ort *ort, ften_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_offline);
    void *library;
    char *setting = ften_environment_copy("FIELDTENSOR_ONNXRUNTIME");
    ften_status status = open_library(setting && *setting ? setting : folder, &library, error);
    free(setting);
    FTEN_TRY(status);

    const entrance *(*enter)(void);
    void *symbol = ften_library_symbol(library, "OrtGetApiBase");
    memcpy(&enter, &symbol, sizeof enter);
    const any_function *table = symbol ? enter()->table(TABLE_VERSION) : NULL;
    if (!table)
        return ften_fail(error, FTEN_SYSTEM_FAILED,
                         "this ONNX Runtime is too old; run \"pip install -U onnxruntime\"");
    ort->version = enter()->version();
#define TAKE_RELEASE(place, name) memcpy(&ort->name, &table[place], sizeof ort->name);
#define TAKE_CALL(place, name, parameters) TAKE_RELEASE(place, name)
    TAKE_RELEASE(MESSAGE_PLACE, message_of)
    FTEN_ORT_CALLS(TAKE_CALL)
    FTEN_ORT_RELEASES(TAKE_RELEASE)
    return FTEN_OK;
}

ften_status ften_onnx_runtime_find(const char *runtime_folder, char found[FTEN_MESSAGE_SIZE],
                                   ften_error *error)
{
    ften_ort ort;
    FTEN_TRY(ften_ort_load(runtime_folder, &ort, error));
    char path[FTEN_PATH_SIZE];
    ften_error text;
    ften_describe(&text, FTEN_OK, "%s in %s", ort.version,
                  ften_library_path(ort.version, path) ? path : "this process");
    memcpy(found, text.message, sizeof text.message);
    return FTEN_OK;
}

ften_status ften_ort_outcome(const ften_ort *ort, ften_ort_status failure, ften_status status,
                             ften_error *error)
{
    if (!failure)
        return FTEN_OK;
    const char *message = ort->message_of(failure);
    int length = (int)strlen(message);
    while (length && message[length - 1] == '\n')
        length--;
    ften_describe(error, status, "%.*s", length, message);
    ort->release_status(failure);
    return status;
}
