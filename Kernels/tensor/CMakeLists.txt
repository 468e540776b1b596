add_library(ften_tensor OBJECT affine.c copy.c copy_cpu.c device_name.c dtype.c flatten.c shape.c
                               staging.c tensor.c view.c walk.c)
ften_add_objects(ften_tensor)

# loops.c once for each instruction set. Nothing traps on floating point, and saying so lets the
# compiler vectorise selections.
function(ften_add_loops suffix name)
  add_library(ften_loops_${suffix} OBJECT loops.c)
  target_compile_definitions(ften_loops_${suffix} PRIVATE FTEN_LOOPS=ften_loops_${suffix}
                                                          FTEN_LOOPS_NAME="${name}")
  target_compile_options(ften_loops_${suffix} PRIVATE -fno-trapping-math ${ARGN})
  ften_add_objects(ften_loops_${suffix})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  ften_add_loops(baseline SSE2)
  ften_add_loops(avx2 AVX2 -mavx2)
  target_compile_definitions(ften_tensor PRIVATE FTEN_HAS_AVX2_LOOPS)
else()
  ften_add_loops(baseline "portable C")
endif()
