/* Reads at computed indices. Vectors serve those that need no border but a clamp. */
#ifndef FTEN_ENGINES_CPU_GATHER_H
#define FTEN_ENGINES_CPU_GATHER_H

#include "engines/cpu/block.h"
#include "engines/job.h"

ften_gather_box ften_gather_box_of(const ften_job *job, const ften_column *column, int across_axis);

/* Any read, for the sample at `own`. `given` is as in ften_block. */
double ften_gather_one(const ften_job *job, const ften_column *column, const int64_t own[3],
                       int given, const double index[3], bool *rounded_integers);

#endif
