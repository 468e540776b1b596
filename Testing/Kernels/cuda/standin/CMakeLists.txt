# The stand-in for the CUDA driver and NVRTC: see standin.h. It is never installed.
set(folder "${CMAKE_BINARY_DIR}/cuda-standin")
set(FIELDTENSOR_STANDIN_KERNELS "${folder}/kernels"
    CACHE PATH "Where the CUDA stand-in keeps built kernels; build trees may share it")

add_library(ften_standin_driver SHARED control.c memory.c stream.c)
set_target_properties(ften_standin_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

add_library(ften_standin_nvrtc SHARED nvrtc.c)
set_target_properties(ften_standin_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 13)
target_link_libraries(ften_standin_nvrtc PRIVATE ften_standin_driver)
target_compile_definitions(
  ften_standin_nvrtc
  PRIVATE STANDIN_COMPILER="${CMAKE_C_COMPILER}"
          STANDIN_KERNEL_FOLDER="${FIELDTENSOR_STANDIN_KERNELS}"
          STANDIN_BUILTINS="${CMAKE_CURRENT_SOURCE_DIR}/builtins.cuh")

foreach(target ften_standin_driver ften_standin_nvrtc)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}"
                                             C_VISIBILITY_PRESET default)
  target_link_libraries(${target} PRIVATE ften_settings ften_cuda_headers)
endforeach()
