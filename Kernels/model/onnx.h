/* An .onnx file as a model. */
#ifndef FTEN_MODEL_ONNX_H
#define FTEN_MODEL_ONNX_H

#include "dataset/execution.h"
#include "fieldtensor/model.h"

/* It runs on the execution's device and threads, which it reports, and lasts as long. */
ften_status ften_onnx_open(ften_execution *execution, const char *path, const char *runtime_folder,
                           ften_model *model);

#endif
