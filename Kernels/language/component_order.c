/* The warning for six components whose names give another order than VTK's. */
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

/* Where each of VTK's six is stored; false unless the names say so for all. */
static bool find_places(const ften_typed *value, char first_digit, int places[6])
{
    unsigned found = 0;
    for (int i = 0; i < 6; i++) {
        int slot = slot_named(value, value->names[i], first_digit);
        if (slot < 0)
            return false;
        places[slot] = i;
        found |= 1U << slot;
    }
    return found == (1U << 6) - 1;
}

void ften_warn_of_matrix(ften_lowering *l, const ften_typed *value)
{
    static const int in_order[6] = {0, 1, 2, 3, 4, 5};
    if (value->form != FTEN_SYMMETRIC || !value->names || l->has_warned[FTEN_PITFALL_NAMES])
        return;
    int places[6];
    if ((find_places(value, '1', places) || find_places(value, '0', places)) &&
        memcmp(places, in_order, sizeof places) != 0)
        ften_warn(l, FTEN_PITFALL_NAMES, l->place,
                  ften_format(
                      &l->source,
                      "six components are read as XX YY ZZ XY YZ XZ, but these are named in "
                      "another order; write symmetric({S[%d], S[%d], S[%d], S[%d], S[%d], S[%d]})",
                      places[0], places[1], places[2], places[3], places[4], places[5]));
}
