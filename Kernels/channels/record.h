/* Working with channel records. What is made lies in the arena that is given. */
#ifndef FTEN_CHANNELS_RECORD_H
#define FTEN_CHANNELS_RECORD_H

#include "fieldtensor/record.h"
#include "support/json.h"

enum {
    FTEN_VTK_BIT = 1
};

/* Any of the texts may be null. */
ften_status ften_copy_texts(const char *const *texts, int count, ften_arena *arena,
                            const char ***copies, ften_error *error);

/* Null where the component has no name. */
const char *ften_component_name(const ften_recorded_array *array, int component);

/* One name, as ften_channel_name gives it, for each component of the arrays. */
ften_status ften_name_channels(const ften_recorded_array *arrays, int count, ften_arena *arena,
                               const char ***names, ften_error *error);

/* Whether they agree in all but their own records. */
bool ften_recorded_arrays_alike(const ften_recorded_array *a, const ften_recorded_array *b,
                                int count);

static inline bool ften_affines_equal(const ften_affine *a, const ften_affine *b)
{
    return a->scale == b->scale && a->bias == b->bias && a->center == b->center;
}

/* Either may be null. */
bool ften_records_equal(const ften_channel_record *a, const ften_channel_record *b);

/* Whether their channels have the same names. */
ften_status ften_records_name_alike(const ften_channel_record *a, const ften_channel_record *b,
                                    bool *are_alike, ften_error *error);

/* Whether an affine is not the identity. False for null. */
bool ften_record_scales(const ften_channel_record *record);

static inline bool ften_was_constant(const ften_channel_record *record, int channel)
{
    return record->was_constant && record->was_constant[channel];
}

/* A record of these arrays, which it borrows, with nothing scaled. */
ften_status ften_record_unscaled(const ften_recorded_array *arrays, int count, ften_arena *arena,
                                 ften_channel_record *record, ften_error *error);

/* With all that it points to. */
ften_status ften_record_copy(const ften_channel_record *record, ften_arena *arena,
                             ften_channel_record *copy, ften_error *error);

/* The same, for ften_channel_record_free. */
ften_status ften_record_hand_over(const ften_channel_record *record, ften_channel_record **copy,
                                  ften_error *error);

/* The stored form, in record_json.c. */
ften_status ften_record_from_json(const ften_json *json, ften_arena *arena,
                                  ften_channel_record *record, ften_error *error);
void ften_record_to_json(const ften_channel_record *record, ften_json *object);

ften_status ften_record_parse(const char *text, const ften_json_codec *codec, ften_arena *arena,
                              ften_channel_record *record, ften_error *error);
ften_status ften_record_print(const ften_channel_record *record, const ften_json_codec *codec,
                              bool is_indented, ften_arena *arena, const char **text,
                              ften_error *error);

/* A member that names a real type. */
ften_status ften_json_get_dtype(const ften_json *object, const char *key, ften_dtype *dtype,
                                ften_error *error);

#endif
