/* A _record.ChannelRecord as the library's. */
#ifndef FIELDTENSOR_PYTHON_RECORD_H
#define FIELDTENSOR_PYTHON_RECORD_H

#include "native.h"

#include "fieldtensor/record.h"

/* 1 on success, 0 with an exception set. */
int parse_record(PyObject *scratch, PyObject *object, ften_channel_record *record);

/* What ChannelRecord.from_native takes. The record must have `was_constant`. */
PyObject *build_record(const ften_channel_record *record);

#endif
