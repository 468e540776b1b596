add_library(ften_cuda OBJECT launch.c absent.c)
ften_add_objects(ften_cuda)
