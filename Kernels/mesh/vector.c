#include "mesh/vector.h"

#include <stdbool.h>

enum {
    MOST_SWEEPS = 16
};

/* One of Jacobi's rotations, which zeroes the entry between axes p and q. `off` holds, for each
 * axis, the entry between the other two. */
static bool rotate(double diagonal[3], double off[3], ften_vec vectors[3], int p, int q)
{
    int r = 3 - p - q;
    if (!(off[r] * off[r] > 0x1p-106 * fabs(diagonal[p] * diagonal[q])))
        return false;
    double half = (diagonal[q] - diagonal[p]) / (2 * off[r]);
    double tangent = copysign(1, half) / (fabs(half) + sqrt(half * half + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    diagonal[p] -= tangent * off[r];
    diagonal[q] += tangent * off[r];
    double with_p = off[q], with_q = off[p];
    off[r] = 0;
    off[q] = cosine * with_p - sine * with_q;
    off[p] = sine * with_p + cosine * with_q;
    ften_vec along_p = vectors[p];
    vectors[p] = ften_vec_step(ften_vec_scale(cosine, along_p), -sine, vectors[q]);
    vectors[q] = ften_vec_step(ften_vec_scale(cosine, vectors[q]), sine, along_p);
    return true;
}

static void put_larger_first(double values[2], ften_vec vectors[2])
{
    if (values[0] >= values[1])
        return;
    double value = values[0];
    ften_vec vector = vectors[0];
    values[0] = values[1];
    vectors[0] = vectors[1];
    values[1] = value;
    vectors[1] = vector;
}

void ften_symmetric_eigen(ften_symmetric m, double values[3], ften_vec vectors[3])
{
    double off[3] = {m.yz, m.xz, m.xy};
    values[0] = m.xx;
    values[1] = m.yy;
    values[2] = m.zz;
    for (int axis = 0; axis < 3; axis++)
        vectors[axis] = (ften_vec){axis == 0, axis == 1, axis == 2};
    bool has_turned = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_turned; sweep++) {
        has_turned = rotate(values, off, vectors, 0, 1);
        has_turned |= rotate(values, off, vectors, 0, 2);
        has_turned |= rotate(values, off, vectors, 1, 2);
    }
    put_larger_first(values, vectors);
    put_larger_first(values + 1, vectors + 1);
    put_larger_first(values, vectors);
}
