/* What a run on one site holds, and what its parts offer each other. */
#ifndef FTEN_PROGRAM_SITE_RUN_H
#define FTEN_PROGRAM_SITE_RUN_H

#include "program/mesh_columns.h"
#include "program/piece.h"
#include "program/temporaries.h"

struct ften_site_run {
    const ften_program *program;
    const ften_site *site;
    bool keeps_values; /* temporaries outlive their stage; else the run is of one stage alone */
    bool is_prepared;
    bool is_empty;
    bool uses[FTEN_SPACE_COUNT];
    ften_checked_piece checked[FTEN_SPACE_COUNT];
    ften_mesh_columns mesh_columns[FTEN_SPACE_COUNT];
    ften_device home; /* the GPU that holds some of the data, or the CPU if none does */
    ften_mesh_traits traits;
    const ften_variant *variant;
    ften_cuda_session *session; /* once a stage has run on a GPU, the later ones do */
    ften_temporaries temporaries;
};

/* One stage of a run. */
typedef struct ften_stage_run {
    ften_site_run *run;
    int stage;
    const ften_partial *totals;
    ften_partial *partials; /* added to only on success */
    const ften_run_options *options;
    double progress_start, progress_span; /* this stage's part of the whole */
    ften_report *report;
} ften_stage_run;

/* site.c */

/* `options` and `report` may be null here. */
ften_status ften_run_stage(ften_stage_run stage, ften_error *error);

/* Leaves the run as if no stage had run, but prepared. */
void ften_forget_values(ften_site_run *run);

void ften_site_run_release(ften_site_run *run);

/* checks.c */

/* Fills in which spaces are used, and their extents. */
ften_status ften_check_site(ften_site_run *run, bool is_last_stage, ften_error *error);

/* These find the home device. */
ften_status ften_check_inputs(ften_site_run *run, ften_error *error);
ften_status ften_check_outputs(ften_site_run *run, ften_error *error);

ften_status ften_check_uniform_fields(const ften_program *program, const ften_piece *piece,
                                      ften_error *error);

/* device_choice.c */

/* For an empty run it only checks a named device. */
ften_status ften_run_on_chosen_device(const ften_stage_run *stage, ften_error *error);

/* stage.c */

/* On the run's session, or on the CPU if it has none. */
ften_status ften_run_steps(const ften_stage_run *stage, ften_error *error);

#endif
