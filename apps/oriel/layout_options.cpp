#include "layout_options.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"
#include "number_lists.hpp"
#include "options.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

void add_framing_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Framing");
  LayoutOptions& layout = job.layout;
  add_parsed(command, "--aspect", "W:H", "The frame's shape, such as 9:16, 1:1 or 2.39:1",
             [&](const std::string& text) {
               const std::vector v = numbers_in<float>(text, ':', 1, 2);
               if (v.empty() || std::ranges::min(v) <= 0) return false;
               layout.aspect = v[0] / (v.size() > 1 ? v[1] : 1);
               if (layout.aspect < 0.01f || layout.aspect > 100)
                 throw CLI::ValidationError("--aspect", text + " is not between 1:100 and 100:1");
               return true;
             })
      ->excludes("--size");
  add_choice<bool>(command, "--fit", layout.contain, {{"cover", false}, {"contain", true}},
                   "Crop round the subject (the default), or show all on a ground");
  const auto set_ground = [&](Rgba8 colour) {
    layout.ground = colour;
    layout.contain = true;
  };
  add_colour_option(command, "--ground", set_ground, "Contain on this colour, not on the blurred picture");
  add_place_option(command, "--crop-at", job.crop_at, "Centre the crop on this point (default: the subject)");
}

bool choose_quilt(const std::string& text, LayoutOptions& layout) {
  constexpr double most_a_side = 32;
  layout.arrangement = Arrangement::quilt;
  if (const auto preset = std::ranges::find(quilt_presets(), text, &Quilt::name);
      preset != quilt_presets().end()) {
    layout.quilt = *preset;
    return true;
  }
  const std::vector v = numbers_in<double>(lower_case(text), 'x', 2, 2);
  if (v.empty() ||
      std::ranges::any_of(v, [](double count) { return count < 1 || count != std::floor(count); }))
    return false;
  if (std::ranges::max(v) > most_a_side)
    throw CLI::ValidationError("--quilt",
                               formatted("{} counts views, up to {} a side, as in 8x6", text, most_a_side));
  layout.quilt = {.grid = {static_cast<int>(v[0]), static_cast<int>(v[1])}};
  return true;
}

void add_stereo_options(CLI::App& command, LayoutOptions& layout) {
  command.option_defaults()->group("Stereo");
  using enum Arrangement;
  add_choice<Arrangement>(command, "--stereo", layout.arrangement,
                          {{"side-by-side", side_by_side},
                           {"half-side-by-side", half_side_by_side},
                           {"over-under", over_under},
                           {"half-over-under", half_over_under},
                           {"cross-eye", cross_eye},
                           {"anaglyph", anaglyph}},
                          "Draw both eyes; --size is one eye's");
  std::string displays;
  for (const Quilt& quilt : quilt_presets()) displays += std::string(quilt.name) + "|";
  add_parsed(command, "--quilt", displays + "COLUMNSxROWS", "A grid of views for a Looking Glass display",
             [&](const std::string& text) { return choose_quilt(text, layout); })
      ->excludes("--stereo");
  command
      .add_flag_callback(
          "--rgbd", [&] { layout.arrangement = colour_and_depth; }, "Colour, with its depth on the right")
      ->excludes("--stereo", "--quilt");
  command.add_option("--stereo-depth", layout.stereo_depth, "A factor on the eyes' separation (default: 1)")
      ->check(between(0, 10));
  command.add_option("--baseline", layout.baseline_m, "The distance between the outermost eyes")
      ->type_name("METRES")
      ->check(between(0, 1000))
      ->excludes("--stereo-depth");
}

}  // namespace

void add_layout_options(CLI::App& command, RenderJob& job) {
  add_framing_options(command, job);
  add_stereo_options(command, job.layout);
}

}  // namespace oriel::cli
