/* A long call that shows no progress of its own, and can only be told to stop. */
#ifndef FTEN_MODEL_WATCHED_CALL_H
#define FTEN_MODEL_WATCHED_CALL_H

#include "fieldtensor/run.h"

/* Does `work` on another thread while this one keeps asking the progress callback, and calls `stop`
 * if that aborts. Returns once the work has ended: false if it was stopped. */
bool ften_call_watched(void (*work)(void *), void (*stop)(void *), void *context,
                       const ften_run_options *options);

#endif
