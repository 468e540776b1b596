add_library(ften_corpus STATIC corpus.c corpus_data.c)
target_include_directories(ften_corpus PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ften_corpus PRIVATE ften_settings)
