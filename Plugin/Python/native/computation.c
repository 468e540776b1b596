/* Long calls into the library: other Python threads go on, and Ctrl-C stops the call. */
#include "native.h"

#include <time.h>

/* Checks are spaced out because taking the GIL from a busy thread costs milliseconds. */
static const double seconds_between_checks = 0.05;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool continue_unless_interrupted(void *context, double Py_UNUSED(fraction))
{
    computation *work = context;
    if (seconds_now() < work->next_signal_check)
        return true;
    PyEval_RestoreThread(work->thread);
    bool is_interrupted = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    begin_computation(work);
    return !is_interrupted;
}

int parse_computation(PyObject *object, void *work)
{
    computation *parsed = work;
    *parsed = (computation){.options = {.progress = continue_unless_interrupted, .context = work}};
    int engine;
    if (!PyArg_ParseTuple(object, "sii", &parsed->options.device, &engine,
                          &parsed->options.threads))
        return 0;
    parsed->options.cpu_engine = (ften_engine)engine;
    return 1;
}

void begin_computation(computation *work)
{
    work->next_signal_check = seconds_now() + seconds_between_checks;
    work->thread = PyEval_SaveThread();
}

PyObject *end_computation(computation *work, ften_status status)
{
    PyEval_RestoreThread(work->thread);
    if (PyErr_Occurred())
        return NULL;
    if (status != FTEN_OK)
        return raise_error(&work->error);
    const ften_report *report = &work->report;
    return Py_BuildValue("NsziLLNN", build_device(report->device), ften_engine_name(report->engine),
                         report->instruction_set, report->threads,
                         (long long)report->bytes_to_device, (long long)report->bytes_from_device,
                         PyBool_FromLong(report->rounded_integers), build_text(report->fallback));
}
