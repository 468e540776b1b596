#include "support/windows/wide.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

static const struct {
    DWORD code;
    int cause;
} causes[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_NETPATH, ENOENT},
    {ERROR_BAD_NET_NAME, ENOENT},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_USER_MAPPED_FILE, EBUSY},
    {ERROR_LOCK_VIOLATION, EWOULDBLOCK},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_FILE_TOO_LARGE, EFBIG},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
    {ERROR_OUTOFMEMORY, ENOMEM},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
    {ERROR_INVALID_NAME, EILSEQ},
    {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
};

bool ften_note_failure(void)
{
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i].code == code)
            errno = causes[i].cause;
    return false;
}

const char *ften_explain_errno(int cause)
{
    return cause == EBUSY || cause == EWOULDBLOCK ? "the file is open, here or in another program"
           : cause == EILSEQ ? "the name has a character that Windows does not allow"
                             : strerror(cause);
}

bool ften_widen(const char *text, ften_wide_text wide)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, FTEN_PATH_SIZE) ||
           ften_note_failure();
}

bool ften_widen_path(const char *path, ften_wide_text wide)
{
    static const wchar_t long_share[] = L"\\\\?\\UNC";
    /* A colon would name a hidden stream of another file. */
    if (strchr(path + ften_folder_length(path), ':')) {
        errno = EILSEQ;
        return false;
    }
    ften_wide_text given, full;
    if (!ften_widen(path, given))
        return false;
    DWORD length = GetFullPathNameW(given, FTEN_PATH_SIZE, full, NULL);
    if (!length || length + wcslen(long_share) >= FTEN_PATH_SIZE) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    bool is_share = full[0] == L'\\';
    bool stays = length < MAX_PATH || (is_share && (full[2] == L'?' || full[2] == L'.'));
    wcscpy(wide, stays ? L"" : is_share ? long_share : L"\\\\?\\");
    wcscat(wide, full + (!stays && is_share));
    return true;
}

bool ften_narrow(const wchar_t *wide, char *text, int size)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL) || ften_note_failure();
}
