/* Keeps what is worked out from meshes, by their content. */
#ifndef FTEN_MESH_CACHE_H
#define FTEN_MESH_CACHE_H

#include "fieldtensor/status.h"

/* Safe to use from several threads at once. */
typedef struct ften_mesh_cache ften_mesh_cache;

/* A budget of 0 bytes stands for FIELDTENSOR_MESH_CACHE_MIB, or else a quarter of the memory. */
ften_status ften_mesh_cache_create(int64_t budget, ften_mesh_cache **cache, ften_error *error);

/* Null is ignored. Close its meshes first. */
void ften_mesh_cache_free(ften_mesh_cache *cache);

/* Call it after each evaluation. What that used stays, as far as the budget goes; of what it did
 * not use only a little stays, so that a moving mesh does not fill the budget. Null is ignored. */
void ften_mesh_cache_trim(ften_mesh_cache *cache);

int64_t ften_mesh_cache_bytes(ften_mesh_cache *cache);

#endif
