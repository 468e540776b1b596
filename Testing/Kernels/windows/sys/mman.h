/* Anonymous pages, with which tests guard their buffers. */
#ifndef FTEN_TESTING_WINDOWS_SYS_MMAN_H
#define FTEN_TESTING_WINDOWS_SYS_MMAN_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    PROT_NONE,
    PROT_READ,
    PROT_WRITE
};

#define mmap(address, bytes, ...) VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS)
#define mprotect(address, bytes, rights)                                                           \
    VirtualProtect(address, bytes, (rights) == PROT_READ ? PAGE_READONLY : PAGE_READWRITE,         \
                   &(DWORD){0})
#define munmap(address, bytes) VirtualFree(address, 0, MEM_RELEASE)

#endif
