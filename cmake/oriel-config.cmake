include(${CMAKE_CURRENT_LIST_DIR}/oriel-targets.cmake)
