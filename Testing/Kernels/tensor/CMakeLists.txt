foreach(name shape tensor copy staging)
  ften_add_cmocka_test(tensor_${name} ${name}.c fixture.c)
endforeach()

if(TARGET test_tensor_staging)
  foreach(call allocate free upload download copy)
    target_link_options(test_tensor_staging PRIVATE LINKER:--wrap=ften_cuda_${call})
  endforeach()
endif()

# Each instruction set that the processor has; one that it lacks repeats the best.
if(TARGET test_tensor_copy)
  foreach(set SSE2 AVX2)
    add_test(NAME kernels.tensor_copy.${set} COMMAND test_tensor_copy)
    set_tests_properties(kernels.tensor_copy.${set}
                         PROPERTIES LABELS kernels ENVIRONMENT FIELDTENSOR_INSTRUCTION_SET=${set})
  endforeach()
endif()
