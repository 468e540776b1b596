add_library(ften_trial STATIC trial.c)
target_link_libraries(ften_trial PUBLIC ften_corpus PRIVATE ften_settings)

foreach(name layouts pieces powers shell)
  ften_add_test(engine_${name} ${name}.c)
  target_link_libraries(test_engine_${name} PRIVATE ften_trial ften_scene ften_corpus ften_internal)
endforeach()

# Each instruction set that the processor has; one that it lacks repeats the best.
foreach(set SSE2 AVX2)
  foreach(test engine_layouts engine_powers engine_shell language_answers language_same_bits)
    add_test(NAME kernels.${test}.${set} COMMAND test_${test})
    set_tests_properties(
      kernels.${test}.${set}
      PROPERTIES LABELS kernels SKIP_RETURN_CODE 77 ENVIRONMENT
                 "XDG_CACHE_HOME=${CMAKE_BINARY_DIR}/cache;FIELDTENSOR_INSTRUCTION_SET=${set}")
  endforeach()
endforeach()

set(names huge no_memory planner process threads)
if(NOT WIN32)
  list(APPEND names kernel_cache reuse)
endif()
foreach(name IN LISTS names)
  ften_add_cmocka_test(engine_${name} ${name}.c)
  if(CMOCKA_LIBRARY)
    target_link_libraries(test_engine_${name} PRIVATE ften_trial ften_internal)
  endif()
endforeach()
if(CMOCKA_LIBRARY)
  target_link_libraries(test_engine_no_memory PRIVATE ften_failing_allocator)
endif()
