find_package(glm REQUIRED)

add_executable(oriel-sample main.cpp land.cpp photograph.cpp plants.cpp thicket.cpp)
target_link_libraries(oriel-sample PRIVATE oriel_io oriel_cli11 glm::glm-header-only)
oriel_uses_headers(oriel oriel-sample)
