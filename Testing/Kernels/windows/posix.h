/* What the tests use of POSIX and Windows lacks, or has only for ASCII names. Every test starts
 * with this file there. The library does not. */
#ifndef FTEN_TESTING_WINDOWS_POSIX_H
#define FTEN_TESTING_WINDOWS_POSIX_H

#include <direct.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

FILE *utf8_fopen(const char *path, const char *mode);
int utf8_chdir(const char *path);
int utf8_rmdir(const char *path);
int utf8_unlink(const char *path);
char *mkdtemp(char *pattern);

#define fopen utf8_fopen
#define chdir utf8_chdir
#define rmdir utf8_rmdir
#define unlink utf8_unlink
#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#define sysconf(page_size) 4096

#endif
