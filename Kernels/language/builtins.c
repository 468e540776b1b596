#include "language/builtins.h"

#include "language/lowering.h"

#include <math.h>
#include <string.h>

int ften_whole_number(ften_lowering *l, const ften_typed *value, const char *what, int least,
                      int most)
{
    double number;
    if (value->form != FTEN_SCALAR || !ften_graph_is_constant(l->graph, value->nodes[0], &number) ||
        !(number >= least && number <= most) || number != trunc(number))
        ften_refuse_here(l,
                         ften_format(&l->source, "%s must be a constant whole number from %d to %d",
                                     what, least, most));
    return (int)number;
}

const ften_error *ften_kept_message(ften_lowering *l, ften_status status, ften_place place,
                                    const char *cause)
{
    ften_error *kept = ften_allocated(&l->source, FTEN_NEW(l->result_arena, ften_error, 1));
    ften_describe_at(kept, status, l->source.text, place, cause);
    return kept;
}

void ften_record_need(ften_lowering *l, const ften_error **need, const char *what)
{
    if (!*need)
        *need = ften_kept_message(l, FTEN_BAD_PROGRAM, l->place,
                                  ften_format(&l->source, "%s %s", ften_blamed_name(l), what));
}

void ften_need_image(ften_lowering *l)
{
    ften_record_need(l, &l->lowered->unless_image,
                     "needs a structured mesh: an image, or a rectilinear or curvilinear grid");
}

void ften_need_mesh(ften_lowering *l)
{
    ften_record_need(l, &l->lowered->unless_mesh, "needs a mesh, but these samples lie nowhere");
}

ften_typed *ften_shaped_like(ften_lowering *l, const ften_typed *model)
{
    ften_typed *result = ften_new_value(l, model->form, model->rows, model->columns);
    result->names = model->names;
    return result;
}

bool ften_find_builtin(const char *name, ften_builtin *builtin)
{
    for (const ften_builtin *const *table = ften_builtin_tables; *table; table++)
        for (const ften_builtin *row = *table; row->name; row++)
            if (!strcmp(row->name, name)) {
                *builtin = *row;
                return true;
            }
    for (int operation = 0; operation < FTEN_OPERATION_COUNT; operation++)
        if (!strcmp(ften_operations[operation].name, name + (name[0] == '_'))) {
            *builtin = (ften_builtin){name, ften_make_operation, operation, FTEN_READS_HERE};
            return true;
        }
    return false;
}
