/* Link ften_failing_allocator to make one of the library's allocations fail. */
#ifndef FTEN_TESTING_FAILING_ALLOCATOR_H
#define FTEN_TESTING_FAILING_ALLOCATOR_H

/* Counts down with each allocation, and the one that finds it at 0 fails. */
extern _Atomic int allocations_until_failure;

#endif
