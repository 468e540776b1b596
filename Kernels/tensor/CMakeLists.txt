add_library(ften_tensor OBJECT dtype.c)
ften_add_objects(ften_tensor)
