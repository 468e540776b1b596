file(GLOB families CONFIGURE_DEPENDS corpus/*.inc)
list(TRANSFORM families REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${families})
file(CONFIGURE OUTPUT corpus_families.inc CONTENT "@includes@" @ONLY)

add_library(ften_corpus STATIC corpus.c corpus_data.c)
target_include_directories(ften_corpus PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(ften_corpus PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ften_corpus PRIVATE ften_settings)

add_library(ften_scene STATIC scene.c)
target_link_libraries(ften_scene PRIVATE ften_corpus ften_settings)

foreach(name answers decimal_comma editing errors filters limits options pitfalls same_bits spaces)
  ften_add_test(language_${name} ${name}.c)
  target_link_libraries(test_language_${name} PRIVATE ften_scene ften_corpus ften_internal)
endforeach()

foreach(set SSE2 AVX2)
  add_test(NAME kernels.language_filters.${set} COMMAND test_language_filters)
  set_tests_properties(kernels.language_filters.${set}
                       PROPERTIES ENVIRONMENT FIELDTENSOR_INSTRUCTION_SET=${set} LABELS kernels)
endforeach()

# Few machines have a decimal-comma locale installed, but most can build one.
if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/de_DE/LC_NUMERIC")
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 "${CMAKE_CURRENT_BINARY_DIR}/de_DE"
                  OUTPUT_QUIET ERROR_QUIET)
endif()
set_property(TEST kernels.language_decimal_comma APPEND
             PROPERTY ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(kernels.language_same_bits PROPERTIES COST 15)
