add_library(ften_tensor OBJECT device_name.c dtype.c)
ften_add_objects(ften_tensor)
