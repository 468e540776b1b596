#include "engines/cpu/strips.h"

#include "mesh/box.h"

#include <stdlib.h>

/* Loads sort by these; the first so many say which strip, and then which row of it. */
enum {
    KEY_FIRST_COLUMN,
    KEY_ALONG_INWARD,
    KEY_CLUSTERS,
    STRIP_KEYS = KEY_CLUSTERS + 3,
    ROW_KEYS = STRIP_KEYS + 4
};

typedef struct keyed_load {
    int32_t keys[ROW_KEYS];
    int load;
} keyed_load;

static int compare_keys(const keyed_load *a, const keyed_load *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return 0;
}

static int compare_loads(const void *a, const void *b)
{
    return compare_keys(a, b, ROW_KEYS);
}

/* The nearest of a set of offsets that are two margins apart. */
static int32_t cluster_of(int32_t offset)
{
    const int32_t width = 2 * FTEN_STRIP_MARGIN + 1;
    return (offset + (offset < 0 ? -FTEN_STRIP_MARGIN : FTEN_STRIP_MARGIN)) / width * width;
}

static keyed_load key_load(const ften_pass *pass, int index, const int axes[3],
                           const int *first_columns)
{
    const ften_load *load = &pass->loads[index];
    ften_tap along = load->taps[axes[FTEN_ALONG]];
    ften_tap across = load->taps[axes[FTEN_ACROSS]];
    ften_tap through = load->taps[axes[FTEN_THROUGH]];
    /* An inward tap is no plain shift of another, so it gets a strip of its own. */
    return (keyed_load){{first_columns[load->column], along.inward,
                         along.inward ? along.offset : cluster_of(along.offset),
                         cluster_of(across.offset), cluster_of(through.offset), through.offset,
                         through.inward, across.offset, across.inward},
                        index};
}

static void widen(int32_t *low, int32_t *high, ften_tap tap)
{
    *low = (int32_t)ften_min(*low, tap.offset - tap.inward);
    *high = (int32_t)ften_max(*high, tap.offset + tap.inward);
}

static void add_reader(ften_strips *strips, const ften_load *load, const int axes[3], int index,
                       int reader)
{
    ften_strip_row *row = &strips->rows[strips->row_count - 1];
    ften_strip *strip = &strips->strips[row->strip];
    ften_tap shift = {.offset = load->taps[axes[FTEN_ALONG]].offset - strip->along.offset};
    int column = load->column - strip->first_column;
    strips->readers[reader] = (ften_strip_reader){index, column, shift.offset};
    strip->column_count = (int)ften_max(strip->column_count, column + 1);
    row->reader_count++;
    widen(&row->low, &row->high, shift);
    widen(&strip->low[FTEN_ALONG], &strip->high[FTEN_ALONG], shift);
    widen(&strip->low[FTEN_ACROSS], &strip->high[FTEN_ACROSS], row->across);
    widen(&strip->low[FTEN_THROUGH], &strip->high[FTEN_THROUGH], row->through);
}

bool ften_strips_arrange(ften_strips *strips, const ften_pass *pass, const int axes[3],
                         ften_arena *arena)
{
    *strips = (ften_strips){.strips = FTEN_NEW(arena, ften_strip, pass->load_count),
                            .rows = FTEN_NEW(arena, ften_strip_row, pass->load_count),
                            .readers = FTEN_NEW(arena, ften_strip_reader, pass->load_count)};
    keyed_load *keyed = FTEN_NEW(arena, keyed_load, pass->load_count);
    int *first_columns = FTEN_NEW(arena, int, pass->column_count);
    if (!strips->strips || !strips->rows || !strips->readers || !keyed || !first_columns)
        return false;

    /* Only the components of one field can lie side by side in memory. */
    for (int i = 1; i < pass->column_count; i++) {
        const ften_column_name *name = &pass->columns[i];
        bool continues = name->source != FTEN_SOURCE_TEMPORARY && name->source == name[-1].source &&
                         name->component - name[-1].component <= FTEN_STRIP_MARGIN;
        first_columns[i] = continues ? first_columns[i - 1] : i;
    }
    int count = 0;
    for (int i = 0; i < pass->load_count; i++)
        if (pass->loads[i].kind == FTEN_LOAD_COLUMN)
            keyed[count++] = key_load(pass, i, axes, first_columns);
    qsort(keyed, (size_t)count, sizeof *keyed, compare_loads);

    for (int i = 0; i < count; i++) {
        const int32_t *keys = keyed[i].keys;
        const ften_load *load = &pass->loads[keyed[i].load];
        if (i == 0 || compare_keys(&keyed[i - 1], &keyed[i], STRIP_KEYS) != 0)
            strips->strips[strips->strip_count++] =
                (ften_strip){.first_column = keys[KEY_FIRST_COLUMN],
                             .along = {keys[KEY_CLUSTERS], keys[KEY_ALONG_INWARD]},
                             .low = {INT32_MAX, INT32_MAX, INT32_MAX},
                             .high = {INT32_MIN, INT32_MIN, INT32_MIN}};
        if (i == 0 || compare_loads(&keyed[i - 1], &keyed[i]) != 0)
            strips->rows[strips->row_count++] =
                (ften_strip_row){.strip = strips->strip_count - 1,
                                 .across = load->taps[axes[FTEN_ACROSS]],
                                 .through = load->taps[axes[FTEN_THROUGH]],
                                 .low = INT32_MAX,
                                 .high = INT32_MIN,
                                 .first_reader = i};
        add_reader(strips, load, axes, keyed[i].load, i);
    }
    return true;
}
