# Every folder here, and every folder in Python/, that has a CMakeLists.txt adds its own tests.
add_subdirectory(Kernels)

find_program(FIELDTENSOR_XVFB_RUN xvfb-run)
find_program(FIELDTENSOR_MPIRUN mpirun)
set(FIELDTENSOR_ENV "${PROJECT_BINARY_DIR}/env")
set(FIELDTENSOR_TEST_ENVIRONMENT
    "FIELDTENSOR_REAL_DATA=${FIELDTENSOR_REAL_DATA}"
    "FIELDTENSOR_BUILD=${PROJECT_BINARY_DIR}"
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache"
    "XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/config"
    "HYPOTHESIS_STORAGE_DIRECTORY=${PROJECT_BINARY_DIR}/hypothesis"
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/Python/shared")

# ften_add_script_test(NAME [PARAVIEW] [QT] [DISPLAY] [MPI] [COST seconds] COMMAND ...)
#
# Runs a command in the calling source folder, with the plugin loaded and `fieldtensor` importable.
# It shows as not run without what it names: PARAVIEW the plugin, QT its widgets, DISPLAY a virtual
# screen (which it then runs on), MPI an mpirun. The costliest tests start first.
# With FIELDTENSOR_PYTHON_PLUGIN set (see cmake/env.in), those labelled either_plugin test that one.
function(ften_add_script_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PARAVIEW;QT;DISPLAY;MPI" COST COMMAND)
  set(screen)
  if(arg_DISPLAY)
    set(screen "${FIELDTENSOR_XVFB_RUN}" -a -s "-screen 0 1280x1024x24 -noreset")
  endif()
  add_test(NAME ${name} COMMAND "${FIELDTENSOR_ENV}" ${screen} ${arg_COMMAND}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                                          ENVIRONMENT "${FIELDTENSOR_TEST_ENVIRONMENT}")
  if(arg_COST)
    set_tests_properties(${name} PROPERTIES COST ${arg_COST})
  endif()
  if(arg_QT)
    set_tests_properties(${name} PROPERTIES LABELS qt)
  elseif(arg_PARAVIEW)
    set_tests_properties(${name} PROPERTIES LABELS either_plugin)
  endif()
  if(NOT FIELDTENSOR_HAS_Python
     OR (arg_PARAVIEW AND NOT FIELDTENSOR_HAS_Plugin)
     OR (arg_QT AND NOT FIELDTENSOR_HAS_Qt)
     OR (arg_DISPLAY AND NOT FIELDTENSOR_XVFB_RUN)
     OR (arg_MPI AND NOT (FIELDTENSOR_MPIRUN AND PARAVIEW_USE_MPI)))
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# ften_add_pytest(NAME [PARAVIEW] [QT] [DISPLAY] [MPI] [COST seconds] [FILES file...])
#
# One pytest process, on the calling folder or on FILES in it.
function(ften_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FILES)
  if(NOT arg_FILES)
    set(arg_FILES .)
  endif()
  ften_add_script_test(${name} ${arg_UNPARSED_ARGUMENTS} COMMAND "${Python3_EXECUTABLE}" -m pytest
                       -q -rs -p no:cacheprovider ${arg_FILES})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS "*/CMakeLists.txt" "Python/*/CMakeLists.txt")
list(REMOVE_ITEM folders "${CMAKE_CURRENT_SOURCE_DIR}/Kernels/CMakeLists.txt")
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
