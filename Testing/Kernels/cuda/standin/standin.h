/* A stand-in for the CUDA driver and NVRTC, for tests on machines without a GPU. It is never
 * installed, and what runs on it is not a GPU result.
 *
 * It is libcuda.so.1 and libnvrtc.so.13 in the folder `cuda-standin` of the build tree (in CMake,
 * $<TARGET_FILE_DIR:ften_standin_driver>). Put that folder first in LD_LIBRARY_PATH before the
 * process starts. These variables are read afresh at every call, so a test may change them:
 *
 *   FTEN_STANDIN_DEVICES  how many there are, up to 8; 1 by default. With 0, cuInit fails.
 *   FTEN_STANDIN_MEMORY   bytes on each; 4 GiB by default.
 *   FTEN_STANDIN_LARGEST  the largest allocation that succeeds, however much is said to be free.
 *   FTEN_STANDIN_SM       the architecture; 90 by default, which is the newest that its NVRTC
 * knows. FTEN_STANDIN_SM_COUNT multiprocessors; 3 by default. FTEN_STANDIN_FAIL "cuLaunchKernel:2"
 * fails the second call of that function from now on,
 *                         "*:7" the seventh call of any, and "*:7+" that one and all after it.
 *                         A failed wait loses the queued work, as a fault would.
 *   FTEN_STANDIN_SOURCES  a folder that gets a copy of every kernel's source.
 *
 * Kernels are the emitted CUDA text, built by the host's C compiler and run thread by thread.
 * Device memory starts poisoned, lies between guards, and faults when host code touches it. Copies
 * and launches run only when something waits for them or for their stream. Any misuse aborts the
 * process. */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdint.h>

#define STANDIN_DEVICE_NAME "FieldTensor test stand-in (not a GPU)"

typedef enum standin_counter {
    /* What is held now: */
    STANDIN_ALLOCATIONS,
    STANDIN_DEVICE_BYTES,
    STANDIN_PINNED_BUFFERS,
    STANDIN_EVENTS,
    STANDIN_STREAMS,
    STANDIN_MODULES,
    STANDIN_PROGRAMS,
    STANDIN_PUSHED_CONTEXTS,
    STANDIN_QUEUED,
    /* What has happened so far: */
    STANDIN_CALLS,
    STANDIN_COMPILATIONS,
    STANDIN_LAUNCHES,
    STANDIN_ALLOCATION_CALLS,
    STANDIN_OVERLAPS, /* uploads queued beside a kernel and a download, on three streams */
    STANDIN_INJECTED_FAILURES,
    STANDIN_COUNTERS
} standin_counter;

/* Exported by libcuda.so.1, for dlsym or ctypes. */
int64_t standin_count(standin_counter counter);

#endif
