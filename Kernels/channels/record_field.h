/* Channel records in a dataset: as texts in its field data, and as a label on the array. */
#ifndef FTEN_CHANNELS_RECORD_FIELD_H
#define FTEN_CHANNELS_RECORD_FIELD_H

#include "channels/record.h"
#include "dataset/name_table.h"

/* The field data of one piece, or of FTEN_WHOLE_DATASET. */
typedef struct ften_record_fields {
    ften_execution *execution;
    int piece;
    ften_name_table names;
} ften_record_fields;

ften_status ften_record_fields_of(ften_execution *execution, int piece, ften_record_fields *fields);

/* The text of an array's record. It is null if there is none, and empty if the field is no text. */
ften_status ften_find_record_text(const ften_record_fields *fields, ften_association association,
                                  const char *name, const char **text);

/* Reads that text, and refuses it if it does not fit the array. */
ften_status ften_read_record_of(ften_execution *execution, const ften_json_codec *json,
                                const char *text, const ften_recorded_array *array,
                                const ften_channel_record **record);

/* Whether an array was scaled, which its label tells even after a filter has dropped its record. */
bool ften_is_labelled_scaled(const ften_array *array);

/* An array to be made, with `array.record` as text. */
typedef struct ften_new_array {
    ften_recorded_array array;
    const char *record_text;
    bool activates;
    bool keeps_old_record;
} ften_new_array;

/* Prints the text. */
ften_status ften_plan_new_array(ften_execution *execution, const ften_json_codec *json,
                                ften_recorded_array array, bool activates, ften_new_array *planned);

/* Adds the array and its record, or removes the record that an earlier array of its name left.
 * `tuples` is (samples, components); float16 is widened. The report counts it, and lists it if
 * `is_listed`. */
ften_status ften_make_array(const ften_record_fields *fields, ften_association association,
                            const ften_new_array *planned, bool is_listed, ften_view *tuples);

/* Collective. Gives every rank the record of the lowest rank that has one, or null. */
ften_status ften_share_record(ften_execution *execution, const ften_json_codec *json,
                              const ften_channel_record *own, const ften_channel_record **shared);

#endif
