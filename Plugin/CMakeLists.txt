# One XML file per proxy. In it, @Name@ stands for the text of XML/Fragments/Name.xml.
set(proxies
    ApplyModel
    NumPyTensorReader
    NumPyTensorWriter
    SplitChannels
    StackChannels
    TensorCalculator
    TensorTable)

file(GLOB fragments CONFIGURE_DEPENDS "XML/Fragments/*.xml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fragments})
foreach(fragment IN LISTS fragments)
  get_filename_component(fragment_name "${fragment}" NAME_WE)
  file(READ "${fragment}" ${fragment_name})
endforeach()
set(xml_files)
foreach(proxy IN LISTS proxies)
  # Icons are Qt resources, and ParaView warns of one that is missing.
  set(MenuEntry "<ShowInMenu category='FieldTensor'/>")
  if(FIELDTENSOR_HAS_Qt)
    set(icon "':/FieldTensor/Icons/${proxy}.svg'")
    set(MenuEntry "<ShowInMenu category='FieldTensor' icon=${icon}/><PipelineIcon name=${icon}/>")
  endif()
  configure_file("XML/${proxy}.xml" "${proxy}.xml" @ONLY)
  list(APPEND xml_files "${CMAKE_CURRENT_BINARY_DIR}/${proxy}.xml")
endforeach()

set(qt_arguments XML_DOCUMENTATION OFF)
if(FIELDTENSOR_HAS_Qt)
  include(Qt/Qt.cmake)
endif()

paraview_add_plugin(
  FieldTensor
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT REQUIRED_ON_SERVER
  MODULES FieldTensor::Filters FieldTensor::Proxies
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
               "${CMAKE_CURRENT_SOURCE_DIR}/Proxies/vtk.module"
  SERVER_MANAGER_XML ${xml_files}
  ${qt_arguments})

if(FIELDTENSOR_HAS_Qt)
  target_include_directories(FieldTensor PRIVATE Qt)
  target_link_libraries(FieldTensor PRIVATE FieldTensor::fieldtensor VTK::GUISupportQt)
  target_compile_options(FieldTensor PRIVATE ${FIELDTENSOR_CXX_WARNINGS})
endif()
