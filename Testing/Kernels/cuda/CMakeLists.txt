if(TARGET ften_cuda_headers)
  add_subdirectory(standin)
endif()
