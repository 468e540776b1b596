/* The whole public API. */
#ifndef FIELDTENSOR_FIELDTENSOR_H
#define FIELDTENSOR_FIELDTENSOR_H

#include "fieldtensor/affine.h"
#include "fieldtensor/calculation.h"
#include "fieldtensor/channels.h"
#include "fieldtensor/dataset.h"
#include "fieldtensor/gpu.h"
#include "fieldtensor/json.h"
#include "fieldtensor/language.h"
#include "fieldtensor/launch.h"
#include "fieldtensor/mapping.h"
#include "fieldtensor/memory.h"
#include "fieldtensor/mesh.h"
#include "fieldtensor/model.h"
#include "fieldtensor/npy.h"
#include "fieldtensor/program.h"
#include "fieldtensor/record.h"
#include "fieldtensor/run.h"
#include "fieldtensor/scaling.h"
#include "fieldtensor/series.h"
#include "fieldtensor/shape.h"
#include "fieldtensor/stacking.h"
#include "fieldtensor/status.h"
#include "fieldtensor/table.h"
#include "fieldtensor/tensor.h"
#include "fieldtensor/view.h"

#endif
