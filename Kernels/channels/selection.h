/* Arrays chosen by name, found in the pieces of all ranks. */
#ifndef FTEN_CHANNELS_SELECTION_H
#define FTEN_CHANNELS_SELECTION_H

#include "channels/record_field.h"
#include "fieldtensor/scaling.h"

/* A piece of this rank that has all the arrays. */
typedef struct ften_selected_piece {
    int piece;
    int64_t samples;
    ften_record_fields fields;
    ften_recorded_array *arrays; /* without their records: see ften_describe_selected */
    const ften_array **sources;  /* for each, its array in the piece; null for a lone component */
    ften_view *channels;
    int channel_count;
    const char **record_texts; /* for each array; null until ften_describe_selected */
    const ften_channel_record *record;
} ften_selected_piece;

typedef struct ften_selection {
    ften_execution *execution;
    ften_association association;
    int array_count;
    ften_selected_piece *pieces;
    int piece_count;
    bool *active; /* for each piece of the dataset, whether it is one of these and has samples */
    ften_record_fields dataset_fields;
} ften_selection;

/* Collective. Pieces that lack an array are counted in a warning, unless all do, which fails. */
ften_status ften_select(ften_execution *execution, const ften_array_choice *choice,
                        ften_selection *selection);

/* The text of the record of one of a piece's arrays: the piece's, or else the dataset's. */
ften_status ften_selected_record_text(const ften_selection *selection,
                                      const ften_selected_piece *piece, int array,
                                      const char **text);

/* Gives each piece the record of its arrays, with their own records and with nothing scaled. A
 * piece that is like the one before it shares that one's record. */
ften_status ften_describe_selected(ften_selection *selection, const ften_json_codec *json);

/* What the selected arrays have in common over all pieces and ranks. */
typedef struct ften_common_channels {
    int count;         /* 0 only if no rank has a piece */
    int vtk_type;      /* 0 unless all share it */
    ften_dtype dtype;  /* that of ften_stack_dtype */
    ften_dtype scaled; /* the same for scaled channels */
} ften_common_channels;

/* Collective. Refuses an array whose number of components differs between pieces. */
ften_status ften_find_common_channels(const ften_selection *selection,
                                      const ften_array_choice *choice,
                                      ften_common_channels *common);

#endif
