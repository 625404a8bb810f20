#include "pipeline/source.hpp"

#include <cmath>
#include <numbers>

namespace oriel {
namespace {

float field_of_view_deg(const Picture& picture) {
  constexpr float deg_per_rad = 180 / std::numbers::pi_v<float>;
  constexpr float usual_long_side_deg = 60;
  const auto width = static_cast<float>(picture.region.width);
  const auto height = static_cast<float>(picture.region.height);
  const float focal_px = picture.focal_35mm_mm
                             ? *picture.focal_35mm_mm * std::hypot(width, height) / std::hypot(36.0f, 24.0f)
                             : std::max(width, height) / 2 / std::tan(usual_long_side_deg / 2 / deg_per_rad);
  return 2 * std::atan(width / 2 / focal_px) * deg_per_rad;
}

}  // namespace

Result<Source> open_source(const Path& photo, const SourceOptions& options, const Monitor& monitor) {
  if (options.depth_range.near_m >= options.depth_range.far_m)
    return fail(Errc::bad_option, "--near ({}) must be less than --far ({})", options.depth_range.near_m,
                options.depth_range.far_m);
  ORIEL_TRY(Picture picture, open_picture(photo));
  if (!options.depth) return fail(Errc::not_found, "{}: has no depth; pass --depth FILE", utf8(photo));
  ORIEL_TRY(DepthMap map, read_depth(*options.depth, options.depth_encoding));
  map.kind = options.depth_kind.value_or(map.kind);
  map.in_metres = map.kind == DepthKind::distance;
  monitor.note(std::format("depth: {}", utf8(*options.depth)));
  std::optional<Image<float>> inverse_depth = to_inverse_depth(std::move(map), options.depth_range);
  if (!inverse_depth)
    return fail(Errc::bad_file, "{}: holds no usable depth; export it again", utf8(*options.depth));
  return Source{.size = picture.region.size(),
                .fov_deg = options.fov_deg.value_or(field_of_view_deg(picture)),
                .inverse_depth = *std::move(inverse_depth),
                .picture = std::move(picture),
                .depth_file = options.depth};
}

Result<Image<Rgba8>> read_colour(const Source& source, Size scaled, Rect crop) {
  return read_colour(source.picture, scaled, crop);
}

Result<> check_not_an_input(const Path& output, const Source& source) {
  std::error_code absent;
  for (const Path& input : {source.picture.file, source.depth_file.value_or(Path())})
    if (std::filesystem::equivalent(output, input, absent))
      return fail(Errc::bad_option, "{}: is also an input; choose another name for the output", utf8(output));
  return {};
}

}  // namespace oriel
