# Link ften_test_host for dataset/host.h. It takes the place of ften_failing_allocator.
add_library(ften_test_host OBJECT host.c ranks.c)
target_link_libraries(ften_test_host PRIVATE ften_settings)
foreach(call malloc calloc realloc ften_aligned_allocate ften_arena_allocate
             ften_arena_copy_text)
  target_link_options(ften_test_host INTERFACE LINKER:--wrap=${call})
endforeach()

foreach(name stencils reductions failures time)
  ften_add_cmocka_test(dataset_${name} ${name}.c scene.c three_ranks.c)
  if(CMOCKA_LIBRARY)
    target_link_libraries(test_dataset_${name} PRIVATE ften_test_host)
  endif()
endforeach()
