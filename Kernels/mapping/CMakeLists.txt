add_library(
  ften_mapping OBJECT axes.c channel_list.c mapping.c normalize.c npy_file.c npy_header.c npy_read.c
                      npy_write.c scan.c stack.c statistics.c statistics_program.c)
ften_add_objects(ften_mapping)
