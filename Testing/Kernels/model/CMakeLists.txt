ften_add_cmocka_test(model_tiling tiling.c)
ften_add_cmocka_test(model_ranks ranks.c network.c ../channels/codec.c ../dataset/scene.c
                     ../dataset/three_ranks.c)
if(CMOCKA_LIBRARY)
  target_link_libraries(test_model_ranks PRIVATE ften_test_host)
endif()
