add_library(ften_filters OBJECT filter.c network.c on_gpu.c plan.c)
ften_add_objects(ften_filters)

foreach(set IN LISTS ften_instruction_sets)
  foreach(real_bytes 4 8)
    set(target ften_filters_${set}_${real_bytes})
    add_library(${target} OBJECT median.c separable.c)
    target_compile_options(${target} PRIVATE ${ften_${set}_flags})
    target_compile_definitions(${target} PRIVATE FT_REAL_BYTES=${real_bytes}
                                                 FT_VECTOR_BYTES=${ften_${set}_bytes})
    ften_add_objects(${target})
  endforeach()
endforeach()
