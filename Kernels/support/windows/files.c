#include "support/hash.h"
#include "support/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Larger requests fail on some network drives. */
    MOST_BYTES_AT_ONCE = 32 << 20,
    /* Virus scanners and indexers hold a new file for a moment. */
    REPLACE_ATTEMPTS = 20,
    REPLACE_PAUSE_MILLISECONDS = 25,
    MOST_SECURITY_BYTES = 8192
};

static const int64_t nanoseconds_a_tick = 100, ticks_before_1970 = 116444736000000000;

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

bool ften_path_is_absolute(const char *path)
{
    return is_separator(path[0]) ? is_separator(path[1])
                                 : path[0] && path[1] == ':' && is_separator(path[2]);
}

int ften_folder_length(const char *path)
{
    int length = (int)strlen(path);
    while (length && !is_separator(path[length - 1]) && !(length == 2 && path[1] == ':'))
        length--;
    return length;
}

/* Shared in every way, so that others can do to it what they could on POSIX. Null on failure. */
static HANDLE open_path(const char *path, DWORD rights, DWORD creation, DWORD flags)
{
    ften_wide_text wide;
    if (!ften_widen_path(path, wide))
        return NULL;
    HANDLE file = CreateFileW(wide, rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, creation, flags, NULL);
    return file != INVALID_HANDLE_VALUE || ften_note_failure() ? file : NULL;
}

static HANDLE open_existing(const char *path, DWORD rights)
{
    return open_path(path, rights, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

char *ften_path_resolve(const char *path)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return NULL;
    ften_wide_text wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide, FTEN_PATH_SIZE, 0);
    CloseHandle(file);
    /* Some virtual drives cannot tell, and have no links either. */
    char text[FTEN_PATH_SIZE];
    if ((!length || length >= FTEN_PATH_SIZE) && !ften_widen_path(path, wide))
        return NULL;
    if (!ften_narrow(wide, text, sizeof text))
        return NULL;
    /* Messages show it, so it goes back to the form that users type. */
    if (strncmp(text, "\\\\?\\UNC\\", 8) == 0) {
        text[6] = '\\';
        return strdup(text + 6);
    }
    return strdup(strncmp(text, "\\\\?\\", 4) == 0 && text[5] == ':' ? text + 4 : text);
}

void ften_folder_visit(const char *folder, const char *pattern,
                       bool (*visit)(void *context, const char *name), void *context)
{
    char text[FTEN_PATH_SIZE];
    ften_wide_text wide;
    if (snprintf(text, sizeof text, "%s/%s", folder, pattern) >= FTEN_PATH_SIZE ||
        !ften_widen_path(text, wide))
        return;
    WIN32_FIND_DATAW entry;
    HANDLE entries = FindFirstFileW(wide, &entry);
    if (entries == INVALID_HANDLE_VALUE)
        return;
    do {
        bool is_hidden = entry.cFileName[0] == L'.' && pattern[0] != '.';
        if (!is_hidden && ften_narrow(entry.cFileName, text, sizeof text) && !visit(context, text))
            break;
    } while (FindNextFileW(entries, &entry));
    FindClose(entries);
}

int ften_descriptor_open(const char *path, ften_open_mode mode)
{
    HANDLE file = mode == FTEN_OPEN_NEW
                      ? open_path(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0)
                  : mode == FTEN_OPEN_UNLESS_LINK
                      ? open_path(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT)
                      : open_existing(path, GENERIC_READ);
    int descriptor = file ? _open_osfhandle((intptr_t)file, _O_NOINHERIT) : -1;
    if (file && descriptor < 0)
        CloseHandle(file);
    return descriptor;
}

static bool tell_facts(HANDLE file, ften_file_facts *facts)
{
    *facts = (ften_file_facts){.has_name = true};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION identity;
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO state;
    if (!GetFileInformationByHandle(file, &identity) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) ||
        !GetFileInformationByHandleEx(file, FileStandardInfo, &state, sizeof state))
        return ften_note_failure();
    *facts = (ften_file_facts){
        .is_regular = !state.Directory,
        .has_name = !state.DeletePending,
        .size = state.EndOfFile.QuadPart,
        .modified = (int64_t)((uint64_t)(times.LastWriteTime.QuadPart - ticks_before_1970) *
                              nanoseconds_a_tick),
        .version = {identity.dwVolumeSerialNumber,
                    (uint64_t)identity.nFileIndexHigh << 32 | identity.nFileIndexLow,
                    times.ChangeTime.QuadPart}};
    return true;
}

bool ften_descriptor_facts(int descriptor, ften_file_facts *facts)
{
    return tell_facts(handle_of(descriptor), facts);
}

static OVERLAPPED place_at(int64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int64_t ften_descriptor_move(int descriptor, bool writes, void *bytes, int64_t count,
                             int64_t offset)
{
    OVERLAPPED place = place_at(offset);
    DWORD some = count < MOST_BYTES_AT_ONCE ? (DWORD)count : MOST_BYTES_AT_ONCE, moved = 0;
    bool is_done = writes ? WriteFile(handle_of(descriptor), bytes, some, &moved, &place)
                          : ReadFile(handle_of(descriptor), bytes, some, &moved, &place);
    return is_done || GetLastError() == ERROR_HANDLE_EOF || ften_note_failure() ? (int64_t)moved
                                                                                : -1;
}

bool ften_descriptor_resize(int descriptor, int64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = size};
    return SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end) ||
           ften_note_failure();
}

bool ften_descriptor_sync(int descriptor)
{
    return FlushFileBuffers(handle_of(descriptor)) || ften_note_failure();
}

/* Locks here bar reading too, so this one is on a byte that no file has. */
bool ften_descriptor_try_lock(int descriptor, bool is_exclusive)
{
    OVERLAPPED place = place_at(INT64_MAX / 2);
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (is_exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    return LockFileEx(handle_of(descriptor), flags, 0, 1, 0, &place) || ften_note_failure();
}

bool ften_path_facts(const char *path, ften_file_facts *facts)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    bool is_told = file && tell_facts(file, facts);
    if (file)
        CloseHandle(file);
    return is_told;
}

bool ften_path_is_writable(const char *path)
{
    HANDLE file = open_existing(path, GENERIC_WRITE);
    return file && CloseHandle(file);
}

bool ften_path_remove(const char *path)
{
    ften_wide_text wide;
    return ften_widen_path(path, wide) && (DeleteFileW(wide) || ften_note_failure());
}

bool ften_path_replace(const char *from, const char *to)
{
    ften_wide_text wide_from, wide_to;
    if (!ften_widen_path(from, wide_from) || !ften_widen_path(to, wide_to))
        return false;
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        ften_note_failure();
        if (errno != EACCES && errno != EBUSY)
            return false;
        if (attempt == REPLACE_ATTEMPTS)
            break;
        Sleep(REPLACE_PAUSE_MILLISECONDS);
    }
    /* Windows says that access is denied when the file is merely open. Asking to have it alone
     * tells which. */
    HANDLE alone = CreateFileW(wide_to, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (alone == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION)
        errno = EBUSY;
    else if (alone != INVALID_HANDLE_VALUE)
        CloseHandle(alone);
    return false;
}

void ften_copy_permissions(const char *from, const char *to, int descriptor)
{
    (void)descriptor;
    _Alignas(void *) char security[MOST_SECURITY_BYTES];
    ften_wide_text wide;
    DWORD needed;
    if (ften_widen_path(from, wide) &&
        GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, security, sizeof security, &needed) &&
        ften_widen_path(to, wide))
        (void)SetFileSecurityW(wide, DACL_SECURITY_INFORMATION, security);
}

/* A folder cannot be locked, so a mutex is named after it. Handles fit an int. */
int ften_folder_lock_within(const char *folder, int milliseconds)
{
    ften_file_facts facts;
    if (!ften_path_facts(folder, &facts))
        return -1;
    char name[64];
    (void)snprintf(name, sizeof name, "fieldtensor-%016" PRIx64,
                   ften_hash_bytes(FTEN_HASH_START, facts.version, 2 * sizeof *facts.version));
    HANDLE mutex = CreateMutexA(NULL, FALSE, name);
    if (!mutex)
        return -1;
    (void)WaitForSingleObject(mutex, (DWORD)milliseconds);
    return HandleToLong(mutex);
}

void ften_folder_unlock(int lock)
{
    if (lock < 0)
        return;
    (void)ReleaseMutex(LongToHandle(lock));
    CloseHandle(LongToHandle(lock));
}
