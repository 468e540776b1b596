/* What an execution tells its caller. Its figures go straight into `execution->report`. */
#ifndef FTEN_DATASET_REPORT_H
#define FTEN_DATASET_REPORT_H

#include "dataset/execution.h"

/* Each text is reported once, however many pieces and ranks give it. */
__attribute__((format(printf, 2, 3))) ften_status ften_report_warning(ften_execution *execution,
                                                                      const char *format, ...);
ften_status ften_report_note(ften_execution *execution, const char *text);

/* Lists a new array; call it for one piece only. Its name and values must last until the call
 * ends. The lowest rank that lists any speaks for all. */
ften_status ften_report_output(ften_execution *execution, ften_reported_output output);

/* For ften_execute. Collective: merges the ranks' reports, and gives the report its own texts. */
ften_status ften_publish_report(ften_execution *execution);

#endif
