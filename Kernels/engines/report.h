/* Adding to a run's report. */
#ifndef FTEN_ENGINES_REPORT_H
#define FTEN_ENGINES_REPORT_H

#include "fieldtensor/run.h"

/* Adds "<what>: <why>" to the fallback reasons, unless `what` is among them already. */
void ften_report_fallback(ften_report *report, const char *what, const char *why);

/* Adds what one thread's part of a pass reported. */
void ften_report_merge(ften_report *report, const ften_report *part);

#endif
