/* The cores that this process may use. */
#ifndef FTEN_SUPPORT_CORES_H
#define FTEN_SUPPORT_CORES_H

#include <pthread.h>
#include <sched.h>

typedef struct ften_cores {
    int online;
    int allowed; /* at least 1 */
#ifdef __linux__
    cpu_set_t mask; /* empty if the system would not tell */
#endif
} ften_cores;

void ften_cores_find(ften_cores *cores);

/* A new thread inherits its creator's cores, which may be fewer than the process's. */
void ften_cores_grant(const ften_cores *cores, pthread_t thread);

#endif
