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
if(MSVC)
  target_compile_options(oriel_options INTERFACE /W4 /utf-8)
else()
  # Designated initialisers leave out fields on purpose, and errno from sqrt only blocks vectorising.
  target_compile_options(oriel_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -fno-math-errno)
endif()
add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp)
if(ORIEL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(oriel_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(oriel_options INTERFACE ${sanitizers})
  target_link_libraries(oriel_options INTERFACE sanitizer_options $<TARGET_OBJECTS:sanitizer_options>)
endif()

# oriel_module(NAME SOURCES file... [KERNELS file...] [PUBLIC target...] [PRIVATE target...]) makes the library
# oriel_NAME. A kernel is a source that includes itself for each SIMD target, so it is never part of a unity file.
function(oriel_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;PUBLIC;PRIVATE")
  add_library(oriel_${name} STATIC ${arg_SOURCES} ${arg_KERNELS})
  set_source_files_properties(${arg_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(oriel_${name} PUBLIC oriel_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  # Optimising instrumented code takes long, so it is kept for the modules that loop over pixels.
  if(ORIEL_SANITIZE)
    set_source_files_properties(${arg_KERNELS} PROPERTIES COMPILE_OPTIONS -O1)
    if(name MATCHES "^(core|depth_map|prepare|render|scene)$")
      target_compile_options(oriel_${name} PRIVATE -Og)
    endif()
  endif()
  # Modules also go into the shared libraries and the Python module.
  set_target_properties(oriel_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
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
  # One unit parses GoogleTest once, which is most of what a test file costs to compile.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT MSVC AND NOT ORIEL_SANITIZE)
    target_compile_options(${name}_test PRIVATE -O1)
  endif()
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()
