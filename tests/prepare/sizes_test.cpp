#include <gtest/gtest.h>

#include "prepare/reduce.hpp"
#include "support/frames.hpp"
#include "support/scenes.hpp"

// A bold move at the sizes that people deliver, with depth as small and soft as a phone's. Lengths are in
// widths.

namespace oriel::test {
namespace {

constexpr float near_m = 1;
constexpr float far_m = 8;
constexpr float back_m = 0.3f;

Size wide(int width) { return {.width = width, .height = width * 9 / 16}; }

/// How far a pixel lies outside a lobed card, as the eye sees it from `eye_z_m`.
float outside_card(Size size, int x, int y, float eye_z_m) {
  const vec2 seen = (vec2(x, y) + 0.5f - extent_of(size) / 2.0f) / static_cast<float>(size.width);
  const vec2 place = seen * (near_m + eye_z_m) / near_m - vec2(0.08f, 0);
  const float radius = glm::length(place);
  const float lobes = 0.02f * (place.x * place.x - place.y * place.y) / (radius * radius + 1e-9f);
  return radius - 0.15f - lobes;
}

Image<Rgba8> card_picture(Size size, float eye_z_m) {
  constexpr float lens_blur = 0.001f;
  return generated(size, [&](int x, int y) {
    return pixel_of(glm::mix(card_colour, wall_colour,
                             glm::smoothstep(-lens_blur, lens_blur, outside_card(size, x, y, eye_z_m))));
  });
}

Image<Rgba8> seen_from_farther_back(Size size) {
  const Size small = wide(480);
  const Image<float> soft = generated(small, [&](int x, int y) {
    const float wander = 0.002f * std::sin(static_cast<float>(x + 2 * y) / 30);
    const float share = glm::smoothstep(0.005f, -0.005f, outside_card(small, x, y, 0) + wander);
    return glm::mix(1 / far_m, 1 / near_m, std::round(255 * share) / 255);
  });
  const Image<Rgba8> colour = card_picture(size, 0);
  const Lens lens = centred_lens(size, static_cast<float>(size.width));
  const PhotoPart photo{.colour = colour,
                        .lens = lens,
                        .inverse_depth = soft,
                        .depth_area = {.width = size.width, .height = size.height}};
  const int margin_px = size.width / 40;
  const PrepareOptions options{.shift_px_m = back_m * 0.3f * static_cast<float>(size.width),
                               .margins = {margin_px, margin_px, margin_px, margin_px}};
  return frame_of(prepare(photo, options).value(), {.eye_m = {0, 0, back_m}, .lens = lens}, size);
}

TEST(Sizes, ABackwardMoveAt4kDrawsNoStreaksAndItsPreviewPredictsIt) {
  const Size size = wide(3840);
  const Image<Rgba8> frame = seen_from_farther_back(size);
  int streaks = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float outside = outside_card(size, x, y, back_m);
      streaks += std::abs(outside) > 0.002f &&
                         difference(frame(x, y), pixel_of(outside < 0 ? card_colour : wall_colour)) > 12
                     ? 1
                     : 0;
    }
  }
  EXPECT_EQ(streaks, 0);

  const Size preview = wide(640);
  EXPECT_EQ(count_differing(seen_from_farther_back(preview), averaged_down(frame, preview), 70), 0);
}

}  // namespace
}  // namespace oriel::test
