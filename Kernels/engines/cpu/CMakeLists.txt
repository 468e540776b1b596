add_library(ften_cpu OBJECT access.c axis_rows.c bytecode.c differences.c engine.c gather.c
                            interpreter.c kernel_phases.c kernel_source.c kit.c reader.c shell.c sweep.c tiling.c
                            writer.c)
ften_add_objects(ften_cpu)
ften_embed(block.h ften_block_text)
ften_embed(kernel_words.inc ften_kernel_words_text)
ften_embed(lanes.h ften_lanes_text)
ften_embed(tuple_lanes.h ften_tuple_lanes_text)

find_path(SLEEF_INCLUDE_DIR sleef.h)
find_library(SLEEF_LIBRARY sleef)
set(has_sleef OFF)
if(SLEEF_INCLUDE_DIR AND SLEEF_LIBRARY AND
   (avx2 IN_LIST ften_instruction_sets OR CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$"))
  set(has_sleef ON)
  target_link_libraries(ften_settings INTERFACE "${SLEEF_LIBRARY}")
else()
  message(STATUS "FieldTensor: no SLEEF, so sin, exp and the like use libm, a sample at a time")
endif()

set_source_files_properties(kit_powers.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The vector routines for one instruction set, in both precisions.
function(ften_add_kits set sleef_family sleef_set)
  set(vector_bytes ${ften_${set}_bytes})
  foreach(real_bytes 4 8)
    set(target ften_kit_${set}_${real_bytes})
    add_library(${target} OBJECT kit_arithmetic.c kit_gather.c kit_powers.c kit_rows.c kit_tally.c)
    ften_add_objects(${target})
    target_compile_options(${target} PRIVATE ${ften_${set}_flags})
    target_compile_definitions(${target} PRIVATE FT_KIT=${set}_${real_bytes}
                               FT_REAL_BYTES=${real_bytes} FT_VECTOR_BYTES=${vector_bytes})
    if(has_sleef)
      math(EXPR lanes "${vector_bytes} / ${real_bytes}")
      target_include_directories(${target} SYSTEM PRIVATE "${SLEEF_INCLUDE_DIR}")
      target_compile_definitions(
        ${target} PRIVATE FT_SLEEF_FAMILY=${sleef_family} FT_SLEEF_SET=${sleef_set}
                          FT_SLEEF_TYPE=$<IF:$<EQUAL:${real_bytes},4>,f,d>${lanes})
    endif()
  endforeach()
endfunction()

if(avx2 IN_LIST ften_instruction_sets)
  ften_add_kits(base cinz sse2)
  ften_add_kits(avx2 finz avx2)
  ften_add_kits(avx512 finz avx512f)
else()
  ften_add_kits(base finz advsimd)
endif()
