ften_add_pytest(calculator.values PARAVIEW COST 20
                FILES test_gradient.py test_real_data.py test_examples.py)
ften_add_pytest(calculator.filter PARAVIEW COST 15
                FILES test_arrays.py test_programs.py test_composite.py test_pipeline.py test_time.py)
ften_add_pytest(calculator.ranks PARAVIEW MPI COST 40 FILES test_ranks.py test_time_ranks.py)
ften_add_pytest(calculator.server PARAVIEW MPI COST 10 FILES test_server.py)
ften_add_pytest(calculator.pictures PARAVIEW DISPLAY MPI COST 30 FILES test_pictures.py)

ften_add_pytest(calculator.device PARAVIEW COST 5 FILES test_device.py)
if(TARGET ften_standin_nvrtc)
  set_property(TEST calculator.device APPEND PROPERTY ENVIRONMENT
               "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/cuda-standin:$ENV{LD_LIBRARY_PATH}")
else()
  set_tests_properties(calculator.device PROPERTIES DISABLED ON)
endif()
