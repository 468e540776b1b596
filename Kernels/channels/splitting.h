/* Making arrays out of the channels of a stacked array. One plan serves many pieces. */
#ifndef FTEN_CHANNELS_SPLITTING_H
#define FTEN_CHANNELS_SPLITTING_H

#include "channels/record_field.h"
#include "fieldtensor/scaling.h"

typedef struct ften_split_request {
    ften_recorded_array stacked;    /* its record, if it has one, says what the channels are */
    const ften_channel_list *picks; /* null, or the arrays to make in place of the recorded ones */
    const char *suffix;             /* may be null */
    bool keeps_scaling;
    bool keeps_stacked_type; /* where the recorded types would be restored */
    bool adds_values_only;   /* the piece keeps its records and its active arrays */
    const ften_json_codec *json;
} ften_split_request;

typedef struct ften_splitting {
    ften_execution *execution;
    ften_new_array *arrays;
    int array_count;
    int channel_count;          /* of the stacked array */
    const ften_affine *affines; /* null, or one to undo for each of those */
    int target_count;           /* the components of the arrays, which the lists below follow */
    int *columns;
    ften_view *targets;
    ften_channel_watch *watches; /* null without a record */
} ften_splitting;

/* With neither picks nor a record, it plans a scalar for each channel. */
ften_status ften_plan_splitting(ften_execution *execution, const ften_split_request *request,
                                ften_splitting *splitting);

/* The values of the stacked array in one piece. */
typedef struct ften_split_source {
    const ften_view *channels;
    const ften_view *tensor; /* null, or all of them in one view */
    int channel_axis;
} ften_split_source;

/* Makes the arrays in one piece, and lists them in the report if `is_listed`. */
ften_status ften_split_piece(const ften_splitting *splitting, const ften_record_fields *fields,
                             ften_association association, ften_split_source source,
                             bool is_listed);

/* After the last piece. `remedy` says how to keep fractions that were rounded; null if that
 * is no loss. */
ften_status ften_warn_of_losses(const ften_splitting *splitting, const char *remedy);

#endif
