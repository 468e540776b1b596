# Only the Toolkit's headers are needed: the driver and NVRTC are loaded at run time.
option(FIELDTENSOR_CUDA "Build the CUDA engine if the Toolkit's headers are found" ON)
option(FIELDTENSOR_REQUIRE_CUDA "Fail if the CUDA engine cannot be built" OFF)
if(FIELDTENSOR_CUDA)
  find_program(FIELDTENSOR_NVCC nvcc)
  get_filename_component(nvcc "${FIELDTENSOR_NVCC}" REALPATH)
  get_filename_component(nvcc_folder "${nvcc}" DIRECTORY)
  file(GLOB pip_folders "$ENV{VIRTUAL_ENV}/lib/python3*/site-packages/nvidia/cu1*"
       "$ENV{CONDA_PREFIX}/lib/python3*/site-packages/nvidia/cu1*")
  find_path(FIELDTENSOR_CUDA_INCLUDE_DIR nvrtc.h
            HINTS "${CUDAToolkit_ROOT}" ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME
                  "${nvcc_folder}/.." /usr/local/cuda ${pip_folders}
            PATH_SUFFIXES include DOC "The folder with cuda.h and nvrtc.h")
endif()

add_library(ften_cuda OBJECT identity.c launch.c sparse.c)
ften_add_objects(ften_cuda)

if(FIELDTENSOR_CUDA AND EXISTS "${FIELDTENSOR_CUDA_INCLUDE_DIR}/cuda.h")
  message(STATUS "FieldTensor: CUDA engine, with the headers in ${FIELDTENSOR_CUDA_INCLUDE_DIR}")
  add_library(ften_cuda_headers INTERFACE)
  target_include_directories(ften_cuda_headers SYSTEM INTERFACE "${FIELDTENSOR_CUDA_INCLUDE_DIR}")
  target_link_libraries(ften_cuda PRIVATE ften_cuda_headers)
  target_sources(
    ften_cuda PRIVATE arrays.c buffers.c choice.c compiler.c copy.c driver.c host_box.c kernel.c
                      layout.c module.c paths.c placement.c runs.c session.c slabs.c source.c
                      sweep.c tensor.c toolkit.c transfer.c)
  foreach(text common copy kernel pass tally)
    ften_embed(device/${text}.cuh ften_cuda_${text}_text)
  endforeach()
elseif(FIELDTENSOR_REQUIRE_CUDA)
  message(FATAL_ERROR "FieldTensor: cuda.h and nvrtc.h were not found; set CUDAToolkit_ROOT")
else()
  message(STATUS "FieldTensor: no CUDA engine (it needs the Toolkit's cuda.h and nvrtc.h)")
  target_sources(ften_cuda PRIVATE absent.c)
endif()
