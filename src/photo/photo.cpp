#include "photo/photo.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "io/depth/inverse_depth.hpp"
#include "photo/arguments.hpp"
#include "photo/resample.hpp"

namespace oriel {

Size Photo::size() const { return impl_->size; }
float Photo::fov_deg() const { return impl_->fov_deg; }
ImageView<const float> Photo::inverse_depth() const { return impl_->inverse_depth; }

Result<Subject> Photo::Impl::subject() const {
  const std::scoped_lock lock(finding);
  if (!found) {
    ORIEL_TRY(found, find_subject(inverse_depth));
  }
  return *found;
}

float usual_fov_deg(Size photo) {
  constexpr float deg_per_rad = 180 / std::numbers::pi_v<float>;
  constexpr float long_side_deg = 60;
  const vec2 extent = extent_of(photo);
  const float focal_px = std::max(extent.x, extent.y) / 2 / std::tan(long_side_deg / 2 / deg_per_rad);
  return 2 * std::atan(extent.x / 2 / focal_px) * deg_per_rad;
}

PhotoCamera camera_of(Size photo, float fov_deg) {
  return {.size = photo, .lens = centred_lens(photo, focal_length_px(photo.width, fov_deg))};
}

Result<Image<float>> inverse_depth_of(ImageView<const float> depth, const PhotoOptions& options) {
  ORIEL_CHECK(check_pixels("depth", depth));
  ORIEL_CHECK(check_depth_options(options.depth_range, options.depth_kind, options.fov_deg));
  ORIEL_CHECK(check_between("depth_step", options.depth_step, 0, std::numeric_limits<float>::max()));
  std::optional<Image<float>> inverse_depth =
      to_inverse_depth({.values = Image<float>(depth),
                        .step = options.depth_step,
                        .kind = options.depth_kind,
                        .in_metres = options.depth_kind == DepthKind::distance},
                       options.depth_range);
  if (!inverse_depth)
    return fail(Errc::bad_option, "the depth has no valid value, only NaN, infinity or zero distance");
  return *std::move(inverse_depth);
}

Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                         const PhotoOptions& options) {
  return make_photo(colour, depth, options, [](ImageView<const Rgba8>) { return std::vector<FacePlace>(); });
}

Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                         const PhotoOptions& options, const FindFaces& find_faces) {
  ORIEL_CHECK(check_pixels("picture", colour));
  const auto photo = std::make_shared<Photo::Impl>();
  ORIEL_TRY(photo->inverse_depth, inverse_depth_of(depth, options));
  photo->size = colour.size();
  photo->fov_deg = options.fov_deg.value_or(usual_fov_deg(colour.size()));
  ColourSource colours;
  colours.read = [pixels = std::make_shared<const Image<Rgba8>>(colour)](Size scaled, Rect crop) {
    return resampled_colour(*pixels, scaled, crop);
  };
  colours.open_inpaint = [](const Monitor&) -> Result<Inpaint> {
    return fail(Errc::bad_option, "the learned fill is for a photo that was loaded from a file");
  };
  photo->make_layers = std::bind_front(make_still_layers, colours);
  photo->find_subject = [read = colours.read, size = survey_size(colour.size()),
                         find_faces](ImageView<const float> inverse_depth) -> Result<Subject> {
    ORIEL_TRY(const Image<Rgba8> small, read(size, {.width = size.width, .height = size.height}));
    ORIEL_TRY(const std::vector<FacePlace> faces, find_faces(small));
    return find_subject(inverse_depth, small, faces);
  };
  return Photo(photo);
}

}  // namespace oriel
