cmake_minimum_required(VERSION 3.28)
project(oriel_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(oriel 0.1 REQUIRED)
endif()

add_executable(own_pixels own_pixels.cpp)
target_link_libraries(own_pixels PRIVATE oriel::renderer)

if(TARGET oriel::oriel)
  add_executable(photo_to_clip photo_to_clip.cpp)
  target_link_libraries(photo_to_clip PRIVATE oriel::oriel)
endif()
