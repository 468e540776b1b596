# The instruction sets that vector routines are built for. support/instruction_set.h lists the same.
# Nothing traps on floating point, and saying so lets the compiler vectorise selections.
set(ften_instruction_sets base)
set(ften_base_flags -fno-trapping-math)
set(ften_base_bytes 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND ften_instruction_sets avx2 avx512)
  set(ften_avx2_flags ${ften_base_flags} -mavx2 -mfma)
  set(ften_avx2_bytes 32)
  set(ften_avx512_flags ${ften_avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  set(ften_avx512_bytes 64)
endif()
