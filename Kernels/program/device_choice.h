/* Where a stage runs, and where it goes if that fails. */
#ifndef FTEN_PROGRAM_DEVICE_CHOICE_H
#define FTEN_PROGRAM_DEVICE_CHOICE_H

#include "program/stage.h"

/* With a null `run->stage` there is nothing to compute, and only a named device is checked. */
ften_status ften_run_on_chosen_device(const ften_stage_run *run, ften_error *error);

#endif
