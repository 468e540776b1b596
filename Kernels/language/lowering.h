/* The state that the stages from syntax to graph share, and what each offers the others. */
#ifndef FTEN_LANGUAGE_LOWERING_H
#define FTEN_LANGUAGE_LOWERING_H

#include "language/lower.h"
#include "language/options.h"
#include "language/prelude.h"
#include "language/values.h"

typedef struct ften_call {
    const char *name;
    const ften_typed *const *arguments;
    int count;
    const ften_function *function;    /* null for one of the program's own */
    const ften_typed *const *options; /* read them with ften_option */
} ften_call;

/* The statement whose expression is being evaluated. */
typedef struct ften_frame {
    const ften_statement *statement;
    const ften_typed *const *locals;
    const ften_call *call; /* null outside a function */
} ften_frame;

typedef struct ften_array {
    int field;
    const ften_field_type *type;
    const ften_typed *value; /* made when it is first read */
} ften_array;

/* What a statement gives on points and on cells; null where that has not been needed. */
typedef struct ften_named {
    const ften_statement *statement;
    const ften_typed *values[2];
} ften_named;

struct ften_lowering {
    ften_source source;
    const ften_prelude *prelude;
    const ften_statement *statements;
    const ften_field_type *fields;
    int field_count;
    ften_graph *graph;
    ften_arena *result_arena;
    ften_lowered *lowered;

    ften_scope values;                             /* the program's own, as ften_named */
    ften_scope functions;                          /* the program's own, as ften_statement */
    ften_scope arrays[FTEN_FIELD_CONVERTIBLE + 1]; /* as ften_array, by role */
    ften_scope tables;    /* the field data of several tuples, as ften_array */
    ften_space own_space; /* of the outputs */
    bool has_conversions;

    ften_place place;       /* what to blame: always in the program, never in the prelude */
    const ften_call *entry; /* the program's call into the prelude, while that is being inlined */
    int prelude_depth;
    bool reads_own_name; /* the present statement has read the name that it assigns */
    bool has_warned[FTEN_PITFALL_COUNT];
};

/* evaluate.c */

const ften_typed *ften_evaluate(ften_lowering *l, const ften_frame *frame,
                                const ften_syntax *syntax);

const ften_typed **ften_evaluate_children(ften_lowering *l, const ften_frame *frame,
                                          const ften_syntax *syntax);

/* Makes `place` the one to blame, unless it lies in the prelude. */
void ften_blame(ften_lowering *l, ften_place place);

/* The function called, or else the operator to blame. */
const char *ften_blamed_name(ften_lowering *l);

/* Refuses at the place to blame; inside the prelude, in the name of the function called. */
_Noreturn void ften_refuse_here(ften_lowering *l, const char *cause);

/* Says that the operator to blame, or the function called, cannot take these operands. */
_Noreturn void ften_refuse_shapes(ften_lowering *l, const ften_typed *const *operands, int count,
                                  const char *advice);

/* names.c */

void ften_index_fields(ften_lowering *l);
const ften_typed *ften_evaluate_name(ften_lowering *l, const ften_frame *frame, const char *name);

/* The two places where a name is looked for, in order. Each gives null for an unknown one. */
const ften_typed *ften_own_or_array(ften_lowering *l, const ften_frame *frame, const char *name);
const ften_typed *ften_built_in_value(ften_lowering *l, const char *name);

/* As a program must write it. */
const char *ften_spelled(ften_lowering *l, const char *name);

/* For a name in the program. */
bool ften_is_quoted(const ften_lowering *l, const ften_syntax *name);

/* Whether the name is that of an array, of a component of one, or of a coordinate. */
bool ften_is_input(ften_lowering *l, const char *name);

/* What the first `length` bytes mean as a whole name: one of the program's own, or an array. */
const ften_typed *ften_whole_value(ften_lowering *l, const ften_frame *frame, const char *name,
                                   size_t length, bool with_field_data);

/* An array of that name that cannot be read here; else null. */
const ften_field_type *ften_unusable_array(const ften_lowering *l, const char *name, size_t length);

/* unknown_names.c */

_Noreturn void ften_refuse_unknown_name(ften_lowering *l, const ften_frame *frame,
                                        const char *name);
_Noreturn void ften_refuse_unknown_function(ften_lowering *l, const ften_frame *frame,
                                            const char *name);

/* spaces.c */

void ften_find_conversions(ften_lowering *l);

/* The role of the arrays that have a value at each of the samples being worked on. */
ften_field_role ften_sampled_role(const ften_lowering *l);

/* For point data among cell data, or the reverse. `why` may be null; it follows the name. */
_Noreturn void ften_refuse_other_data(ften_lowering *l, const char *name, const char *why);

ften_named *ften_evaluate_statement(ften_lowering *l, const ften_statement *statement);
const ften_typed *ften_named_value(ften_lowering *l, ften_named *named);
const ften_typed *ften_local_value(ften_lowering *l, const ften_frame *frame, int slot);

/* `function` is null for one of the program's own. */
const ften_typed **ften_evaluate_arguments(ften_lowering *l, const ften_frame *frame,
                                           const ften_function *function, const ften_syntax *call);

/* calls.c */

const ften_typed *ften_evaluate_call(ften_lowering *l, const ften_frame *frame,
                                     const ften_syntax *syntax);
const ften_typed *ften_apply(ften_lowering *l, const ften_call *call);

/* indexing.c */

const ften_typed *ften_evaluate_index(ften_lowering *l, const ften_frame *frame,
                                      const ften_syntax *syntax);

/* pitfalls.c */

/* Each kind is told once, however often a function is inlined. */
void ften_warn(ften_lowering *l, ften_pitfall pitfall, ften_place place, const char *cause);

/* Each takes a part of the program, not of the prelude, that has been evaluated. */
void ften_warn_of_statement(ften_lowering *l, const ften_statement *statement);
void ften_warn_of_operand(ften_lowering *l, const ften_syntax *operand, const ften_typed *value);
void ften_warn_of_call(ften_lowering *l, const ften_call *call);

/* What to write if the operator to blame was meant as in OpenFOAM; else null. */
const char *ften_product_meant(const ften_lowering *l, const ften_typed *a, const ften_typed *b);
void ften_warn_of_product(ften_lowering *l, const ften_typed *a, const ften_typed *b);

/* Looks through the whole text for a formula that is also the name of an array. */
void ften_warn_of_unquoted(ften_lowering *l);

/* component_order.c */

/* For a value that is about to be used by row and column. */
void ften_warn_of_matrix(ften_lowering *l, const ften_typed *value);

/* masks.c */

/* Whether the value is known to be 0 or 1. `depth` starts at 0. */
bool ften_is_truth(const ften_lowering *l, ften_value value, int depth);

/* For a call of a function whose last parameter may be called `mask`. */
void ften_warn_of_mask(ften_lowering *l, const ften_call *call, const ften_syntax *syntax);

/* planar.c */

const ften_typed *ften_planar(ften_lowering *l, const ften_typed *vector);
void ften_warn_of_padding(ften_lowering *l, const ften_call *call);

/* builtins.c */

/* Refuses unless `value` is a constant whole number from `least` to `most`. */
int ften_whole_number(ften_lowering *l, const ften_typed *value, const char *what, int least,
                      int most);

/* An error or warning that lives as long as the lowered program. */
const ften_error *ften_kept_message(ften_lowering *l, ften_status status, ften_place place,
                                    const char *cause);

/* Keeps the first need of its kind as an error, for when the grid is known. `what` follows the name
 * of the function called. */
void ften_record_need(ften_lowering *l, const ften_error **need, const char *what);
void ften_need_image(ften_lowering *l); /* any structured mesh will do */
void ften_need_mesh(ften_lowering *l);

/* A value with the model's shape and component names. The caller fills the nodes. */
ften_typed *ften_shaped_like(ften_lowering *l, const ften_typed *model);

#endif
