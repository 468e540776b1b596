# Link ften_test_host for dataset/host.h. It takes the place of ften_failing_allocator.
add_library(ften_test_host OBJECT host.c ranks.c)
target_link_libraries(ften_test_host PRIVATE ften_settings)
foreach(call malloc calloc realloc posix_memalign ften_arena_allocate ften_arena_copy_text)
  target_link_options(ften_test_host INTERFACE LINKER:--wrap=${call})
endforeach()
