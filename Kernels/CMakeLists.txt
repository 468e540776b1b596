# The C library. It builds as part of the plugin, or alone: cmake -S Kernels -B build-kernels
cmake_minimum_required(VERSION 3.21)
project(FieldTensorKernels VERSION 1.0.0 LANGUAGES C)

include(GNUInstallDirs)
option(FIELDTENSOR_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(FIELDTENSOR_FUZZ "Build the libFuzzer targets, with ASan and UBSan; needs clang" OFF)
if(FIELDTENSOR_FUZZ)
  add_compile_options(-g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(CTest)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

if(MSVC)
  message(FATAL_ERROR "FieldTensor is written in GNU C: on Windows, build it with mingw-w64")
endif()
find_package(Threads REQUIRED)

# How every C file of the library and of its tests is compiled. Contraction is off so that all
# engines round alike.
add_library(ften_settings INTERFACE)
target_include_directories(ften_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}"
                                                   "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_definitions(ften_settings INTERFACE _GNU_SOURCE FTEN_VERSION="${PROJECT_VERSION}")
target_compile_options(
  ften_settings INTERFACE -std=c11 -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                          $<$<BOOL:${FIELDTENSOR_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(ften_settings INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # GCC keeps vectors on the stack as if it were aligned for them. Here it is, to 16 bytes only.
  target_compile_options(ften_settings INTERFACE -Wa,-muse-unaligned-vector-move)
  # It checks formats against an old Microsoft printf, which is not the one that is linked.
  target_compile_options(ften_settings INTERFACE -Wno-format)
endif()

add_library(fieldtensor SHARED)
add_library(FieldTensor::fieldtensor ALIAS fieldtensor)
target_include_directories(
  fieldtensor INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(fieldtensor PRIVATE "$<BUILD_INTERFACE:ften_settings>")
if(WIN32)
  # One file, which needs only what Windows has.
  target_link_options(fieldtensor PRIVATE -static)
  set_target_properties(fieldtensor PROPERTIES PREFIX "")
elseif(NOT APPLE)
  # Never unloaded: a background build or a worker of the pool may still be inside it. Elsewhere
  # the platform layer sees to that.
  target_link_options(fieldtensor PRIVATE LINKER:-z,nodelete)
endif()
# Raise it when a public struct changes size, so that older binaries do not load this library.
set_target_properties(fieldtensor PROPERTIES SOVERSION 2)

# The same objects with their internals visible, for tests.
add_library(ften_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(ften_internal PUBLIC ften_settings)

# Makes an object library part of both.
function(ften_add_objects target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             C_VISIBILITY_PRESET hidden)
  target_link_libraries(${target} PRIVATE ften_settings)
  target_compile_definitions(${target} PRIVATE $<$<PLATFORM_ID:Windows>:FTEN_BUILDING>)
  target_sources(fieldtensor PRIVATE $<TARGET_OBJECTS:${target}>)
  target_sources(ften_internal PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

include(cmake/Embed.cmake)
include(cmake/InstructionSets.cmake)

# A folder uses only those before it. One without a CMakeLists.txt is all of its C files.
foreach(part support tensor mesh ir language engines engines/cache engines/cpu engines/cuda
             engines/filters program statistics dataset channels formats model)
  file(GLOB sources CONFIGURE_DEPENDS "${part}/*.c")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  elseif(sources)
    string(MAKE_C_IDENTIFIER "ften_${part}" target)
    add_library(${target} OBJECT ${sources})
    ften_add_objects(${target})
  endif()
endforeach()

include(cmake/Install.cmake)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  add_subdirectory(../Testing/Kernels Testing)
endif()
if(FIELDTENSOR_FUZZ)
  add_subdirectory(../Testing/Fuzz Fuzz)
endif()
