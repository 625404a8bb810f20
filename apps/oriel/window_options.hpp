#pragma once

#include <CLI/App.hpp>

#include <optional>

#include "pipeline/photo_stage.hpp"
#include "tracking_options.hpp"

// Options that `render` and `view` share. Each is added to the group that is current.

namespace oriel::cli {

void add_size_option(CLI::App& command, std::optional<Size>& size, const std::string& help);
void add_eye_option(CLI::App& command, std::optional<vec3>& eye_m, const std::string& help);
/// --screen and --viewing-distance, which take the place of the profile's.
void add_screen_options(CLI::App& command, TrackingArguments& arguments,
                        const std::string& help =
                            "The whole monitor's size in metres (default: from the profile or the display)");
/// A point of the photo, in shares of it.
CLI::Option* add_place_option(CLI::App& command, const std::string& name, std::optional<vec2>& place,
                              const std::string& help);
void add_backend_option(CLI::App& command, Backend& backend);

/// --focus, --focus-at, --zoom, --strength, --method, --fill and --show-holes, in a group of their own.
void add_photo_options(CLI::App& command, PhotoStageOptions& options);

/// Warns of each option that was given but is for another kind of input.
void warn_of_idle_options(const CLI::App& command, const Path& input, const Monitor& monitor);

}  // namespace oriel::cli
