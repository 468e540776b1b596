/* A product is anything that is worked out from a mesh and worth keeping. */
#ifndef FTEN_MESH_PRODUCT_H
#define FTEN_MESH_PRODUCT_H

#include "mesh/fingerprint.h"
#include "mesh/mesh.h"

enum {
    FTEN_MOST_PRODUCT_PARTS = 6
};

typedef struct ften_product {
    void
        *parts[FTEN_MOST_PRODUCT_PARTS]; /* each from ften_host_allocate; the first is handed out */
    int part_count;
    int64_t bytes;
} ften_product;

/* Adds a part, which is not zeroed. Null after a failure, which is FTEN_NO_MEMORY. */
void *ften_product_allocate(ften_product *product, int64_t count, size_t size, ften_error *error);

/* Fills an empty product, whose parts are released for it if it fails. */
typedef ften_status ften_product_maker(ften_open_mesh *mesh, const void *request,
                                       ften_product *product, ften_error *error);

/* Gives the first part of what `make` makes of this mesh, calling it only if that is not at hand.
 * `variant` tells its requests apart. The product is borrowed until the mesh is closed. */
ften_status ften_mesh_product(ften_open_mesh *mesh, ften_product_maker *make, const void *request,
                              ften_fingerprint variant, const void **first_part, ften_error *error);

/* The same, but gives null in place of making it. */
ften_status ften_mesh_kept_product(ften_open_mesh *mesh, ften_product_maker *make,
                                   ften_fingerprint variant, const void **first_part,
                                   ften_error *error);

/* For ften_mesh_close. */
void ften_release_products(ften_open_mesh *mesh);

#endif
