# Only the Toolkit's headers are needed: the driver and NVRTC are loaded at run time.
option(FIELDTENSOR_CUDA "Build the CUDA engine if the Toolkit's headers are found" ON)
option(FIELDTENSOR_REQUIRE_CUDA "Fail if the CUDA engine cannot be built" OFF)
if(FIELDTENSOR_CUDA)
  find_path(FIELDTENSOR_CUDA_INCLUDE_DIR nvrtc.h
            HINTS "${CUDAToolkit_ROOT}" ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda
            PATH_SUFFIXES include DOC "The folder with cuda.h and nvrtc.h")
endif()

add_library(ften_cuda OBJECT launch.c)
ften_add_objects(ften_cuda)

if(FIELDTENSOR_CUDA AND EXISTS "${FIELDTENSOR_CUDA_INCLUDE_DIR}/cuda.h")
  message(STATUS "FieldTensor: CUDA engine, with the headers in ${FIELDTENSOR_CUDA_INCLUDE_DIR}")
  add_library(ften_cuda_headers INTERFACE)
  target_include_directories(ften_cuda_headers SYSTEM INTERFACE "${FIELDTENSOR_CUDA_INCLUDE_DIR}")
  target_link_libraries(ften_cuda PRIVATE ften_cuda_headers)
  target_sources(
    ften_cuda PRIVATE choice.c compiler.c driver.c layout.c module.c placement.c residency.c
                      session.c slabs.c source.c sweep.c tensor.c transfer.c)
  foreach(text common copy pass tally)
    ften_embed(device/${text}.cuh ften_cuda_${text}_text)
  endforeach()
elseif(FIELDTENSOR_REQUIRE_CUDA)
  message(FATAL_ERROR "FieldTensor: cuda.h and nvrtc.h were not found; set CUDAToolkit_ROOT")
else()
  message(STATUS "FieldTensor: no CUDA engine (it needs the Toolkit's cuda.h and nvrtc.h)")
  target_sources(ften_cuda PRIVATE absent.c)
endif()
