add_library(ften_codegen OBJECT background.c cache_entry.c cache_folder.c compiler.c emit.c
                                kernel_cache.c)
ften_add_objects(ften_codegen)
