add_library(ften_codegen OBJECT emit.c)
ften_add_objects(ften_codegen)
