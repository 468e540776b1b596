# The filters from C++, as a program that has only VTK uses them.
if(FIELDTENSOR_HAS_Filters)
  add_executable(TestTensorCalculator TestTensorCalculator.cxx)
  target_link_libraries(TestTensorCalculator PRIVATE FieldTensor::Filters VTK::CommonDataModel)
  target_compile_options(TestTensorCalculator PRIVATE ${FIELDTENSOR_CXX_WARNINGS})
  add_test(NAME filters.calculator COMMAND TestTensorCalculator)
  set_tests_properties(filters.calculator PROPERTIES ENVIRONMENT "${FIELDTENSOR_TEST_ENVIRONMENT}")
endif()
