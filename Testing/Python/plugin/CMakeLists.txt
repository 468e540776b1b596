# The filters' own tests that reach most of the Python plugin. docs/install.md says how to run all.
function(ften_add_python_plugin_test name)
  ften_add_pytest(python_plugin.${name} PARAVIEW ${ARGN})
  set_tests_properties(python_plugin.${name} PROPERTIES LABELS python_plugin)
  set_property(TEST python_plugin.${name} APPEND PROPERTY ENVIRONMENT
               "FIELDTENSOR_PYTHON_PLUGIN=${PROJECT_BINARY_DIR}/python")
endfunction()

set(calculator test_arrays.py test_pipeline.py test_time.py)
if(TARGET ften_standin_nvrtc)
  list(APPEND calculator test_device.py)
endif()
list(TRANSFORM calculator PREPEND ../calculator/)
ften_add_python_plugin_test(calculator COST 5 FILES ${calculator} test_memory.py
                            ../statistics/test_datasets.py)
set_property(TEST python_plugin.calculator APPEND PROPERTY ENVIRONMENT
             "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/cuda-standin:$ENV{LD_LIBRARY_PATH}")

set(channels test_reader.py test_writer.py test_scaling.py test_split.py)
list(TRANSFORM channels PREPEND ../channels/)
ften_add_python_plugin_test(channels COST 7 FILES ${channels})
ften_add_python_plugin_test(ranks MPI COST 8 FILES ../channels/test_ranks.py)
ften_add_python_plugin_test(loading COST 10 FILES test_loading.py)
ften_add_python_plugin_test(panel DISPLAY COST 6 FILES test_stock_panel.py)
