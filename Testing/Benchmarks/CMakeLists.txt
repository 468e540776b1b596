# The benchmark's streaming floor. It is no test: `./run bench` runs it.
add_library(streaming_floor MODULE floor.c)
target_link_libraries(streaming_floor PRIVATE fieldtensor ften_internal)
set_target_properties(streaming_floor PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                 "${PROJECT_BINARY_DIR}/benchmark")
