#include "pipeline/source.hpp"

#include <cmath>
#include <numbers>

#include "core/formatted.hpp"
#include "photo/photo.hpp"
#include "pipeline/depth_choice.hpp"
#include "pipeline/panorama_input.hpp"

namespace oriel {
namespace {

/// Applies --depth-kind, and says which options cannot apply to this map, so that none is ignored in silence.
void apply_format_options(DepthMap& map, const DepthChoice& choice, const SourceOptions& options,
                          const Monitor& monitor) {
  if (options.depth_kind && choice.takes_format_options) {
    map.kind = *options.depth_kind;
    map.in_metres = map.kind == DepthKind::distance;
  }
  const DepthRange& range = options.depth_range;
  const DepthRange usual;
  if (!choice.takes_format_options && (options.depth_kind || options.depth_encoding != DepthEncoding::grey))
    monitor.warn(
        formatted("--depth-kind and --depth-encoding have no effect on depth {}", choice.description));
  if (map.in_metres && (range.near_m != usual.near_m || range.far_m != usual.far_m))
    monitor.warn("--near and --far have no effect on a map of distances; --depth-scale sets its scale");
  if (!map.in_metres && range.metres_per_unit != usual.metres_per_unit)
    monitor.warn("--depth-scale has no effect without --depth-kind distance");
}

void warn_of_likely_mistakes(const Source& source, std::string_view name, bool may_be_inverted,
                             const Monitor& monitor) {
  const Size size = source.inverse_depth.size();
  if (source.depth_file && !same_shape(size, source.size) &&
      !same_shape(size, eye_area(source.size, source.picture.eyes, 0).size()))
    monitor.warn(
        formatted("{}: is {}x{}, and is stretched over a photo of {}x{}; check that the two belong together",
                  name, size.width, size.height, source.size.width, source.size.height));
  if (const auto range = range_of(source.inverse_depth); range->least == range->most)
    monitor.warn(
        formatted("{}: the depth is the same everywhere, so the picture moves as one flat card", name));
  else if (may_be_inverted && looks_inverted(source.inverse_depth))
    monitor.warn(formatted(
        "{}: the depth looks inverted, with the top nearer than the bottom; if so, pass --invert-depth",
        name));
}

}  // namespace

float field_of_view_deg(const Picture& picture, const SourceOptions& options) {
  if (picture.is_equirect && picture.part) return picture.part->width_deg;
  if (options.fov_deg) return *options.fov_deg;
  if (!picture.focal_35mm_mm) return usual_fov_deg(picture.region.size());
  constexpr float deg_per_rad = 180 / std::numbers::pi_v<float>;
  const auto width = static_cast<float>(picture.region.width);
  const auto height = static_cast<float>(picture.region.height);
  const float focal_px = *picture.focal_35mm_mm * std::hypot(width, height) / std::hypot(36.0f, 24.0f);
  return 2 * std::atan(width / 2 / focal_px) * deg_per_rad;
}

Result<Source> open_source(const Path& photo, const SourceOptions& options, const Monitor& monitor) {
  const DepthRange& range = options.depth_range;
  ORIEL_TRY(const DepthChoice choice, choose_depth(photo, options, monitor));
  ORIEL_TRY(DepthMap map, choice.read(monitor));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  monitor.note("depth: " + choice.description);

  const std::string name = utf8(choice.file.value_or(photo));
  apply_format_options(map, choice, options, monitor);
  if (map.has_colour)
    monitor.warn(formatted("{}: the depth is in colour, and only its red is read; export it in grey", name));
  const bool may_be_inverted =
      choice.takes_format_options && !map.zero_is_sky && !range.invert && !choice.picture.is_equirect;
  std::optional<Image<float>> inverse_depth = to_inverse_depth(std::move(map), range);
  if (!inverse_depth)
    return fail(Errc::bad_file,
                "{}: has no valid depth value, only NaN, infinity or zero distance; pass another --depth",
                name);

  Source source{.size = choice.picture.region.size(),
                .fov_deg = field_of_view_deg(choice.picture, options),
                .inverse_depth = *std::move(inverse_depth),
                .picture = choice.picture,
                .depth_file = choice.file};
  warn_of_likely_mistakes(source, name, may_be_inverted, monitor);
  return source;
}

Result<Image<Rgba8>> read_colour(const Source& source, Size scaled, Rect crop) {
  return read_colour(source.picture, scaled, crop);
}

}  // namespace oriel
