ften_add_pytest(python.differential COST 15)
if(TARGET ften_standin_driver)
  set_property(
    TEST python.differential
    PROPERTY ENVIRONMENT_MODIFICATION FTEN_STANDIN_DEVICES=set:1
             "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/cuda-standin")
endif()
