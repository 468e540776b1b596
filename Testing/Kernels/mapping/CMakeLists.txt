foreach(name mapping stack statistics parsers npy npy_published no_memory)
  ften_add_cmocka_test(mapping_${name} ${name}.c ../tensor/fixture.c)
endforeach()

if(CMOCKA_LIBRARY)
  target_compile_definitions(test_mapping_npy_published
                             PRIVATE REAL_DATA="${FIELDTENSOR_REAL_DATA}")
  foreach(call malloc calloc realloc posix_memalign)
    target_link_options(test_mapping_no_memory PRIVATE LINKER:--wrap=${call})
  endforeach()
endif()

# The example of docs/c-api.md, built as a user builds it: against the shared library.
add_executable(example_tour ../../../docs/examples/tour.c)
target_link_libraries(example_tour PRIVATE FieldTensor::fieldtensor)
add_test(NAME kernels.example_tour COMMAND example_tour)
set_tests_properties(
  kernels.example_tour
  PROPERTIES LABELS kernels
             ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_BINARY_DIR}/cache"
             PASS_REGULAR_EXPRESSION "^Q = -140\nU_X from -2.01 to 2.01\nwrote \\(3, 2, 3, 4\\)\n$")
