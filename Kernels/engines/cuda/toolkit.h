/* Finding the CUDA Toolkit's libraries. */
#ifndef FTEN_ENGINES_CUDA_TOOLKIT_H
#define FTEN_ENGINES_CUDA_TOOLKIT_H

/* ften_library_open's handle, or null. It asks the loader, and then looks where CUDA_HOME and its
 * like point, beside nvcc, in /usr/local/cuda, and among pip's packages. */
void *ften_open_toolkit_library(const char *name);

#endif
