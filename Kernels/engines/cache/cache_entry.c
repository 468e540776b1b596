#include "engines/cache/cache_entry.h"

#include "support/error.h"
#include "support/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

ften_status ften_cache_entry_init(ften_cache_entry *entry, const char *source,
                                  const char *const *target_flags, ften_error *error)
{
    FTEN_TRY(ften_compiler_find(target_flags, &entry->compiler, error));
    FTEN_TRY(ften_cache_folder(entry->folder, error));
    struct utsname system = {0};
    (void)uname(&system);
    ften_text key = {0};
    ften_text_append(&key, "%s ", system.machine);
    ften_compiler_describe(&entry->compiler, &key);
    entry->source_start = key.length;
    ften_text_append(&key, "%s", source);
    FTEN_TRY(ften_text_finish(&key, &entry->key, error));
    entry->hash = ften_hash_bytes(FTEN_HASH_START, entry->key, strlen(entry->key));
    (void)snprintf(entry->path, sizeof entry->path, "%s/" FTEN_CACHE_PREFIX "%016" PRIx64 ".so",
                   entry->folder, entry->hash);
    return FTEN_OK;
}

/* Of the next `length` bytes. False if there are fewer. */
static bool checksum(FILE *file, int64_t length, uint64_t *sum)
{
    *sum = FTEN_HASH_START;
    char buffer[4096];
    while (length > 0) {
        size_t wanted = length < (int64_t)sizeof buffer ? (size_t)length : sizeof buffer;
        if (fread(buffer, 1, wanted, file) != wanted)
            return false;
        *sum = ften_hash_bytes(*sum, buffer, wanted);
        length -= (int64_t)wanted;
    }
    return true;
}

static bool is_sound(FILE *file, const char *key)
{
    struct stat status;
    uint64_t computed;
    uint64_t stored;
    if (fstat(fileno(file), &status) != 0 || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH) ||
        !checksum(file, status.st_size - (int64_t)sizeof stored, &computed) ||
        fread(&stored, sizeof stored, 1, file) != 1 || stored != computed ||
        fseek(file, -(long)(strlen(key) + sizeof stored), SEEK_END) != 0)
        return false;
    while (*key && getc_unlocked(file) == (unsigned char)*key)
        key++;
    return !*key;
}

ften_entry_state ften_cache_entry_check(const ften_cache_entry *entry)
{
    FILE *file = fopen(entry->path, "rbe");
    if (!file)
        return FTEN_ENTRY_ABSENT;
    bool sound = is_sound(file, entry->key);
    (void)fclose(file);
    if (!sound) {
        (void)unlink(entry->path);
        return FTEN_ENTRY_DAMAGED;
    }
    /* Trimming goes by this time. */
    (void)utimensat(AT_FDCWD, entry->path, NULL, 0);
    return FTEN_ENTRY_SOUND;
}

static ften_status fail_to_write(const ften_cache_entry *entry, ften_error *error)
{
    return ften_fail(error, FTEN_SYSTEM_FAILED, "the kernel cache %s cannot be written: %s",
                     entry->folder, strerror(errno));
}

static ften_status write_source(const ften_cache_entry *entry, int descriptor, ften_error *error)
{
    bool written = dprintf(descriptor, "%s", entry->key + entry->source_start) >= 0;
    return close(descriptor) == 0 && written ? FTEN_OK : fail_to_write(entry, error);
}

static ften_status publish(const ften_cache_entry *entry, const char *library, ften_error *error)
{
    FILE *file = fopen(library, "a+be");
    if (!file)
        return fail_to_write(entry, error);
    uint64_t sum;
    long length = fputs(entry->key, file) >= 0 && fflush(file) == 0 ? ftell(file) : -1;
    bool sealed = length > 0 && fseek(file, 0, SEEK_SET) == 0 && checksum(file, length, &sum) &&
                  fseek(file, 0, SEEK_END) == 0 && fwrite(&sum, sizeof sum, 1, file) == 1 &&
                  fchmod(fileno(file), 0700) == 0;
    if (fclose(file) != 0 || !sealed || rename(library, entry->path) != 0)
        return fail_to_write(entry, error);
    return FTEN_OK;
}

ften_status ften_cache_entry_build(const ften_cache_entry *entry,
                                   bool (*keep_waiting)(void *context), void *context,
                                   ften_error *error)
{
    ften_compiler_files files;
    (void)snprintf(files.source, PATH_MAX, "%s/" FTEN_CACHE_PREFIX "XXXXXX.c", entry->folder);
    int descriptor = mkostemps(files.source, (int)strlen(".c"), O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_write(entry, error);
    int stem = (int)strlen(files.source) - 1;
    (void)snprintf(files.library, PATH_MAX, "%.*snew", stem, files.source);
    (void)snprintf(files.log, PATH_MAX, "%.*slog", stem, files.source);

    ften_status status = write_source(entry, descriptor, error);
    if (status == FTEN_OK)
        status = ften_compiler_run(&entry->compiler, &files, keep_waiting, context, error);
    if (status == FTEN_OK)
        status = publish(entry, files.library, error);
    (void)unlink(files.library);
    (void)unlink(files.log);
    (void)unlink(files.source);
    ften_cache_folder_trim(entry->folder);
    return status;
}
