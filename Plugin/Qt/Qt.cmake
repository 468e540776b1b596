# The panel's widgets and resources. Sets qt_arguments for paraview_add_plugin.
set(interfaces)
set(sources Qt/FilterInput.cxx Qt/FilterInput.h Qt/PanelFit.cxx Qt/PanelFit.h
            Qt/ProgramEdit.cxx Qt/ProgramEdit.h)
foreach(widget Arrays Program Report)
  string(TOLOWER "fieldtensor_${widget}" panel_widget)
  paraview_plugin_add_property_widget(KIND WIDGET TYPE ${panel_widget}
    CLASS_NAME pqTensor${widget}Widget INTERFACES interface SOURCES generated)
  list(APPEND interfaces ${interface})
  list(APPEND sources ${generated} Qt/pqTensor${widget}Widget.cxx Qt/pqTensor${widget}Widget.h)
endforeach()

file(GLOB Icons CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/Icons/*.svg")
file(GLOB Recipes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/Data/programs/*.ften")
set(resources "")
foreach(folder Icons Recipes)
  foreach(path IN LISTS ${folder})
    cmake_path(GET path FILENAME name)
    configure_file("${path}" "${folder}/${name}" COPYONLY)
    string(APPEND resources "<file>${folder}/${name}</file>\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT FieldTensor.qrc
     CONTENT "<RCC><qresource prefix=\"/FieldTensor\">\n${resources}</qresource></RCC>\n")

set(qt_arguments UI_INTERFACES ${interfaces} SOURCES ${sources}
                 UI_RESOURCES "${CMAKE_CURRENT_BINARY_DIR}/FieldTensor.qrc")
