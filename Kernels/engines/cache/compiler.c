#include "engines/cache/compiler.h"

#include "support/error.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60,
    MOST_ARGUMENTS = 32,
    POLL_NANOSECONDS = 2000000
};

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define LINKED_WITH "-lSystem" /* its linker insists */
#else
#define LINKED_WITH "-nostdlib" /* so a compiler alone is enough */
#endif

/* None may change a value. */
static const char *const flags[] = {
    "-std=gnu11", "-O2",     "-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector",
    "-fPIC",      "-shared", LINKED_WITH,         "-pipe",           "-w",
    NULL};

static bool try_path(ften_compiler *compiler, const char *folder, int folder_length,
                     const char *name)
{
    struct stat file;
    int length = snprintf(compiler->path, sizeof compiler->path, "%.*s%s%s", folder_length, folder,
                          folder_length ? "/" : "", name);
    if (length >= PATH_MAX || stat(compiler->path, &file) != 0 || !S_ISREG(file.st_mode) ||
        access(compiler->path, X_OK) != 0)
        return false;
    compiler->size = file.st_size;
    compiler->modified = file.st_mtime;
    return true;
}

static bool search_path(ften_compiler *compiler, const char *name)
{
    /* Relative folders are passed over: a data folder's own `cc` must not run. */
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        if (*folder == '/' && try_path(compiler, folder, length, name))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

ften_status ften_compiler_find(const char *const *target_flags, ften_compiler *compiler,
                               ften_error *error)
{
    const char *name = getenv("FIELDTENSOR_CC");
    name = name && *name ? name : "cc";
    compiler->target_flags = target_flags;
    compiler->seconds_allowed =
        ften_positive_setting("FIELDTENSOR_COMPILE_SECONDS", DEFAULT_SECONDS);
    if (strchr(name, '/') ? try_path(compiler, "", 0, name) : search_path(compiler, name))
        return FTEN_OK;
    return ften_fail(error, FTEN_SYSTEM_FAILED,
                     "there is no C compiler \"%s\"; install one, or name it in FIELDTENSOR_CC",
                     name);
}

static int list_command(const ften_compiler *compiler, const char *arguments[MOST_ARGUMENTS])
{
    int count = 0;
    arguments[count++] = compiler->path;
    for (const char *const *flag = flags; *flag; flag++)
        arguments[count++] = *flag;
    for (const char *const *flag = compiler->target_flags; *flag; flag++)
        arguments[count++] = *flag;
    return count;
}

void ften_compiler_describe(const ften_compiler *compiler, ften_text *text)
{
    const char *arguments[MOST_ARGUMENTS];
    int count = list_command(compiler, arguments);
    for (int i = 0; i < count; i++)
        ften_text_append(text, "%s ", arguments[i]);
    ften_text_append(text, "%" PRId64 " %" PRId64 "\n", compiler->size, compiler->modified);
}

/* In a process group of its own, so that its children can be ended with it. Returns an errno. */
static int spawn(const ften_compiler *compiler, const ften_compiler_files *files, pid_t *process)
{
    const char *arguments[MOST_ARGUMENTS] = {0};
    int count = list_command(compiler, arguments);
    arguments[count++] = "-o";
    arguments[count++] = files->library;
    arguments[count] = files->source;

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int failure = ENOMEM;
    if (posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, files->log, O_WRONLY | O_CREAT,
                                         0600) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0)
        failure = posix_spawn(process, compiler->path, &actions, &attributes,
                              (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void end_process(pid_t process)
{
    kill(-process, SIGKILL);
    while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static ften_status describe_failure(const ften_compiler *compiler, const char *log_path,
                                    ften_error *error)
{
    char said[FTEN_MESSAGE_SIZE] = "";
    FILE *log = fopen(log_path, "re");
    if (log) {
        said[fread(said, 1, sizeof said - 1, log)] = '\0';
        (void)fclose(log);
    }
    return ften_fail(error, FTEN_SYSTEM_FAILED, "%s failed: %s", compiler->path, said);
}

ften_status ften_compiler_run(const ften_compiler *compiler, const ften_compiler_files *files,
                              bool (*keep_waiting)(void *context), void *context, ften_error *error)
{
    pid_t process;
    int failure = spawn(compiler, files, &process);
    if (failure)
        return ften_fail(error, FTEN_SYSTEM_FAILED, "%s cannot be started: %s", compiler->path,
                         strerror(failure));
    double deadline = seconds_now() + compiler->seconds_allowed;
    /* It stays 0 if the host ignores SIGCHLD; then the library's presence alone tells. */
    int outcome = 0;
    while (waitpid(process, &outcome, WNOHANG) == 0) {
        if (!keep_waiting(context)) {
            end_process(process);
            return ften_fail(error, FTEN_ABORTED, "the run was aborted");
        }
        if (seconds_now() > deadline) {
            end_process(process);
            return ften_fail(error, FTEN_SYSTEM_FAILED, "%s did not finish within %d s",
                             compiler->path, compiler->seconds_allowed);
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    if (outcome != 0 || access(files->library, R_OK) != 0)
        return describe_failure(compiler, files->log, error);
    return FTEN_OK;
}
