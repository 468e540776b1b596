# What gpu-check asks of Python, as far as the stand-in can answer.
if(TARGET ften_standin_driver)
  ften_add_pytest(python.gpu_check COST 10)
  set_property(
    TEST python.gpu_check
    PROPERTY ENVIRONMENT_MODIFICATION
             "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/cuda-standin")
endif()
