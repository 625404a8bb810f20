#include "source/depth/rgbd_picture.hpp"

#include <cmath>
#include <numbers>

#include "io/image/cylinder.hpp"
#include "source/depth/depth_meaning.hpp"
#include "source/depth/margins.hpp"
#include "source/depth/measured_depth.hpp"
#include "source/depth/picture_repairs.hpp"
#include "view/camera.hpp"

namespace oriel {
namespace {

/// Its depth lies as the file's pixels do, but covers only what is between any bars.
Result<RgbdPicture> read_source(const Path& photo, const LoadOptions& options, const Context& context,
                                const Monitor& monitor) {
  ORIEL_TRY(DepthChoice choice, choose_depth(photo, options, context, monitor));
  if (choice.pair) {
    ORIEL_TRY(std::optional<RgbdPicture> measured, read_pair(choice, options, monitor));
    if (measured) {
      ORIEL_CHECK(repair_picture(*measured, options, monitor));
      return *std::move(measured);
    }
  }
  ORIEL_TRY(DepthMap map, choice.read(monitor));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  const Picture picture = map.area ? without_bars(choice.picture, *map.area) : choice.picture;
  RgbdPicture source{
      .size = picture.region.size(), .fov_deg = field_of_view_deg(picture, options), .picture = picture};
  ORIEL_TRY(source.inverse_depth, interpret_depth(std::move(map), choice, options, monitor));
  ORIEL_CHECK(repair_picture(source, options, monitor));
  return source;
}

/// Over the whole picture, with its edges carried on through the bars.
Image<float> with_bars_filled(const Image<float>& map, const Picture& picture) {
  const auto grown = [](int side, int whole, int part) {
    return static_cast<int>(std::int64_t{side} * whole / part);
  };
  Image<float> whole({.width = grown(map.width(), picture.whole.width, picture.region.width),
                      .height = grown(map.height(), picture.whole.height, picture.region.height)});
  const Rect inside = same_part(picture.region, picture.whole, whole.size());
  for (int y = 0; y < whole.height(); ++y)
    for (int x = 0; x < whole.width(); ++x)
      whole(x, y) =
          map(std::clamp(x - inside.x, 0, map.width() - 1), std::clamp(y - inside.y, 0, map.height() - 1));
  return whole;
}

}  // namespace

float field_of_view_deg(const Picture& picture, const LoadOptions& options) {
  if (picture.is_equirect && picture.part) return picture.part->width_deg;
  if (options.fov_deg) return *options.fov_deg;
  if (!picture.focal_35mm_mm) return usual_fov_deg(picture.region.size());
  constexpr float deg_per_rad = 180 / std::numbers::pi_v<float>;
  const auto width = static_cast<float>(picture.region.width);
  const auto height = static_cast<float>(picture.region.height);
  const float focal_px = *picture.focal_35mm_mm * std::hypot(width, height) / std::hypot(36.0f, 24.0f);
  return 2 * std::atan(width / 2 / focal_px) * deg_per_rad;
}

Result<RgbdPicture> read_rgbd(const Path& photo, const LoadOptions& options, const Context& context,
                              const Monitor& monitor) {
  ORIEL_TRY(RgbdPicture source, read_source(photo, options, context, monitor));
  if (source.picture.is_cylinder)
    source.inverse_depth = equirect_from_cylinder(source.inverse_depth.view(), *source.picture.part);
  return source;
}

Result<RgbdPicture> read_stored_rgbd(const Path& photo, const LoadOptions& options, const Context& context,
                                     const Monitor& monitor) {
  ORIEL_TRY(RgbdPicture source, read_source(photo, options, context, monitor));
  if (source.picture.with_bars) source.inverse_depth = with_bars_filled(source.inverse_depth, source.picture);
  return source;
}

}  // namespace oriel
