ften_add_pytest(gui.panel PARAVIEW DISPLAY COST 30 FILES test_editor.py test_session.py)
if(NOT FIELDTENSOR_HAS_Qt)
  set_tests_properties(gui.panel PROPERTIES DISABLED ON)
endif()
