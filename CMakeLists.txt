cmake_minimum_required(VERSION 3.28)
project(oriel VERSION 0.1.0 DESCRIPTION "A parallax engine" LANGUAGES CXX)

option(ORIEL_RENDERER_ONLY "Build only the parts that need no media or inference library" OFF)
option(ORIEL_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(ORIEL_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)

# Each module is a folder with its own build file, listed in the order that includes may point.
set(folders src/core src/view src/scene src/prepare src/render)
if(NOT ORIEL_RENDERER_ONLY)
  list(APPEND folders src/io src/infer src/pipeline apps/oriel apps/sample)
endif()
if(ORIEL_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  list(APPEND folders bench)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
