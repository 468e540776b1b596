# Tests of the C library. Each folder here adds its own.
find_library(CMOCKA_LIBRARY cmocka)
set(FIELDTENSOR_REAL_DATA "${CMAKE_CURRENT_SOURCE_DIR}/../../../shared/data"
    CACHE PATH "Public test data; tests that need it are skipped without it")

if(WIN32)
  include_directories(windows)
  add_compile_options(-include "${CMAKE_CURRENT_SOURCE_DIR}/windows/posix.h")
  add_library(ften_test_posix STATIC windows/posix.c)
  target_link_libraries(ften_test_posix PRIVATE ften_internal)
  link_libraries(ften_test_posix)
  add_link_options(-shared-libgcc) # so that its allocations are not among those made to fail
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu)
  add_compile_definitions(UNDER_QEMU)
endif()

# ften_add_test(NAME SOURCE...): a program that needs no test library. Exit code 77 is a skip.
function(ften_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE ften_internal)
  target_include_directories(test_${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_test(NAME kernels.${name} COMMAND test_${name})
  set_tests_properties(
    kernels.${name} PROPERTIES LABELS kernels SKIP_RETURN_CODE 77 TIMEOUT 600
                               ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_BINARY_DIR}/cache")
endfunction()

# ften_add_cmocka_test(NAME SOURCE...): shows as not run where cmocka is absent.
function(ften_add_cmocka_test name)
  if(CMOCKA_LIBRARY)
    ften_add_test(${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE "${CMOCKA_LIBRARY}")
  else()
    add_test(NAME kernels.${name} COMMAND "${CMAKE_COMMAND}" -E false)
    set_tests_properties(kernels.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_library(ften_failing_allocator OBJECT failing_allocator.c)
target_link_libraries(ften_failing_allocator PRIVATE ften_settings)
foreach(call malloc calloc realloc ften_aligned_allocate)
  target_link_options(ften_failing_allocator INTERFACE LINKER:--wrap=${call})
endforeach()
if(WIN32)
  target_link_options(ften_failing_allocator INTERFACE LINKER:--wrap=tsearch)
endif()

file(GLOB folders CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
