add_library(ften_tensor OBJECT affine.c copy.c copy_cpu.c device_name.c dtype.c flatten.c rows.c
                               shape.c staging.c tensor.c view.c walk.c)
ften_add_objects(ften_tensor)

foreach(set IN LISTS ften_instruction_sets)
  add_library(ften_loops_${set} OBJECT loops.c)
  target_compile_definitions(ften_loops_${set} PRIVATE FTEN_LOOPS=ften_loops_${set})
  target_compile_options(ften_loops_${set} PRIVATE ${ften_${set}_flags})
  ften_add_objects(ften_loops_${set})
endforeach()
