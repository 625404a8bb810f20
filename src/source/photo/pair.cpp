#include "source/photo/pair.hpp"

#include "prepare/stereo/other_eye.hpp"

namespace oriel {
namespace {

using ReadColour = decltype(ColourSource::read);

/// `other_x_m` is where the other eye stood, and `first_depth` this eye's own first inverse depth.
auto other_eye_opener(const ReadColour& read_other, const std::shared_ptr<const Image<float>>& other_depth,
                      float other_x_m, float first_depth) {
  return [=](const Coverage& coverage, ImageView<const float> prepared_depth) -> Result<SeenElsewhere> {
    const Size size = coverage.scaled;
    ORIEL_TRY(Image<Rgba8> read, read_other(size, {.width = size.width, .height = size.height}));
    const auto colour = std::make_shared<const Image<Rgba8>>(std::move(read));
    const OtherEye other{.colour = *colour,
                         .inverse_depth = *other_depth,
                         .shift_px_m = -coverage.lens.focal_px.x * other_x_m,
                         .offset_px = vec2(coverage.crop.x, coverage.crop.y)};
    // A window's depth counts from the farthest point.
    const float zero = first_depth - prepared_depth(0, 0);
    return [other, zero, held = std::pair(colour, other_depth)](vec2 pixel, float depth) {
      return other.colour_at(pixel, zero + depth);
    };
  };
}

}  // namespace

void add_right_eye(PhotoData& photo, const std::shared_ptr<const RightEye>& right) {
  SecondPhoto second{.x_m = right->baseline_m,
                     .inverse_depth = {right, &right->inverse_depth},
                     .colours = {.open_inpaint = photo.colours.open_inpaint}};
  second.colours.read = [right](Size scaled, Rect crop) -> Result<Image<Rgba8>> {
    ORIEL_TRY(const Image<Rgba8> whole,
              read_colour(right->picture, scaled, {.width = scaled.width, .height = scaled.height}));
    return Image<Rgba8>(aligned(whole, right->alignment).view().crop(crop));
  };
  second.colours.open_other_eye =
      other_eye_opener(photo.colours.read, std::make_shared<const Image<float>>(photo.inverse_depth.clone()),
                       -second.x_m, right->inverse_depth(0, 0));
  photo.colours.open_other_eye =
      other_eye_opener(second.colours.read, second.inverse_depth, second.x_m, photo.inverse_depth(0, 0));
  photo.right_eye = std::move(second);
}

}  // namespace oriel
