/* One image, cut into pieces on three ranks in several ways. */
#ifndef FTEN_TESTING_DATASET_SCENE_H
#define FTEN_TESTING_DATASET_SCENE_H

#include "dataset/arrays.h"
#include "fieldtensor/calculation.h"
#include "three_ranks.h"

typedef enum cutting {
    SLABS,       /* one for each rank */
    THIN_SLABS,  /* thinner than a halo, several to a rank, out of order */
    UNEVEN,      /* boxes that meet in T shapes, and a rank with none */
    GHOSTED,     /* slabs with one flagged layer */
    OWN_ORIGINS, /* the uneven boxes, each counting from 0 */
    REPLICATED,  /* every rank holds all of it */
    CUTTING_COUNT
} cutting;

/* The samples of the whole image, whose spacing is 1. */
ften_extent whole_samples(ften_association association);

/* The array "f": whole numbers without a pattern. */
double field_at(const int64_t at[3]);

void make_scene(cutting how, ften_association association);

typedef struct job {
    ften_calculation calculation;
    ften_session *sessions[RANKS]; /* may be null */
    bool (*progress)(void *host, double fraction);
} job;

/* A host_call for a job. */
ften_status calculate(test_host *host, void *context);

/* Checks every sample of a float64 scalar in every piece's output, which must keep its own. */
typedef double reference(const int64_t at[3], const ften_extent *whole, ften_border border);
void assert_output(const char *name, ften_association association, reference *expected,
                   ften_border border);

/* A single value, which every rank must report with the same bits. */
double single_value(const char *name);

#endif
