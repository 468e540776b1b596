/* Long calls into the library: other Python threads go on, and Ctrl-C stops the call. */
#include "native.h"

#include "fieldtensor/gpu.h"

#include <time.h>

/* Checks are spaced out because taking the GIL from a busy thread costs milliseconds. */
static const double seconds_between_checks = 0.05;

/* An event is dear in ParaView, but it is also the user's only chance to abort. */
static const double fraction_between_events = 0.05;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool observer_goes_on(computation *work, double fraction)
{
    work->next_fraction = fraction + fraction_between_events;
    PyObject *answer = PyObject_CallMethod(work->observer, "progress", "d", fraction);
    bool goes_on = answer == Py_True;
    Py_XDECREF(answer);
    return goes_on;
}

static bool continue_unless_interrupted(void *context, double fraction)
{
    computation *work = context;
    bool is_news = work->observer && fraction >= work->next_fraction;
    if (!is_news && seconds_now() < work->next_signal_check)
        return true;
    PyEval_RestoreThread(work->thread);
    bool goes_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0 &&
                   (!work->observer || observer_goes_on(work, fraction));
    begin_computation(work);
    return goes_on;
}

static void show_source(void *context, const char *source)
{
    computation *work = context;
    PyEval_RestoreThread(work->thread);
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallMethod(work->observer, "show_source", "N", build_text(source)));
    work->thread = PyEval_SaveThread();
}

int parse_computation(PyObject *object, void *work)
{
    computation *parsed = work;
    *parsed = (computation){.options = {.progress = continue_unless_interrupted, .context = work}};
    int engine;
    PyObject *observer, *keeps_on_device;
    if (!PyArg_ParseTuple(object, "siiOO", &parsed->options.device, &engine,
                          &parsed->options.threads, &observer, &keeps_on_device))
        return 0;
    parsed->options.cpu_engine = (ften_engine)engine;
    if (observer != Py_None) {
        parsed->observer = observer;
        parsed->options.show_source = show_source;
    }
    parsed->chooses_device_cache = keeps_on_device != Py_None;
    if (keeps_on_device == Py_True)
        parsed->options.device_cache = ften_device_cache_shared();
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
