ften_add_pytest(python.differential COST 15)
if(TARGET ften_standin_driver)
  set_tests_properties(
    python.differential PROPERTIES ENVIRONMENT_MODIFICATION
                                   "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/cuda-standin")
endif()
