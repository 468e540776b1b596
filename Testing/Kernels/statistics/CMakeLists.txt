ften_add_cmocka_test(statistics statistics.c)
if(CMOCKA_LIBRARY)
  target_link_libraries(test_statistics PRIVATE ften_test_host)
endif()
