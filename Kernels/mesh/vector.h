/* Vectors and symmetric matrices in three dimensions. */
#ifndef FTEN_MESH_VECTOR_H
#define FTEN_MESH_VECTOR_H

#include <math.h>

typedef struct ften_vec {
    double x, y, z;
} ften_vec;

static inline ften_vec ften_vec_add(ften_vec a, ften_vec b)
{
    return (ften_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ften_vec ften_vec_sub(ften_vec a, ften_vec b)
{
    return (ften_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ften_vec ften_vec_scale(double factor, ften_vec a)
{
    return (ften_vec){factor * a.x, factor * a.y, factor * a.z};
}

/* a + factor * b */
static inline ften_vec ften_vec_step(ften_vec a, double factor, ften_vec b)
{
    return ften_vec_add(a, ften_vec_scale(factor, b));
}

static inline double ften_vec_dot(ften_vec a, ften_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double ften_vec_square(ften_vec a)
{
    return ften_vec_dot(a, a);
}

static inline double ften_vec_length(ften_vec a)
{
    return sqrt(ften_vec_square(a));
}

static inline ften_vec ften_vec_cross(ften_vec a, ften_vec b)
{
    return (ften_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero for a vector without a direction. */
static inline ften_vec ften_vec_unit(ften_vec a)
{
    double length = ften_vec_length(a);
    return length > 0 ? (ften_vec){a.x / length, a.y / length, a.z / length} : (ften_vec){0};
}

typedef struct ften_symmetric {
    double xx, yy, zz, xy, yz, xz;
} ften_symmetric;

#define FTEN_IDENTITY ((ften_symmetric){1, 1, 1, 0, 0, 0})

/* m + factor * other */
static inline ften_symmetric ften_symmetric_step(ften_symmetric m, double factor,
                                                 ften_symmetric other)
{
    return (ften_symmetric){m.xx + factor * other.xx, m.yy + factor * other.yy,
                            m.zz + factor * other.zz, m.xy + factor * other.xy,
                            m.yz + factor * other.yz, m.xz + factor * other.xz};
}

/* m + factor * a a^T */
static inline ften_symmetric ften_symmetric_spread(ften_symmetric m, double factor, ften_vec a)
{
    ften_vec b = ften_vec_scale(factor, a);
    return (ften_symmetric){m.xx + b.x * a.x, m.yy + b.y * a.y, m.zz + b.z * a.z,
                            m.xy + b.x * a.y, m.yz + b.y * a.z, m.xz + b.x * a.z};
}

static inline ften_vec ften_symmetric_times(ften_symmetric m, ften_vec a)
{
    return (ften_vec){m.xx * a.x + m.xy * a.y + m.xz * a.z, m.xy * a.x + m.yy * a.y + m.yz * a.z,
                      m.xz * a.x + m.yz * a.y + m.zz * a.z};
}

static inline double ften_symmetric_trace(ften_symmetric m)
{
    return m.xx + m.yy + m.zz;
}

/* The eigenvalues, largest first, and their unit vectors. */
void ften_symmetric_eigen(ften_symmetric m, double values[3], ften_vec vectors[3]);

#endif
