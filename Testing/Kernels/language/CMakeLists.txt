add_library(ften_corpus STATIC corpus.c corpus_data.c)
target_include_directories(ften_corpus PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ften_corpus PRIVATE ften_settings)

add_library(ften_scene STATIC scene.c)
target_link_libraries(ften_scene PRIVATE ften_corpus ften_settings)

foreach(name answers editing errors limits same_bits)
  ften_add_test(language_${name} ${name}.c)
  target_link_libraries(test_language_${name} PRIVATE ften_scene ften_corpus ften_internal)
endforeach()
