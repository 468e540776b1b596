# The fieldtensor package, laid out in <build>/python/fieldtensor. It needs no ParaView, and builds
# as part of the plugin, through pip, or alone: cmake -S Plugin/Python -B build-python
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(FieldTensorPython LANGUAGES C)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  add_subdirectory(../../Kernels Kernels)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

set(package_directory "${CMAKE_BINARY_DIR}/python/fieldtensor")

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
Python3_add_library(fieldtensor_python MODULE ${sources})
target_compile_definitions(fieldtensor_python PRIVATE Py_LIMITED_API=0x03090000)
target_compile_options(
  fieldtensor_python PRIVATE -std=c11 -Wall -Wextra -Wshadow
                             $<$<BOOL:${FIELDTENSOR_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(fieldtensor_python PRIVATE FieldTensor::fieldtensor)
set_target_properties(
  fieldtensor_python
  PROPERTIES OUTPUT_NAME _native
             SUFFIX .abi3.so
             C_VISIBILITY_PRESET hidden
             LIBRARY_OUTPUT_DIRECTORY "$<1:${package_directory}>")

# The Python plugin reads the C++ plugin's XML.
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     fieldtensor/*.py fieldtensor/*.pyi fieldtensor/py.typed ../XML/*.xml)
set(package_names)
set(package_copies)
foreach(file IN LISTS package_files)
  string(REGEX REPLACE "^fieldtensor/" "" name "${file}")
  string(REGEX REPLACE "^[.][.]/" "_paraview/" name "${name}")
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  list(APPEND package_names "${name}")
  add_custom_command(
    OUTPUT "${package_directory}/${name}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${file}" "${package_directory}/${name}"
    DEPENDS "${file}"
    VERBATIM)
  list(APPEND package_copies "${package_directory}/${name}")
endforeach()
add_custom_target(fieldtensor_python_files DEPENDS ${package_copies})
add_dependencies(fieldtensor_python fieldtensor_python_files)

include(GNUInstallDirs)
if(SKBUILD)
  set(destination fieldtensor)
  find_program(FIELDTENSOR_PATCHELF patchelf REQUIRED)
else()
  set(FIELDTENSOR_INSTALL_PYTHONDIR "${CMAKE_INSTALL_LIBDIR}/python"
      CACHE STRING "The folder for PYTHONPATH, relative to the install prefix")
  set(destination "${FIELDTENSOR_INSTALL_PYTHONDIR}/fieldtensor")
  file(RELATIVE_PATH to_library "${CMAKE_INSTALL_PREFIX}/${destination}"
       "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(fieldtensor_python PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
endif()
install(TARGETS fieldtensor_python DESTINATION "${destination}" COMPONENT python)
foreach(name IN LISTS package_names)
  cmake_path(GET name PARENT_PATH folder)
  install(FILES "${package_directory}/${name}" DESTINATION "${destination}/${folder}"
          COMPONENT python)
endforeach()
if(SKBUILD)
  install(CODE "set(patchelf [[${FIELDTENSOR_PATCHELF}]])
                set(built_module [[$<TARGET_FILE:fieldtensor_python>]])" COMPONENT python)
  install(SCRIPT BundleLibraries.cmake COMPONENT python)
endif()
