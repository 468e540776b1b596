#include "engines/report.h"

#include "support/error.h"

#include <string.h>

void ften_report_fallback(ften_report *report, const char *what, const char *why)
{
    if (strstr(report->fallback, what))
        return;
    ften_error joined;
    ften_describe(&joined, FTEN_OK, "%s%s%s: %s", report->fallback, *report->fallback ? "; " : "",
                  what, why);
    memcpy(report->fallback, joined.message, sizeof report->fallback);
}
