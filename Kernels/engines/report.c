#include "engines/report.h"

#include "support/error.h"

#include <string.h>

static void append(ften_report *report, const char *reason)
{
    ften_error joined;
    ften_describe(&joined, FTEN_OK, "%s%s%s", report->fallback, *report->fallback ? "; " : "",
                  reason);
    memcpy(report->fallback, joined.message, sizeof report->fallback);
}

void ften_report_fallback(ften_report *report, const char *what, const char *why)
{
    if (strstr(report->fallback, what))
        return;
    ften_error reason;
    ften_describe(&reason, FTEN_OK, "%s: %s", what, why);
    append(report, reason.message);
}

void ften_report_merge(ften_report *report, const ften_report *part)
{
    if (part->engine != FTEN_ENGINE_AUTO) {
        report->device = part->device;
        report->engine = part->engine;
        report->instruction_set = part->instruction_set;
    }
    if (part->threads > report->threads)
        report->threads = part->threads;
    report->rounded_integers |= part->rounded_integers;
    if (*part->fallback && !strstr(report->fallback, part->fallback))
        append(report, part->fallback);
}
