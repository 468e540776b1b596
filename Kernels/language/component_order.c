/* The warning for a matrix whose components' names give another order than VTK's. */
#include "language/lowering.h"

#include <string.h>

/* The place in VTK's order of a name that ends like XZ, S13 or (0, 2), or -1. */
static int slot_named(const ften_typed *value, const char *name, char first_digit)
{
    const char marks[] = {
        'X', 'Y', 'Z', 'x', 'y', 'z', first_digit, (char)(first_digit + 1), (char)(first_digit + 2),
        '\0'};
    int axes[2];
    int found = 0;
    for (size_t i = name ? strlen(name) : 0; i > 0 && found < 2; i--) {
        const char *mark = strchr(marks, name[i - 1]);
        if (mark)
            axes[found++] = (int)(mark - marks) % 3;
        else if (!strchr(" ,_()[]", name[i - 1]))
            return -1;
    }
    return found == 2 ? ften_slot_of(value, axes[1], axes[0]) : -1;
}

/* Where each of VTK's components is stored; false unless the names say so for all. */
static bool find_places(const ften_typed *value, char first_digit, int places[9])
{
    unsigned found = 0;
    for (int i = 0; i < value->count; i++) {
        int slot = slot_named(value, value->names[i], first_digit);
        if (slot < 0)
            return false;
        places[slot] = i;
        found |= 1U << slot;
    }
    return found == (1U << value->count) - 1;
}

static const char *reordering(ften_lowering *l, const int *places, int count)
{
    const char *list = ften_format(&l->source, "S[%d]", places[0]);
    for (int i = 1; i < count; i++)
        list = ften_format(&l->source, "%s, S[%d]", list, places[i]);
    return ften_format(&l->source, count == 6 ? "symmetric({%s})" : "reshape({%s}, 3, 3)", list);
}

void ften_warn_of_matrix(ften_lowering *l, const ften_typed *value)
{
    static const int in_order[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    static const int by_columns[9] = {0, 3, 6, 1, 4, 7, 2, 5, 8};
    if (!value->names || l->has_warned[FTEN_PITFALL_NAMES] ||
        !ften_has_type(value, ften_find_type("matrix3")))
        return;
    int places[9] = {0};
    if (!(find_places(value, '1', places) || find_places(value, '0', places)) ||
        memcmp(places, in_order, (size_t)value->count * sizeof *places) == 0)
        return;
    bool is_transposed = memcmp(places, by_columns, sizeof places) == 0;
    if (is_transposed && l->entry && strcmp(l->entry->name, "transpose") == 0)
        return;
    ften_warn(l, FTEN_PITFALL_NAMES, l->place,
              ften_format(&l->source, "%s, but these are named in another order; write %s",
                          value->count == 6 ? "six components are read as XX YY ZZ XY YZ XZ"
                                            : "nine components are read row by row",
                          is_transposed ? "transpose(S)" : reordering(l, places, value->count)));
}
