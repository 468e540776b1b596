# CTest runs these on the stand-in. Testing/GPU/gpu-check runs the same programs on a GPU.
ften_add_test(cuda_launch launch.c)
ften_add_test(cuda_no_gpu no_gpu.c)
target_link_libraries(test_cuda_no_gpu PRIVATE ften_corpus)

# Each C file in operators/ is such a program too.
file(GLOB operators CONFIGURE_DEPENDS operators/*.c)
list(TRANSFORM operators REPLACE ".*/(.+)\\.c" "\\1")
set(on_any_device arrays copies corpus grids residency slabs ${operators})
set(on_standin ${on_any_device} benchmark devices faults)
if(WIN32 OR NOT TARGET ften_cuda_headers)
  foreach(name IN LISTS on_standin ITEMS instructions nvrtc toolkit)
    add_test(NAME kernels.cuda_${name} COMMAND "${CMAKE_COMMAND}" -E false)
    set_tests_properties(kernels.cuda_${name} PROPERTIES DISABLED ON)
  endforeach()
  return()
endif()

add_subdirectory(standin)
add_library(ften_cuda_harness STATIC harness.c)
target_include_directories(ften_cuda_harness PUBLIC . ..)
target_link_libraries(ften_cuda_harness PUBLIC ften_corpus ften_internal ften_cuda_headers)
add_dependencies(ften_cuda_harness ften_standin_nvrtc)

set(environment "XDG_CACHE_HOME=${CMAKE_BINARY_DIR}/cache"
                "LD_LIBRARY_PATH=${CMAKE_BINARY_DIR}/cuda-standin")

# Each test leaves its kernels' source in a fresh folder, for the real NVRTC to build.
set(sources "${CMAKE_CURRENT_BINARY_DIR}/sources")
function(ften_add_standin_test name)
  set(folder "")
  if(name IN_LIST operators)
    set(folder operators/)
  endif()
  add_executable(test_cuda_${name} ${folder}${name}.c)
  target_link_libraries(test_cuda_${name} PRIVATE ften_cuda_harness)
  add_test(NAME kernels.cuda_${name}
           COMMAND sh -c [[rm -rf "$0" && mkdir -p "$0" && FTEN_STANDIN_SOURCES="$0" exec "$@"]]
                   "${sources}/${name}" $<TARGET_FILE:test_cuda_${name}> ${ARGN})
  set_tests_properties(
    kernels.cuda_${name}
    PROPERTIES LABELS kernels TIMEOUT 600 FIXTURES_SETUP cuda_${name} ENVIRONMENT "${environment}")
endfunction()

ften_add_standin_test(benchmark 6)
list(REMOVE_ITEM on_standin benchmark)
foreach(name IN LISTS on_standin)
  ften_add_standin_test(${name})
endforeach()

add_custom_target(ften_gpu_check)
list(TRANSFORM on_any_device PREPEND test_cuda_ OUTPUT_VARIABLE programs)
add_dependencies(ften_gpu_check test_cuda_benchmark ${programs})
list(JOIN on_any_device "\n" names)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/on_any_device.txt" "${names}\n")

# This is how gpu-check asks for a GPU.
add_test(NAME kernels.cuda_standin_is_no_gpu COMMAND test_cuda_benchmark)
set_tests_properties(kernels.cuda_standin_is_no_gpu PROPERTIES LABELS kernels WILL_FAIL ON
                                                               ENVIRONMENT "${environment}")

# These two find no stand-in by name, and are told where its driver is.
foreach(name instructions toolkit)
  add_executable(test_cuda_${name} ${name}.c)
  add_test(NAME kernels.cuda_${name} COMMAND test_cuda_${name} $<TARGET_FILE:ften_standin_driver>)
  set_tests_properties(kernels.cuda_${name} PROPERTIES LABELS kernels SKIP_RETURN_CODE 77)
  target_link_libraries(test_cuda_${name} PRIVATE ften_cuda_harness)
endforeach()
set_property(TEST kernels.cuda_instructions APPEND PROPERTY LABELS nvrtc)

add_executable(test_cuda_nvrtc nvrtc.c)
target_link_libraries(test_cuda_nvrtc PRIVATE ften_internal ften_cuda_headers)
function(ften_add_nvrtc_test name architecture)
  add_test(NAME kernels.cuda_nvrtc_${name}_sm_${architecture}
           COMMAND test_cuda_nvrtc ${ARGN} ${architecture} ${name} WORKING_DIRECTORY "${sources}")
  set_tests_properties(
    kernels.cuda_nvrtc_${name}_sm_${architecture}
    PROPERTIES LABELS "kernels;nvrtc" SKIP_RETURN_CODE 77 TIMEOUT 600 FIXTURES_REQUIRED cuda_${name})
endfunction()

file(MAKE_DIRECTORY "${sources}")
foreach(architecture 75 90)
  ften_add_nvrtc_test(benchmark ${architecture} --lean)
  ften_add_nvrtc_test(corpus ${architecture})
endforeach()
foreach(name IN LISTS operators ITEMS arrays copies)
  ften_add_nvrtc_test(${name} 90)
endforeach()
