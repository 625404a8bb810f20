#include "source/depth/depth_meaning.hpp"

#include "core/formatted.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

std::string name_of_depth(const DepthChoice& choice) {
  return utf8(choice.file.value_or(choice.picture.file));
}

/// Blender gives the distance of empty space as 1e10, or as the largest number that a half float holds.
bool has_renderers_sky(const DepthMap& map) {
  constexpr float largest_half = 65504;
  const auto is_sky = [](float value) { return (value >= 1e9f && value <= 1e11f) || value == largest_half; };
  std::ptrdiff_t joined = 0;
  for (std::ptrdiff_t i = 1; i < map.values.size().area(); ++i)
    joined += is_sky(map.values[i - 1]) && is_sky(map.values[i]) ? 1 : 0;
  return joined > map.values.size().area() / 200;
}

/// A map for looking at fills the range of its format, or of a byte. One of measurements does not.
bool has_measured_range(const DepthMap& map) {
  const ValueRange range = range_of(map.values).value_or(ValueRange{});
  if (map.step == 0) return range.most > 1.01f;
  return map.step == 1 && range.most > 255 && (range.most < 0.95f * map.white || map.white == 1);
}

/// As `likeness_to_photos`, or 0 where that tells nothing. All round a panorama, what is near lies above as
/// much as below.
double likeness_as_read(const DepthMap& map, const DepthChoice& choice, const LoadOptions& options) {
  const bool tells =
      choice.takes_format_options && !options.depth_range.invert && !choice.picture.is_equirect;
  return tells ? likeness_to_photos(map) : 0;
}

/// Without --depth-kind, the kind is what the values show, or else what the format implies.
Result<> settle_kind(DepthMap& map, const DepthChoice& choice, const LoadOptions& options) {
  if (!choice.takes_format_options) return {};
  apply_depth_kind(map, options);
  if (options.depth_kind || options.depth_range.invert) return {};
  constexpr double doubtful = 0.05;  // Past what a map that slopes neither way gives.
  const double likeness = likeness_as_read(map, choice, options);
  // Outside EXR, the same number also marks missing disparity.
  if (map.step == 0 && (map.kind_is_open || likeness < doubtful) && has_renderers_sky(map)) {
    map.kind = DepthKind::distance;
    map.in_metres = true;
  } else if (map.kind_is_open && (map.in_metres || has_measured_range(map)) && likeness < -doubtful) {
    return fail(
        Errc::bad_option,
        "{}: does not say what its numbers are, and they look like {}; pass --depth-kind distance if larger "
        "is farther, or --depth-kind disparity if it is nearer",
        name_of_depth(choice), map.in_metres ? "disparity" : "distances");
  }
  return {};
}

}  // namespace

void apply_depth_kind(DepthMap& map, const LoadOptions& options) {
  if (!options.depth_kind) return;
  map.kind = *options.depth_kind;
  map.in_metres = map.kind == DepthKind::distance;
  if (map.scale_is_reversed && map.kind != DepthKind::disparity)
    for (float& value : map.values.pixels()) value = 1 - value;
}

void describe_depth(const DepthMap& map, const DepthChoice& choice, const LoadOptions& options,
                    const Monitor& monitor) {
  monitor.note(formatted("depth: {}{}{}", choice.description,
                         map.colour_scale.empty() ? "" : ", decoded from ", map.colour_scale));
  const DepthRange& range = options.depth_range;
  const DepthRange usual;
  if (!choice.takes_format_options && (options.depth_kind || options.depth_encoding != DepthEncoding::grey))
    monitor.warn(
        formatted("--depth-kind and --depth-encoding have no effect on depth {}", choice.description));
  if (options.input_baseline_m && !choice.pair)
    monitor.warn("--input-baseline has no effect on depth that is not measured from two eyes");
  if (choice.pair && (range.near_m != usual.near_m || range.far_m != usual.far_m || range.invert))
    monitor.warn(
        "--near, --far and --invert-depth have no effect on measured depth; --input-baseline sets its scale");
  if (map.in_metres && (range.near_m != usual.near_m || range.far_m != usual.far_m))
    monitor.warn("--near and --far have no effect on a map of distances; --depth-scale sets its scale");
  if (!map.in_metres && range.metres_per_unit != usual.metres_per_unit)
    monitor.warn("--depth-scale has no effect without --depth-kind distance");
  if (map.has_colour)
    monitor.warn(
        formatted("{}: the depth is in colours of no known scale, and is read as if it were grey; {}",
                  name_of_depth(choice), options.packing ? "check --packing" : "export it in grey"));
}

void warn_of_wrong_kind(const DepthMap& map, const DepthChoice& choice, const LoadOptions& options,
                        const Monitor& monitor) {
  // A renderer's distances are right, whatever they look like.
  if (map.in_metres && !options.depth_kind) return;
  constexpr double clearly_inverted = -0.25;
  if (likeness_as_read(map, choice, options) >= clearly_inverted) return;
  const std::string_view remedy =
      map.kind != DepthKind::disparity ? "if larger is nearer, pass --depth-kind disparity"
      : !has_measured_range(map) ? "if dark is near, pass --invert-depth, or for Marigold or a mist pass "
                                   "--depth-kind relative-distance"
      : map.step == 0            ? "if it holds metres, pass --depth-kind distance"
                                 : "if it holds millimetres, pass --depth-kind distance --depth-scale 0.001";
  monitor.warn(formatted("{}: the depth looks inverted, with the top nearer than the bottom; {}",
                         name_of_depth(choice), remedy));
}

void warn_of_flat_depth(const DepthChoice& choice, const Monitor& monitor) {
  monitor.warn(formatted("{}: the depth is the same everywhere, so the picture moves as one flat card",
                         name_of_depth(choice)));
}

void warn_of_stretching(Size map, const DepthChoice& choice, const Monitor& monitor) {
  const Picture& picture = choice.picture;
  const Size size = picture.with_bars.value_or(picture.region.size());
  if (choice.file && !same_shape(map, size) && !same_shape(map, eye_of(picture, 0).region.size()))
    monitor.warn(formatted(
        "{}: is {}x{}, and is stretched over a picture of {}x{}; check that the two belong together",
        name_of_depth(choice), map.width, map.height, size.width, size.height));
}

Result<Image<float>> interpret_depth(DepthMap map, const DepthChoice& choice, const LoadOptions& options,
                                     const Monitor& monitor) {
  ORIEL_CHECK(settle_kind(map, choice, options));
  describe_depth(map, choice, options, monitor);
  warn_of_stretching(map.values.size(), choice, monitor);
  warn_of_wrong_kind(map, choice, options, monitor);
  std::optional<Image<float>> inverse_depth = to_inverse_depth(std::move(map), options.depth_range);
  if (!inverse_depth)
    return fail(Errc::bad_file,
                "{}: has no valid depth value, only NaN, infinity or zero distance; pass another --depth",
                name_of_depth(choice));
  if (const auto range = range_of(*inverse_depth); range->least == range->most)
    warn_of_flat_depth(choice, monitor);
  return *std::move(inverse_depth);
}

}  // namespace oriel
