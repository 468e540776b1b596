/* A dataset of many pieces, on many ranks, as a host describes it. The host lends arrays when it is
 * asked, passes a communicator, and makes the new arrays; it decides nothing about their meaning.
 * Zero every struct before filling it: zero is each member's default. */
#ifndef FIELDTENSOR_DATASET_H
#define FIELDTENSOR_DATASET_H

#include "fieldtensor/json.h"
#include "fieldtensor/mesh.h"
#include "fieldtensor/run.h"

/* A bit for each of VTK's attribute types, in its order. */
enum {
    FTEN_ROLE_SCALARS = 1 << 0,
    FTEN_ROLE_VECTORS = 1 << 1,
    FTEN_ROLE_GLOBAL_IDS = 1 << 5,
    FTEN_ROLE_RATIONAL_WEIGHTS = 1 << 9,
    FTEN_ROLE_CELL_DEGREES = 1 << 10
};

/* An array without its values. The one named "vtkGhostType" holds VTK's ghost flags. */
typedef struct ften_array {
    const char *name; /* UTF-8; an array with a null or empty name is ignored */
    ften_dtype dtype; /* FTEN_NO_DTYPE if it does not hold numbers */
    int components;
    const char *const *component_names; /* null, or `components` entries of which any may be null */
    int64_t tuples;
    unsigned roles;
    int vtk_type;             /* tells VTK's types of one width apart; 0 for the usual one */
    const char *why_unusable; /* null, or why it cannot be lent: ends the sentence `"p" ...` */
    const char *units;        /* null, or VTK's units label */
    const char *text;         /* the value of a string array that has just one; else null */
} ften_array;

typedef struct ften_array_list {
    const ften_array *arrays;
    int count;
} ften_array_list;

typedef struct ften_dataset_piece {
    ften_mesh mesh;
    ften_array_list data[3]; /* by ften_association */
    uint64_t group;          /* equal, on every rank, for the partitions of one block */
    int block;               /* that block's number */
    const char *block_name;  /* may be null */
    int level;               /* in AMR */
} ften_dataset_piece;

/* Memory that the host lends until the library's call returns. It is never written. */
typedef struct ften_loan {
    ften_view *components; /* room for a view of each component, to be filled as in ften_field */
    uint64_t identity;     /* as in ften_field */
    uint64_t version[2];
    int64_t bytes_copied; /* to make it readable */
} ften_loan;

enum {
    FTEN_WHOLE_DATASET = -1 /* in place of a piece, for the field data of the dataset itself */
};

/* Each is called on the calling thread, and fills `error` if it fails. Pieces and arrays are known
 * by their places in the dataset's lists. The output starts as a shallow copy of the input, and the
 * host discards it after a failure. */
typedef struct ften_host {
    void *context;
    ften_status (*lend_array)(void *context, int piece, ften_association association, int array,
                              ften_loan *loan, ften_error *error);
    /* x, y and z of the points, of any real type; for a rectilinear mesh, its three axes. For
     * FTEN_MESH_NONE it fails, with advice on how to give the samples a place. */
    ften_status (*lend_positions)(void *context, int piece, ften_loan *loan, ften_error *error);
    ften_status (*lend_cells)(void *context, int piece, ften_cells *cells, ften_error *error);
    /* Cuts a structured piece of the output, with its arrays, down to these points. */
    ften_status (*crop)(void *context, int piece, const ften_extent *points, ften_error *error);
    /* Adds an interleaved array to the output, in place of any of its name, with exactly the roles
     * given. The library fills `*data` before its call returns; for bits, with a byte each. */
    ften_status (*add_array)(void *context, int piece, ften_association association,
                             const ften_array *array, ften_device device, void **data,
                             ften_error *error);
    /* Puts a string array of one value in the output's field data. A null text removes it. */
    ften_status (*set_text)(void *context, int piece, const char *name, const char *text,
                            ften_error *error);
    /* Gives an image of the output another extent, origin and spacing, and takes away its point and
     * cell data. Only a model that changes the resolution needs it. */
    ften_status (*replace_image)(void *context, int piece, const ften_mesh *image,
                                 ften_error *error);
} ften_host;

/* The ranks that work together; all zero is a process on its own. Every rank makes the same call of
 * the library. Each function returns false if the connection has failed. */
typedef struct ften_communicator {
    void *context;
    int rank;
    int size;
    /* Replaces `*value` by the greatest of all ranks. Ranks agree on failures by this, so it should
     * need no memory. */
    bool (*maximum)(void *context, int64_t *value);
    /* Puts the `sizes[r]` bytes of each rank r at `all + offsets[r]`. */
    bool (*all_gather)(void *context, const void *mine, void *all, const int64_t *sizes,
                       const int64_t *offsets);
    /* Either may wait for the other. */
    bool (*send)(void *context, const void *data, int64_t size, int receiver);
    bool (*receive)(void *context, void *data, int64_t size, int sender);
} ften_communicator;

typedef enum ften_dataset_kind {
    FTEN_DATASET_SINGLE = 0, /* one mesh, of which each rank has at most one piece */
    FTEN_DATASET_COMPOSITE,
    FTEN_DATASET_AMR
} ften_dataset_kind;

/* What a pipeline wants of this rank. All zero is the whole dataset, at once. */
typedef struct ften_demand {
    int piece_count; /* with more pieces than ranks, they come one after another */
    int ghost_layers;
    const ften_extent *whole_extent; /* null if it is not known */
    const double *spacing;           /* of an image, along x, y and z; null if it is not known */
} ften_demand;

struct ften_dataset;

/* Where the data stands in a series. All zero is data without steps, at time 0. */
typedef struct ften_timeline {
    double time;
    const double *step_times; /* ascending */
    int step_count;
    /* The rest is for time functions. */
    int step; /* which one the data is */
    /* A session keeps time averages while this stays the same. It must change whenever any step's
     * data may have, and with 0 nothing is kept. */
    uint64_t identity;
    void *context;
    /* Lends another step, to be read only. A host that cannot fetch it during the call gives null,
     * and needs an identity and a session, which keeps what has been done so far. */
    ften_status (*lend_step)(void *context, int step, const struct ften_dataset **dataset,
                             ften_error *error);
    /* Ends all such loans. Only steps that were lent since the last release may be wanted soon. */
    void (*release_steps)(void *context);
} ften_timeline;

/* This rank's part of a dataset. Everything is borrowed for the call. */
typedef struct ften_dataset {
    ften_dataset_kind kind;
    const ften_dataset_piece *pieces;
    int piece_count;
    ften_array_list field_data;   /* of composite data itself; every piece sees it */
    const char *other_block_type; /* null, or the type of a block that is no mesh and is left out */
    ften_timeline timeline;
    ften_demand demand;
    ften_host host;
    ften_communicator communicator;
    int thread_limit; /* the most that the host allows; 0 for no limit */
    /* Null, or why the host could not describe its part. It must make the call all the same, so
     * that the other ranks learn of it. */
    const ften_error *failure;
} ften_dataset;

typedef struct ften_reported_output {
    const char *name;
    ften_association association;
    int components;
    const double *values; /* of a single value in the field data; else null */
} ften_reported_output;

/* What a call did on all ranks. A call overwrites it; release it whatever the call returns. */
typedef struct ften_dataset_report {
    ften_report run;
    ften_dtype precision; /* the widest; FTEN_NO_DTYPE if nothing was made */
    int stages;           /* the most passes over a piece */
    int64_t bytes_copied;
    int64_t patch_faces; /* whose values took part in derivatives */
    bool reduces;        /* some result depends on all samples */
    int wanted_step;     /* with FTEN_WANTS_STEP */
    double seconds;
    const char *const *warnings;
    int warning_count;
    const char *const *notes; /* choices that were made for the user, and are no cause for worry */
    int note_count;
    const ften_reported_output *outputs;
    int output_count;
    void *storage; /* private */
} ften_dataset_report;

/* The report as a JSON object, with the message of `outcome` unless its status is FTEN_OK. Release
 * `*text` with ften_host_free. */
FTEN_API ften_status ften_dataset_report_print(const ften_dataset_report *report,
                                               const ften_error *outcome,
                                               const ften_json_codec *codec, char **text,
                                               ften_error *error);

/* The same for its single values: a list of components under each name. */
FTEN_API ften_status ften_dataset_values_print(const ften_dataset_report *report,
                                               const ften_json_codec *codec, char **text,
                                               ften_error *error);

/* Leaves the report zero. */
FTEN_API void ften_dataset_report_release(ften_dataset_report *report);

#endif
