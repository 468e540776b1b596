# Families of functions are found by their place; prelude/README.md says what each consists of.
file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" prelude/*.ft)
foreach(family IN LISTS families)
  cmake_path(GET family STEM name)
  ften_embed(${family} ften_prelude_${name})
  string(APPEND declarations "extern const char ften_prelude_${name}[];\n")
  string(APPEND texts "ften_prelude_${name}, ")
endforeach()

file(GLOB builtins CONFIGURE_DEPENDS builtins/*.c)
foreach(family IN LISTS builtins)
  cmake_path(GET family STEM name)
  string(APPEND declarations "extern const ften_builtin ften_${name}_builtins[];\n")
  string(APPEND tables "ften_${name}_builtins, ")
endforeach()

file(CONFIGURE OUTPUT families.c CONTENT [[
#include "language/builtins.h"
@declarations@
const char *const ften_prelude_texts[] = {@texts@0};
const ften_builtin *const ften_builtin_tables[] = {@tables@0};
]])

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ften_language OBJECT ${sources} ${builtins} "${CMAKE_CURRENT_BINARY_DIR}/families.c")
ften_add_objects(ften_language)
