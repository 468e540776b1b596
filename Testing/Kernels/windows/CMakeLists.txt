if(NOT WIN32)
  return()
endif()

ften_add_cmocka_test(windows_files files.c ../tensor/fixture.c)

if(TARGET ften_cuda_headers)
  ften_add_test(windows_cuda cuda.c)
  add_library(nvcuda MODULE driver.c)
  set_target_properties(nvcuda PROPERTIES PREFIX "")
  target_link_libraries(nvcuda PRIVATE ften_settings ften_cuda_headers)
  target_link_libraries(test_windows_cuda PRIVATE ften_cuda_headers)
  add_dependencies(test_windows_cuda nvcuda)
endif()
