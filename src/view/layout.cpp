#include "view/layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/formatted.hpp"
#include "view/shot.hpp"

namespace oriel {
namespace {

Size nearest_size(vec2 extent) {
  const glm::ivec2 sides(glm::clamp(glm::round(extent), 1.0f, 1e8f));
  return {.width = sides.x, .height = sides.y};
}

float aspect_of(Size size) { return extent_of(size).x / extent_of(size).y; }

/// The largest extent of that shape within `bounds`.
vec2 fitted(float aspect, vec2 bounds) { return vec2(aspect, 1) * std::min(bounds.x / aspect, bounds.y); }

bool has_two_eyes(Arrangement arrangement) {
  return arrangement != Arrangement::single && !shows_depth(arrangement);
}

std::optional<float> quilt_aspect(const LayoutOptions& options, std::optional<Size> size) {
  if (options.aspect) return options.aspect;
  return options.quilt.aspect ? options.quilt.aspect : size.transform(aspect_of);
}

Result<Layout> quilt_layout(const LayoutOptions& options, std::optional<Size> size, bool video) {
  constexpr float usual_side_px = 4096;
  const Size grid = options.quilt.grid;
  const std::optional<float> aspect = quilt_aspect(options, size);
  if (!aspect)
    return fail(Errc::bad_option, "--quilt {}x{} needs the shape of a view; add --aspect or --size",
                grid.width, grid.height);
  Size tile = size.value_or(
      options.quilt.tile.value_or(nearest_size(fitted(*aspect, usual_side_px / extent_of(grid)))));
  // Players divide the frame by the grid, so the tiles may grow to give a video its even sides.
  if (video)
    tile = {tile.width + (tile.width & grid.width & 1), tile.height + (tile.height & grid.height & 1)};

  const vec2 shape(*aspect, 1);
  Layout layout{.frame = nearest_size(extent_of(tile) * extent_of(grid)),
                .view = nearest_size(shape * std::max(extent_of(tile).x / shape.x, extent_of(tile).y))};
  const int count = grid.width * grid.height;
  for (int i = 0; i < count; ++i)
    layout.tiles.push_back(
        {.area = {i % grid.width * tile.width, (grid.height - 1 - i / grid.width) * tile.height, tile.width,
                  tile.height},
         .side = count > 1 ? static_cast<float>(i) / static_cast<float>(count - 1) - 0.5f : 0});
  return layout;
}

}  // namespace

Layout pair_layout(Arrangement arrangement, Size view) {
  using enum Arrangement;
  const bool halved = arrangement == half_side_by_side || arrangement == half_colour_and_depth;
  const Rect first{.width = halved ? std::max(1, view.width / 2) : view.width,
                   .height = arrangement == half_over_under ? std::max(1, view.height / 2) : view.height};
  if (arrangement == single)
    return {.frame = view, .view = view, .picture = view, .tiles = {{.area = first}}};
  Rect second = first;
  if (arrangement == over_under || arrangement == half_over_under)
    second.y = first.height;
  else if (arrangement != anaglyph)
    second.x = first.width;
  const float side = !has_two_eyes(arrangement) ? 0 : arrangement == cross_eye ? -0.5f : 0.5f;
  return {.frame = {second.x + second.width, second.y + second.height},
          .view = view,
          .picture = view,
          .tiles = {{.area = first, .side = -side},
                    {.area = second, .side = side, .depth = shows_depth(arrangement)}},
          .anaglyph = arrangement == anaglyph};
}

std::span<const Quilt> quilt_presets() {
  static constexpr std::array<Quilt, 5> displays{{{"portrait", {8, 6}, Size{420, 560}, 0.75f},
                                                  {"go", {11, 6}, Size{372, 682}, 0.5625f},
                                                  {"16-landscape", {7, 7}, Size{857, 857}, 1.777f},
                                                  {"16-gen2", {5, 9}, Size{819, 455}, 1.777f},
                                                  {"32-gen2", {5, 9}, Size{1638, 910}, 1.777f}}};
  return displays;
}

RigWidth rig_for_photo(const LayoutOptions& options) {
  if (!has_two_eyes(options.arrangement)) return {};
  if (options.baseline_m) return {.metres = *options.baseline_m};
  return {.parallax = options.stereo_depth * (options.arrangement == Arrangement::quilt ? 0.12f : 0.025f)};
}

float rig_for_viewer_m(const LayoutOptions& options, float distance_m) {
  constexpr float pupil_distance_m = 0.063f;
  constexpr float cone_deg = 35;
  if (!has_two_eyes(options.arrangement)) return 0;
  const float cone_m = 2 * distance_m * std::tan(glm::radians(cone_deg / 2));
  return options.baseline_m.value_or(options.stereo_depth *
                                     (options.arrangement == Arrangement::quilt ? cone_m : pupil_distance_m));
}

View beside(View view, float right_m) {
  const float roll = glm::radians(view.look.roll_deg);
  const vec2 step_m = right_m * vec2(std::cos(roll), -std::sin(roll));
  view.eye_m += vec3(step_m, 0);
  // A view is sheared as if it had not rolled, and the lens makes up the difference.
  view.lens.centre_px -= view.lens.focal_px * vec2(1, -1) * (step_m - vec2(right_m, 0)) * view.inverse_focus;
  return view;
}

Result<Layout> plan_layout(const LayoutOptions& options, std::optional<Size> size, Size natural, bool video) {
  Layout layout;
  if (options.arrangement == Arrangement::quilt) {
    ORIEL_TRY(layout, quilt_layout(options, size, video));
  } else {
    // A crop has the source's own pixels. A picture on a ground gets a frame as long as the source.
    const vec2 bounds = options.contain ? vec2(static_cast<float>(std::max(natural.width, natural.height)))
                                        : extent_of(natural);
    const Size shaped = options.aspect ? nearest_size(fitted(*options.aspect, bounds)) : natural;
    layout = pair_layout(options.arrangement, size.value_or(default_frame(shaped, video)));
  }
  const Size whole = nearest_size(fitted(aspect_of(natural), extent_of(layout.view)));
  const bool leaves_room = layout.view.width - whole.width > 2 || layout.view.height - whole.height > 2;
  layout.picture = options.contain && leaves_room ? whole : layout.view;
  layout.ground = options.ground;
  return layout;
}

Path with_quilt_tag(const Path& output, const LayoutOptions& options, std::optional<Size> size) {
  const std::optional<float> aspect = quilt_aspect(options, size);
  if (options.arrangement != Arrangement::quilt || !aspect || !output.has_extension()) return output;
  std::string stem = utf8(output.stem());
  const std::string tag =
      formatted("_qs{}x{}a{:.4g}", options.quilt.grid.width, options.quilt.grid.height, *aspect);
  // Zoom and focus may follow the grid and the shape, and they stay.
  const std::size_t start = stem.rfind("_qs");
  const std::size_t end =
      start == std::string::npos ? start : stem.find_first_not_of("0123456789.xa", start + 3);
  if (start != std::string::npos && stem.find('x', start) < end && stem.find('a', start) < end)
    stem.replace(start, end - start, tag);
  else
    stem += tag;
  return output.parent_path() / Path(std::u8string(stem.begin(), stem.end())) += output.extension();
}

}  // namespace oriel
