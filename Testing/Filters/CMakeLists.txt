# The filters from C++, as a program that has only VTK uses them.
if(NOT FIELDTENSOR_HAS_Filters)
  return()
endif()

function(ften_add_filter_test name program)
  add_executable(${program} ${program}.cxx)
  target_link_libraries(${program} PRIVATE FieldTensor::Filters VTK::CommonDataModel)
  target_compile_options(${program} PRIVATE ${FIELDTENSOR_CXX_WARNINGS})
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${FIELDTENSOR_TEST_ENVIRONMENT}")
endfunction()

ften_add_filter_test(filters.array_layouts TestArrayLayouts)
ften_add_filter_test(filters.calculator TestTensorCalculator)
