ften_add_pytest(gui.editor PARAVIEW QT DISPLAY COST 8 FILES test_editor.py)
ften_add_pytest(gui.session PARAVIEW QT DISPLAY COST 22 FILES test_session.py)
set_property(TEST gui.editor APPEND PROPERTY ENVIRONMENT
             "FIELDTENSOR_QT_VERSION=${PARAVIEW_QT_MAJOR_VERSION}")

ften_add_pytest(gui.headless PARAVIEW COST 3 FILES test_kept_state.py test_tutorial.py)
