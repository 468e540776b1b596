if(WIN32)
  add_library(ften_engines_cache OBJECT absent.c)
else()
  add_library(ften_engines_cache OBJECT background.c cache_entry.c cache_folder.c compiler.c
                                        kernel_cache.c)
endif()
ften_add_objects(ften_engines_cache)
