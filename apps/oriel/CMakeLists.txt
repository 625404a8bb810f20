find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# CLI11's functions are compiled once here, not in every command's file.
file(CONFIGURE OUTPUT cli11.cpp CONTENT [[
#include <CLI/CLI.hpp>
#include <CLI/impl/App_inl.hpp>
#include <CLI/impl/Argv_inl.hpp>
#include <CLI/impl/Config_inl.hpp>
#include <CLI/impl/Encoding_inl.hpp>
#include <CLI/impl/ExtraValidators_inl.hpp>
#include <CLI/impl/Formatter_inl.hpp>
#include <CLI/impl/Option_inl.hpp>
#include <CLI/impl/Split_inl.hpp>
#include <CLI/impl/StringTools_inl.hpp>
#include <CLI/impl/TypeTools_inl.hpp>
#include <CLI/impl/Validators_inl.hpp>
]])
add_library(oriel_cli11 STATIC ${CMAKE_CURRENT_BINARY_DIR}/cli11.cpp)
target_compile_definitions(oriel_cli11 PUBLIC CLI11_COMPILE)
target_link_libraries(oriel_cli11 PUBLIC CLI11::CLI11)
set_target_properties(oriel_cli11 PROPERTIES EXPORT_COMPILE_COMMANDS OFF
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(NOT MSVC)
  target_compile_options(oriel_cli11 PUBLIC -O1)
endif()

add_executable(oriel
  effect_options.cpp gaze_options.cpp layout_options.cpp panorama_options.cpp
  main.cpp model_options.cpp motion_options.cpp options.cpp terminal.cpp window_options.cpp
  track_command.cpp tracking_options.cpp
  help.cpp output_options.cpp spelling.cpp
  calibrate_command.cpp view_command.cpp
  depth_command.cpp doctor_command.cpp info_command.cpp models_command.cpp render_command.cpp)
target_compile_definitions(oriel PRIVATE ORIEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(oriel PRIVATE oriel_pipeline oriel_viewer oriel_cli11 nlohmann_json::nlohmann_json)
