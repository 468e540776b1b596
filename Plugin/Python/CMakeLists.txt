# The fieldtensor package, laid out in <build>/python/fieldtensor. It needs no ParaView, and builds
# as part of the plugin, through pip, or alone: cmake -S Plugin/Python -B build-python
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(FieldTensorPython LANGUAGES C)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  add_subdirectory(../../Kernels Kernels)
  if(BUILD_TESTING) # of the very objects that go into a wheel
    enable_testing()
    add_subdirectory(../../Testing/Kernels Testing)
  endif()
endif()

set(package_directory "${CMAKE_BINARY_DIR}/python/fieldtensor")

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
if(WIN32)
  # FindPython3 neither searches for another system, nor links the stable ABI before CMake 3.26.
  set(FIELDTENSOR_WINDOWS_PYTHON "" CACHE PATH "The folder of python.exe")
  if(NOT EXISTS "${FIELDTENSOR_WINDOWS_PYTHON}/libs/python3.lib")
    message(FATAL_ERROR "FieldTensor: set FIELDTENSOR_WINDOWS_PYTHON to the folder of python.exe")
  endif()
  add_library(fieldtensor_python MODULE ${sources})
  target_include_directories(fieldtensor_python SYSTEM
                             PRIVATE "${FIELDTENSOR_WINDOWS_PYTHON}/include")
  target_compile_definitions(fieldtensor_python PRIVATE MS_WIN64)
  target_link_libraries(
    fieldtensor_python PRIVATE -static winpthread "${FIELDTENSOR_WINDOWS_PYTHON}/libs/python3.lib")
  set(module_suffix .pyd)
else()
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
  Python3_add_library(fieldtensor_python MODULE ${sources})
  set(module_suffix .abi3.so)
endif()
target_compile_definitions(fieldtensor_python PRIVATE Py_LIMITED_API=0x03090000)
target_compile_options(
  fieldtensor_python PRIVATE -std=c11 -Wall -Wextra -Wshadow
                             $<$<BOOL:${FIELDTENSOR_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(fieldtensor_python PRIVATE FieldTensor::fieldtensor)
set_target_properties(
  fieldtensor_python
  PROPERTIES OUTPUT_NAME _native
             PREFIX ""
             SUFFIX ${module_suffix}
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
if(SKBUILD AND WIN32)
  install(TARGETS fieldtensor RUNTIME DESTINATION "${destination}" COMPONENT python)
  install(FILES licenses/mingw-w64.txt DESTINATION "${destination}" RENAME LICENSE-mingw-w64.txt
          COMPONENT python)
elseif(SKBUILD AND APPLE)
  set_target_properties(fieldtensor_python PROPERTIES INSTALL_RPATH @loader_path)
  install(FILES $<TARGET_FILE:fieldtensor> DESTINATION "${destination}"
          RENAME $<TARGET_SONAME_FILE_NAME:fieldtensor> COMPONENT python)
elseif(SKBUILD)
  find_program(FIELDTENSOR_PATCHELF patchelf REQUIRED)
  install(CODE "set(patchelf [[${FIELDTENSOR_PATCHELF}]])
                set(built_module [[$<TARGET_FILE:fieldtensor_python>]])" COMPONENT python)
  install(SCRIPT BundleLibraries.cmake COMPONENT python)
endif()
