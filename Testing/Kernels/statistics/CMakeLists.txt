ften_add_cmocka_test(statistics statistics.c ../threads_as_ranks.c)
if(TARGET test_statistics)
  target_link_libraries(test_statistics PRIVATE ften_failing_allocator)
endif()
