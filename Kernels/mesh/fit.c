#include "mesh/fit.h"

#include "mesh/polytope.h"

/* Limits on the samples' summed squared offsets along a direction, over the cell's own extent
 * there. A cube's two neighbours give 8, and those of a regular tetrahedron 1.8. */
static const double SOUND_SPREAD = 0.5;
static const double LEAST_SPREAD = 0.01;

/* The least volume that the directions to samples all round span, beside that of an even spread. */
static const double ROUNDNESS = 0.21;

enum {
    MOST_ROUND_SAMPLES = 128
};

/* Squared lengths below this part of the largest are rounding errors. */
static const double NEGLIGIBLE = 1e-15;

/* A sample whose squared distance is below this part of the cell's extent lies at the centre. */
static const double COINCIDENT = 1e-22;

static ften_vec without(ften_symmetric directions, ften_vec a)
{
    return ften_vec_sub(a, ften_symmetric_times(directions, a));
}

ften_fit_frame ften_frame_of_cell(const ften_open_mesh *mesh, const ften_cell *cell,
                                  ften_vec centre)
{
    ften_fit_frame frame = {.dimension = cell->traits->dimension};
    if (frame.dimension == 2 && cell->traits->outline != FTEN_POINT_SET) {
        ften_vec normal = ften_vec_unit(ften_area_vector(mesh, cell));
        frame.is_confined = ften_vec_square(normal) > 0;
        frame.across = ften_symmetric_spread(frame.across, 1, normal);
    } else if (frame.dimension == 1 && cell->traits->outline == FTEN_LINE) {
        ften_vec tangent = ften_vec_unit(
            ften_vec_sub(ften_cell_position(mesh, cell, 1), ften_cell_position(mesh, cell, 0)));
        frame.is_confined = ften_vec_square(tangent) > 0;
        if (frame.is_confined)
            frame.across = ften_symmetric_spread(FTEN_IDENTITY, -1, tangent);
    }
    double share = 1 / (double)cell->points.count;
    for (int64_t i = 0; i < cell->points.count; i++) {
        ften_vec offset = ften_offset(mesh, ften_index(cell->points, i), centre);
        if (frame.is_confined)
            offset = without(frame.across, offset);
        frame.extent = ften_symmetric_spread(frame.extent, share, offset);
    }
    if (!isfinite(ften_symmetric_trace(frame.extent)))
        return (ften_fit_frame){.dimension = frame.dimension};
    return frame;
}

/* L D L^T, without pivoting: the entries of L below the diagonal, and the inverse of D. */
typedef struct factors {
    double yx, zx, zy;
    ften_vec inverse;
    bool is_above; /* whether every pivot exceeded the floor; the others were raised to it */
} factors;

static inline double invert_pivot(double pivot, double floor, bool *is_above)
{
    *is_above &= pivot > floor;
    return 1 / (pivot > floor ? pivot : floor);
}

static inline factors factorise(ften_symmetric m, double floor)
{
    factors f = {.is_above = true};
    f.inverse.x = invert_pivot(m.xx, floor, &f.is_above);
    f.yx = m.xy * f.inverse.x;
    f.zx = m.xz * f.inverse.x;
    double yz = m.yz - f.zx * m.xy;
    f.inverse.y = invert_pivot(m.yy - f.yx * m.xy, floor, &f.is_above);
    f.zy = yz * f.inverse.y;
    f.inverse.z = invert_pivot(m.zz - f.zx * m.xz - f.zy * yz, floor, &f.is_above);
    return f;
}

static inline ften_vec solve(const factors *f, ften_vec b)
{
    double y = b.y - f->yx * b.x;
    double z = (b.z - f->zx * b.x - f->zy * y) * f->inverse.z;
    y = y * f->inverse.y - f->zy * z;
    return (ften_vec){b.x * f->inverse.x - f->yx * y - f->zx * z, y, z};
}

/* Finds the directions in which `reach` is largest and smallest beside the cell's extent. */
static ften_spread analyse(const ften_fit_frame *frame, ften_symmetric reach)
{
    double sizes[3], parts[3];
    ften_vec axes[3], scaled[3] = {0}, mixes[3];
    ften_symmetric_eigen(ften_symmetric_step(reach, 1, frame->extent), sizes, axes);
    for (int i = 0; i < 3; i++) {
        bool is_used = i < frame->dimension && sizes[i] > NEGLIGIBLE * sizes[0];
        if (is_used)
            scaled[i] = ften_vec_scale(1 / sqrt(sizes[i]), axes[i]);
        axes[i] = ften_vec_scale(is_used ? sqrt(sizes[i]) : 0, axes[i]);
    }
    ften_vec x = ften_symmetric_times(reach, scaled[0]), y = ften_symmetric_times(reach, scaled[1]);
    ften_vec z = ften_symmetric_times(reach, scaled[2]);
    ften_symmetric_eigen((ften_symmetric){ften_vec_dot(x, scaled[0]), ften_vec_dot(y, scaled[1]),
                                          ften_vec_dot(z, scaled[2]), ften_vec_dot(x, scaled[1]),
                                          ften_vec_dot(y, scaled[2]), ften_vec_dot(x, scaled[2])},
                         parts, mixes);

    ften_spread spread = {.absent = FTEN_IDENTITY};
    for (int i = 0; i < 3 && parts[i] > LEAST_SPREAD * (1 - parts[i]); i++) {
        ften_vec direction = ften_vec_scale(mixes[i].x, axes[0]);
        direction =
            ften_vec_step(ften_vec_step(direction, mixes[i].y, axes[1]), mixes[i].z, axes[2]);
        /* Twice, since the directions of a stretched cell are nearly parallel. */
        for (int pass = 0; pass < 2; pass++)
            direction = ften_vec_unit(ften_symmetric_times(spread.absent, direction));
        spread.absent = ften_symmetric_spread(spread.absent, -1, direction);
        spread.is_sound = parts[i] > SOUND_SPREAD * (1 - parts[i]);
        spread.rank++;
    }
    if (spread.rank == 3)
        spread.absent = (ften_symmetric){0};
    return spread;
}

ften_spread ften_spread_of(const ften_fit_frame *frame, ften_sparse_row *offsets)
{
    double least = COINCIDENT * ften_symmetric_trace(frame->extent);
    ften_symmetric reach = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < offsets->count; i++) {
        ften_vec offset = offsets->entries[i].weight;
        double square = ften_vec_square(offset);
        if (!(square > least && square < INFINITY))
            continue;
        if (kept++ < i)
            offsets->entries[kept - 1] = offsets->entries[i];
        reach = ften_symmetric_spread(reach, 1,
                                      frame->is_confined ? without(frame->across, offset) : offset);
    }
    offsets->count = kept;
    if (!kept)
        return (ften_spread){.absent = FTEN_IDENTITY};

    double scale = ften_symmetric_trace(reach);
    ften_symmetric surplus = ften_symmetric_step(reach, -SOUND_SPREAD, frame->extent);
    if (frame->is_confined)
        surplus = ften_symmetric_step(surplus, scale, frame->across);
    if ((frame->dimension == 3 || frame->is_confined) && factorise(surplus, 1e-12 * scale).is_above)
        return (ften_spread){frame->dimension, true, frame->across};
    return analyse(frame, reach);
}

/* The normal equations square a stretched stencil's condition. This finds what the weights make of
 * a linear field, and corrects for the error. */
static void refine(const ften_spread *spread, const factors *f, ften_sparse_row *offsets)
{
    ften_vec misses[3]; /* of the gradients of x, y and z */
    for (int axis = 0; axis < 3; axis++)
        misses[axis] = without(spread->absent, (ften_vec){axis == 0, axis == 1, axis == 2});
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < offsets->count; i++) {
            ften_vec whole = offsets->entries[i].weight, offset = without(spread->absent, whole);
            ften_vec weight = solve(f, ften_vec_scale(1 / ften_vec_square(whole), offset));
            if (pass) {
                ften_vec corrected = ften_vec_step(weight, weight.x, misses[0]);
                corrected = ften_vec_step(corrected, weight.y, misses[1]);
                offsets->entries[i].weight = ften_vec_step(corrected, weight.z, misses[2]);
            } else {
                misses[0] = ften_vec_step(misses[0], -offset.x, weight);
                misses[1] = ften_vec_step(misses[1], -offset.y, weight);
                misses[2] = ften_vec_step(misses[2], -offset.z, weight);
            }
        }
}

void ften_fit(const ften_spread *spread, ften_sparse_row *offsets)
{
    if (!spread->rank) {
        offsets->count = 0;
        return;
    }
    bool is_full = spread->rank == 3;
    ften_symmetric normal = spread->absent;
    for (uint32_t i = 0; i < offsets->count; i++) {
        ften_vec whole = offsets->entries[i].weight;
        normal = ften_symmetric_spread(normal, 1 / ften_vec_square(whole),
                                       is_full ? whole : without(spread->absent, whole));
    }
    factors f = factorise(normal, NEGLIGIBLE);
    if (f.inverse.x + f.inverse.y + f.inverse.z > 1e3) {
        refine(spread, &f, offsets);
        return;
    }
    for (uint32_t i = 0; i < offsets->count; i++) {
        ften_vec whole = offsets->entries[i].weight;
        offsets->entries[i].weight =
            solve(&f, ften_vec_scale(1 / ften_vec_square(whole),
                                     is_full ? whole : without(spread->absent, whole)));
    }
}

bool ften_fit_if_all_round(ften_sparse_row *offsets)
{
    ften_row_entry *entries = offsets->entries;
    uint32_t count = offsets->count;
    if (count < 3 || count > MOST_ROUND_SAMPLES)
        return false;
    double weights[MOST_ROUND_SAMPLES], squares = 0, inverses = 0;
    ften_symmetric m = {0};
    for (uint32_t i = 0; i < count; i++) {
        double square = ften_vec_square(entries[i].weight);
        squares += square;
        inverses += weights[i] = 1 / square;
        m = ften_symmetric_spread(m, weights[i], entries[i].weight);
    }
    ften_symmetric cofactors = {m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz,
                                m.xx * m.yy - m.xy * m.xy, m.xz * m.yz - m.xy * m.zz,
                                m.xy * m.xz - m.xx * m.yz, m.xy * m.yz - m.xz * m.yy};
    double determinant = m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz;
    double mean = count / 3.0; /* of the eigenvalues */
    if (!(determinant > ROUNDNESS * mean * mean * mean && squares * inverses < 1 / NEGLIGIBLE))
        return false;
    double scale = 1 / determinant;
    for (uint32_t i = 0; i < count; i++)
        entries[i].weight =
            ften_vec_scale(scale * weights[i], ften_symmetric_times(cofactors, entries[i].weight));
    return true;
}
