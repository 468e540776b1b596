# Builds what it finds: everything with ParaView, Kernels and Filters with plain VTK, Kernels alone
# with neither. The Python package needs only Python.
cmake_minimum_required(VERSION 3.21)
project(FieldTensor VERSION 1.0.0 LANGUAGES C CXX)

set(FIELDTENSOR_REQUIRE "" CACHE STRING
    "Parts whose absence is an error: any of Python;Filters;Plugin;Qt")
set(FIELDTENSOR_OMIT "" CACHE STRING "Parts to leave out: any of Python;Filters;Plugin;Qt")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Libraries, relative to the prefix")
set(BUILD_SHARED_LIBS ON)
include(GNUInstallDirs)
include(CTest)

add_subdirectory(Kernels)
set(FIELDTENSOR_CXX_WARNINGS -Wall -Wextra $<$<BOOL:${FIELDTENSOR_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/FindParts.cmake)

if(FIELDTENSOR_HAS_Python AND EXISTS "${PROJECT_SOURCE_DIR}/Plugin/Python/CMakeLists.txt")
  add_subdirectory(Plugin/Python)
endif()

if(FIELDTENSOR_HAS_Plugin)
  paraview_plugin_scan(PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
                       PROVIDES_PLUGINS plugins ENABLE_BY_DEFAULT ON HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_SUBDIRECTORY plugins INSTALL_HEADERS OFF)
  set(FIELDTENSOR_PLUGIN_PATH "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/plugins")
elseif(FIELDTENSOR_HAS_Filters)
  vtk_module_scan(MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
                  REQUEST_MODULES FieldTensor::Filters PROVIDES_MODULES modules
                  HIDE_MODULES_FROM_CACHE ON)
  list(PREPEND CMAKE_INSTALL_RPATH "$ORIGIN")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # no ParaView has loaded VTK's libraries already
  set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/FieldTensorFilters")
  vtk_module_build(MODULES ${modules} PACKAGE FieldTensorFilters INSTALL_EXPORT FieldTensorFilters
                   CMAKE_DESTINATION "${package_directory}"
                   HEADERS_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/fieldtensor-vtk")
  install(FILES cmake/FieldTensorFiltersConfig.cmake DESTINATION "${package_directory}")
endif()

# `<build>/env COMMAND...` runs a command with the plugin and the Python package at hand.
configure_file(cmake/env.in env @ONLY USE_SOURCE_PERMISSIONS)

include(cmake/Package.cmake)

if(BUILD_TESTING)
  add_subdirectory(Testing)
endif()
