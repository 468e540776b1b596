#include "engines/cpu/axis_rows.h"

#include "engines/cpu/row_memory.h"

#include <string.h>

enum {
    LONGEST_TABLED_ROW = 1 << 16 /* a longer one's values would rival the data */
};

typedef struct ften_axis_table {
    const ften_load *load;
    int direction;
    int pointer;
    char *values; /* along the rows, once for each row of a line; null if they are too long */
} axis_table;

static void compute(const ften_tiling *tiling, const ften_load *load, int64_t first, int64_t count,
                    char *values)
{
    for (int64_t i = 0; i < count; i++)
        tiling->kit->rows->fill(values + i * tiling->kit->real_bytes, 1,
                                ften_job_axis_value(&tiling->job, load, first + i));
}

static bool fill_table(axis_table *table, const ften_tiling *tiling, ften_arena *arena)
{
    int64_t length = ften_length(&tiling->job.region, table->load->axis);
    int64_t bytes = length * tiling->kit->real_bytes;
    int64_t repeats = table->direction == FTEN_ALONG ? tiling->line_rows : 1;
    if (table->direction == FTEN_ALONG && length > LONGEST_TABLED_ROW)
        return true;
    table->values = ften_new_rows(arena, 1, repeats * bytes + FTEN_ROW_GRAIN);
    if (!table->values)
        return false;
    compute(tiling, table->load, tiling->region[table->direction].first, length, table->values);
    for (int64_t i = 1; i < repeats; i++)
        memcpy(table->values + i * bytes, table->values, (size_t)bytes);
    return true;
}

bool ften_axis_tables_init(ften_axis_tables *tables, const ften_tiling *tiling, ften_arena *arena)
{
    const ften_pass *pass = tiling->job.pass;
    *tables = (ften_axis_tables){FTEN_NEW(arena, axis_table, pass->load_count), 0};
    for (int i = 0; tables->tables && i < pass->load_count; i++) {
        if (pass->loads[i].kind == FTEN_LOAD_COLUMN)
            continue;
        axis_table *table = &tables->tables[tables->count++];
        *table = (axis_table){.load = &pass->loads[i],
                              .pointer = tiling->accesses.signature.loads[i].pointer};
        while (tiling->axes[table->direction] != table->load->axis)
            table->direction++;
        if (!fill_table(table, tiling, arena))
            return false;
    }
    return tables->tables;
}

bool ften_axis_rows_init(ften_axis_rows *rows, const ften_tiling *tiling, ften_axis_tables tables,
                         ften_arena *arena)
{
    *rows = (ften_axis_rows){tiling, tables,
                             ften_new_rows(arena, tables.count, ften_row_pitch(tiling))};
    return rows->rows;
}

/* A row that starts with the value has it throughout. */
static inline void repeat(const ften_kit *kit, const char *value, char *row, int64_t count)
{
    bool is_single = kit->real_bytes == sizeof(float);
    if (is_single ? memcmp(row, value, sizeof(float)) != 0
                  : memcmp(row, value, sizeof(double)) != 0)
        kit->rows->fill(row, count, is_single ? *(const float *)value : *(const double *)value);
}

void ften_axis_rows_aim(const ften_axis_rows *rows, const ften_line *line, const void **pointers)
{
    const ften_tiling *tiling = rows->tiling;
    const ften_kit *kit = tiling->kit;
    for (int i = 0; i < rows->tables.count; i++) {
        const axis_table *table = &rows->tables.tables[i];
        int direction = table->direction;
        int64_t offset =
            (line->start[direction] - tiling->region[direction].first) * kit->real_bytes;
        char *row = rows->rows + i * ften_row_pitch(tiling);
        if (!table->values)
            compute(tiling, table->load, line->start[FTEN_ALONG], line->length, row);
        else if (direction == FTEN_ALONG)
            row = table->values + offset;
        else if (direction == FTEN_THROUGH)
            repeat(kit, table->values + offset, row, tiling->grain);
        else
            for (int64_t n = 0; n < line->rows; n++)
                repeat(kit, table->values + offset + n * kit->real_bytes,
                       row + n * tiling->row_length * kit->real_bytes, tiling->row_length);
        pointers[table->pointer] = row;
    }
}
