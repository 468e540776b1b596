foreach(name mapping stack statistics parsers npy npy_published no_memory)
  ften_add_cmocka_test(mapping_${name} ${name}.c ../tensor/fixture.c)
endforeach()

if(CMOCKA_LIBRARY)
  target_compile_definitions(test_mapping_npy_published
                             PRIVATE REAL_DATA="${FIELDTENSOR_REAL_DATA}")
  target_link_libraries(test_mapping_no_memory PRIVATE ften_failing_allocator)
endif()

if(CMOCKA_LIBRARY AND TARGET ften_standin_nvrtc)
  ften_add_test(mapping_on_standin on_standin.c ../tensor/fixture.c)
  target_link_libraries(test_mapping_on_standin PRIVATE "${CMOCKA_LIBRARY}")
  add_dependencies(test_mapping_on_standin ften_standin_nvrtc)
  set_property(TEST kernels.mapping_on_standin APPEND
               PROPERTY ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_BINARY_DIR}/cuda-standin")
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
