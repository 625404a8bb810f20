# The settings that every target shares, and the two kinds of target: modules and their tests.

add_library(oriel_options INTERFACE)
target_include_directories(oriel_options INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# The kernels keep vectors in structs, which sizeless targets forbid, and use nothing past plain AVX-512.
set(unused_targets HWY_ALL_SVE|HWY_RVV|HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)
if(ORIEL_SANITIZE)
  # Instrumented kernels are slow to compile, and two widths of vector run all of their code.
  string(APPEND unused_targets |HWY_SSE4|HWY_AVX3)
endif()
target_compile_definitions(oriel_options INTERFACE "HWY_DISABLED_TARGETS=(${unused_targets})")
if(WIN32)
  target_compile_definitions(oriel_options INTERFACE ORIEL_EXPORTING NOMINMAX)
endif()
if(APPLE)
  # libc++ hides what an older macOS lacks, such as from_chars for floats, but conda-forge brings its own library.
  target_compile_definitions(oriel_options INTERFACE _LIBCPP_DISABLE_AVAILABILITY)
endif()
if(MSVC)
  target_compile_options(oriel_options INTERFACE /W4 /utf-8)
else()
  # Designated initialisers leave out fields on purpose, and errno from sqrt only blocks vectorising.
  target_compile_options(oriel_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -fno-math-errno
    # Modules also go into shared libraries. All else gets the same, or it could not share their headers.
    -fPIC -pthread -fvisibility=hidden -fvisibility-inlines-hidden)
endif()
add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp)
if(ORIEL_SANITIZE)
  set(sanitizers -fsanitize=${ORIEL_SANITIZE} -fno-sanitize-recover=all
    # These double the time to compile, and find little that the address sanitizer does not.
    -fno-sanitize=null,object-size,pointer-overflow,vptr)
  target_compile_options(oriel_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(oriel_options INTERFACE ${sanitizers})
  target_link_libraries(oriel_options INTERFACE sanitizer_options $<TARGET_OBJECTS:sanitizer_options>)
endif()

# oriel_headers(KIND header...) precompiles library headers, which are half of what a typical file costs.
# The kinds are oriel, which is fully optimised; plumbing, whose time goes to the libraries that it calls and whose
# templates are slow to optimise; and test.
function(oriel_headers kind)
  add_library(${kind}_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/no_code.cpp)
  target_link_libraries(${kind}_headers PRIVATE oriel_options glm::glm-header-only)
  target_precompile_headers(${kind}_headers PRIVATE ${ARGN})
  set_target_properties(${kind}_headers PROPERTIES UNITY_BUILD OFF)
  if(NOT MSVC AND NOT kind STREQUAL "oriel")
    target_compile_options(${kind}_headers PRIVATE -O1)
  endif()
endfunction()

function(oriel_uses_headers kind target)
  target_precompile_headers(${target} REUSE_FROM ${kind}_headers)
  get_target_property(options ${kind}_headers COMPILE_OPTIONS)
  if(options)
    target_compile_options(${target} PRIVATE ${options})
  endif()
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/no_code.cpp CONTENT "")
set(usual_headers <algorithm> <array> <atomic> <chrono> <cmath> <expected> <filesystem> <format> <fstream>
  <functional> <future> <iostream> <map> <memory> <numeric> <optional> <random> <ranges> <set> <span> <string>
  <thread> <variant> <vector> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)
find_package(glm REQUIRED)
oriel_headers(oriel ${usual_headers})
oriel_headers(plumbing ${usual_headers})
if(ORIEL_TESTS)
  find_package(GTest REQUIRED)
  oriel_headers(test ${usual_headers} <gmock/gmock.h> <gtest/gtest.h>)
  target_link_libraries(test_headers PRIVATE GTest::gmock)
endif()

# oriel_module(NAME [PLUMBING] SOURCES file... [KERNELS file...] [PUBLIC target...] [PRIVATE target...]) makes the library
# oriel_NAME. A kernel is a source that includes itself for each SIMD target, so it is never part of a unity file.
function(oriel_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLUMBING" "" "SOURCES;KERNELS;PUBLIC;PRIVATE")
  add_library(oriel_${name} STATIC ${arg_SOURCES} ${arg_KERNELS})
  set_source_files_properties(${arg_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(oriel_${name} PUBLIC oriel_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_PLUMBING)
    oriel_uses_headers(plumbing oriel_${name})
  else()
    oriel_uses_headers(oriel oriel_${name})
  endif()
endfunction()

# oriel_install(TARGET [option...]) installs a program or a shared library. It looks for libraries beside itself,
# and in the environment that `make install` adds.
function(oriel_install target)
  set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/../lib/oriel/env/lib ${origin}/../lib)
  install(TARGETS ${target} ${ARGN} RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
endfunction()

# oriel_shaders(OUTPUT file...) joins WGSL files, which have no includes, into a string literal for the C++.
function(oriel_shaders output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(wgsl "")
  foreach(shader IN LISTS ARGN)
    file(READ ${shader} text)
    string(APPEND wgsl "R\"wgsl(${text})wgsl\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@wgsl@" @ONLY)
endfunction()

# oriel_test(NAME SOURCES file... LINK target...) makes the program NAME_test from files in tests/.
function(oriel_test name)
  if(NOT ORIEL_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/tests/)
  add_executable(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} GTest::gtest_main GTest::gmock)
  oriel_uses_headers(test ${name}_test)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()
