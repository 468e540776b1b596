add_library(ften_support OBJECT arena.c error.c memory.c text.c threads.c version.c)
ften_add_objects(ften_support)
