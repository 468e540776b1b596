ften_add_pytest(statistics.filters PARAVIEW COST 10 FILES test_datasets.py test_recipes.py)
ften_add_pytest(statistics.charts PARAVIEW DISPLAY MPI COST 15 FILES test_charts.py)
ften_add_pytest(statistics.panel PARAVIEW QT DISPLAY COST 5 FILES test_panel.py)

if(TARGET ften_standin_nvrtc)
  ften_add_pytest(statistics.device COST 5 FILES test_device.py)
  set_property(TEST statistics.device APPEND PROPERTY ENVIRONMENT
               "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/cuda-standin:$ENV{LD_LIBRARY_PATH}")
endif()
