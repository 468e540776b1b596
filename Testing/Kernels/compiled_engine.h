/* What runs when compiled kernels are asked for. Windows has none. */
#ifndef FTEN_TESTING_COMPILED_ENGINE_H
#define FTEN_TESTING_COMPILED_ENGINE_H

#ifdef _WIN32
#define COMPILED_IF_POSSIBLE FTEN_ENGINE_INTERPRETER
#else
#define COMPILED_IF_POSSIBLE FTEN_ENGINE_COMPILED
#endif

#endif
