foreach(name shape tensor copy staging)
  ften_add_cmocka_test(tensor_${name} ${name}.c fixture.c)
endforeach()

if(TARGET test_tensor_staging)
  foreach(call allocate free upload download copy)
    target_link_options(test_tensor_staging PRIVATE LINKER:--wrap=ften_cuda_${call})
  endforeach()
endif()
