/* Device memory, and pinned host memory. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PINNED = -1,
    ALIGNMENT = 256,
    GUARD_BYTES = 1 << 20,
    POISON = 0xFF /* a NaN in every floating-point type */
};

/* A guard, whole pages that end as soon after the data as alignment allows, and a guard. */
typedef struct block {
    struct block *next;
    int device;
    unsigned char *pages;
    size_t page_bytes;
    unsigned char *data;
    size_t bytes;
} block;

static block *blocks;
static int64_t used_bytes[STANDIN_MAX_DEVICES];

static size_t round_up(size_t bytes, size_t step)
{
    return (bytes + step - 1) / step * step;
}

static int64_t total_bytes(void)
{
    return standin_setting("FTEN_STANDIN_MEMORY", (int64_t)4 << 30);
}

static void protect(const block *memory, bool is_exposed)
{
    STANDIN_REQUIRE(mprotect(memory->pages, memory->page_bytes,
                             is_exposed ? PROT_READ | PROT_WRITE : PROT_NONE) == 0,
                    "mprotect works");
}

static void *add_block(int device, size_t bytes)
{
    size_t page_bytes = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
    unsigned char *mapping = mmap(NULL, page_bytes + (size_t)2 * GUARD_BYTES, PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block *added = malloc(sizeof *added);
    STANDIN_REQUIRE(added && mapping != MAP_FAILED, "the host has the memory");
    unsigned char *pages = mapping + GUARD_BYTES;
    *added = (block){
        blocks, device, pages, page_bytes, pages + page_bytes - round_up(bytes, ALIGNMENT), bytes};
    blocks = added;
    protect(added, true);
    if (device != PINNED) {
        memset(pages, POISON, page_bytes);
        protect(added, false);
    }
    return added->data;
}

static block remove_block(uintptr_t address)
{
    block **link = &blocks;
    while (*link && (uintptr_t)(*link)->data != address)
        link = &(*link)->next;
    STANDIN_REQUIRE(*link, "free only what was allocated, and once");
    block removed = **link;
    free(*link);
    *link = removed.next;
    munmap(removed.pages - GUARD_BYTES, removed.page_bytes + (size_t)2 * GUARD_BYTES);
    return removed;
}

static bool is_poison(const unsigned char *first, const unsigned char *end)
{
    while (first < end && *first == POISON)
        first++;
    return first == end;
}

void standin_expose_memory(int device, bool is_exposed)
{
    for (const block *each = blocks; each; each = each->next) {
        if (each->device != device)
            continue;
        STANDIN_REQUIRE(is_exposed ||
                            (is_poison(each->pages, each->data) &&
                             is_poison(each->data + each->bytes, each->pages + each->page_bytes)),
                        "write only within an allocation");
        protect(each, is_exposed);
    }
}

static const block *block_around(const void *address, size_t bytes)
{
    for (const block *each = blocks; each; each = each->next)
        if ((uintptr_t)address >= (uintptr_t)each->data &&
            (uintptr_t)address + bytes <= (uintptr_t)each->data + each->bytes)
            return each;
    return NULL;
}

bool standin_is_device_memory(const void *address, size_t bytes)
{
    const block *found = block_around(address, bytes);
    return found && found->device != PINNED;
}

bool standin_is_pinned_memory(const void *address, size_t bytes)
{
    const block *found = block_around(address, bytes);
    return found && found->device == PINNED;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    STANDIN_CALL_OR(cuDeviceTotalMem, CUDA_ERROR_UNKNOWN);
    (void)dev;
    *bytes = (size_t)total_bytes();
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total)
{
    STANDIN_CALL_OR(cuMemGetInfo, CUDA_ERROR_UNKNOWN);
    int64_t left = total_bytes() - used_bytes[standin_current_device()];
    *free = left > 0 ? (size_t)left : 0;
    *total = (size_t)total_bytes();
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    STANDIN_CALL_OR(cuMemAlloc, CUDA_ERROR_OUT_OF_MEMORY);
    int device = standin_current_device();
    if (!bytesize)
        return CUDA_ERROR_INVALID_VALUE;
    standin_add(STANDIN_ALLOCATION_CALLS, 1);
    if ((int64_t)bytesize > total_bytes() - used_bytes[device] ||
        (int64_t)bytesize > standin_setting("FTEN_STANDIN_LARGEST", INT64_MAX))
        return CUDA_ERROR_OUT_OF_MEMORY;
    *dptr = (uintptr_t)add_block(device, bytesize);
    used_bytes[device] += (int64_t)bytesize;
    standin_add(STANDIN_ALLOCATIONS, 1);
    standin_add(STANDIN_DEVICE_BYTES, (int64_t)bytesize);
    return CUDA_SUCCESS;
}

/* It does not wait, so queued work that uses the memory will break a rule. */
CUresult cuMemFree(CUdeviceptr dptr)
{
    STANDIN_CALL(cuMemFree);
    block removed = remove_block(dptr);
    STANDIN_REQUIRE(removed.device != PINNED, "cuMemFree takes device memory");
    used_bytes[removed.device] -= (int64_t)removed.bytes;
    standin_add(STANDIN_ALLOCATIONS, -1);
    standin_add(STANDIN_DEVICE_BYTES, -(int64_t)removed.bytes);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned int Flags)
{
    STANDIN_CALL_OR(cuMemHostAlloc, CUDA_ERROR_OUT_OF_MEMORY);
    (void)Flags;
    standin_current_device();
    *pp = add_block(PINNED, bytesize);
    standin_add(STANDIN_PINNED_BUFFERS, 1);
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *p)
{
    STANDIN_CALL(cuMemFreeHost);
    STANDIN_REQUIRE(remove_block((uintptr_t)p).device == PINNED,
                    "cuMemFreeHost takes pinned memory");
    standin_add(STANDIN_PINNED_BUFFERS, -1);
    return is_failing ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}
