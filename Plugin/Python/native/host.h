/* A _host.Host as the library's dataset. */
#ifndef FIELDTENSOR_PYTHON_HOST_H
#define FIELDTENSOR_PYTHON_HOST_H

#include "native.h"

#include "fieldtensor/model.h"

/* A demand with what it points to. */
typedef struct stored_demand {
    ften_demand demand;
    ften_extent whole_extent;
    double spacing[3];
} stored_demand;

/* "O&" converters. */
int parse_extent(PyObject *object, void *extent);
int parse_real(PyObject *object, void *real);
int parse_demand(PyObject *object, void *stored);

/* It must not move once it is parsed. */
typedef struct hosted_dataset {
    ften_dataset dataset;
    stored_demand asked;
    PyObject *host;
    PyObject *communicator;
    PyObject *steps;      /* a _series.Steps, or None */
    PyObject *step_loans; /* the scratch of the steps that are lent */
    PyObject *scratch;    /* keeps what the host has described and lent */
    computation *work;    /* whose call the callbacks come from */
    ften_error failure;
} hosted_dataset;

/* 1 on success, 0 with an exception set. An exception of the host's methods stays set until
 * end_computation. */
int parse_dataset(PyObject *scratch, PyObject *host, computation *work, hosted_dataset *hosted);

/* Fills the callbacks of the host and of the communicator. */
int connect_host(hosted_dataset *hosted);

/* A Python function as a model. It must not move once it is connected. */
typedef struct hosted_model {
    ften_model model;
    const hosted_dataset *hosted;
    PyObject *function;
    PyObject *answers; /* a list that keeps the last one */
} hosted_model;

int connect_model(const hosted_dataset *hosted, PyObject *scratch, PyObject *function,
                  hosted_model *model);

/* The "O&" converter from a _host.Mesh; and an image's extent, origin and spacing. */
int parse_mesh(PyObject *object, void *mesh);
PyObject *build_image(const ften_mesh *image);

/* Keeps `object`, which may be null, as long as `scratch`. It gives a borrowed reference. */
PyObject *scratch_keep(PyObject *scratch, PyObject *object);

/* The arguments of a call on a dataset: a session or None, a host, a Calculation and RunOptions. */
typedef struct dataset_call {
    ften_session *session;
    hosted_dataset hosted;
    ften_calculation calculation;
    computation work;
    ften_dataset_report report;
} dataset_call;

/* Parses them, and releases the GIL. */
int begin_dataset_call(PyObject *scratch, PyObject *args, dataset_call *call);

/* Takes the GIL back and releases the report. Gives it as JSON text, and whether there were
 * reductions; or null with an exception set. */
PyObject *end_dataset_call(dataset_call *call, ften_status status);

#endif
