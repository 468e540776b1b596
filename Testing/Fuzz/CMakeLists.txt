# One libFuzzer program, fuzz_NAME, for each NAME.c here:
#   CC=clang cmake -S Kernels -B build-fuzz -DFIELDTENSOR_FUZZ=ON && cmake --build build-fuzz
#   build-fuzz/Fuzz/fuzz_language -max_total_time=300 -dict=Testing/Fuzz/language.dict
if(NOT FIELDTENSOR_FUZZ OR TARGET fuzz_language)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS "*.c")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz_${name} "${source}")
  target_link_libraries(fuzz_${name} PRIVATE ften_internal)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

target_sources(fuzz_language PRIVATE ../Kernels/language/corpus_data.c)
