#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "prepare/prepare.hpp"
#include "support/pictures.hpp"

// Photos whose true shape is known, all taken with one lens.

namespace oriel::test {

inline constexpr float focal_px = 200;

// Inverse depths, in 1/m.
inline constexpr float wall_depth = 0.1f;
inline constexpr float card_depth = 0.5f;

// Far enough from black and white that a filter's overshoot is never clipped.
inline constexpr vec3 wall_colour{40, 90, 200};
inline constexpr vec3 card_colour{220, 90, 40};

/// What one pixel of a photo shows.
struct Spot {
  vec3 colour;
  float inverse_depth;
};

struct Still {
  Image<Rgba8> colour;
  Image<float> inverse_depth;

  [[nodiscard]] Size size() const { return colour.size(); }
  [[nodiscard]] PhotoPart photo() const {
    return {.colour = colour,
            .lens = centred_lens(size(), focal_px),
            .inverse_depth = inverse_depth,
            .depth_area = {.width = size().width, .height = size().height}};
  }
  /// Through the photo's own lens.
  [[nodiscard]] View view(vec3 eye_m, float inverse_focus = 0) const {
    return {.eye_m = eye_m, .inverse_focus = inverse_focus, .lens = centred_lens(size(), focal_px)};
  }
};

/// `spot_at(x, y)` is called once for each pixel, in reading order.
template <class SpotAt>
Still photograph(Size size, const SpotAt& spot_at) {
  const Image<Spot> spots = generated(size, spot_at);
  return {.colour = generated(size, [&](int x, int y) { return pixel_of(spots(x, y).colour); }),
          .inverse_depth = generated(size, [&](int x, int y) { return spots(x, y).inverse_depth; })};
}

/// The move of the eye that makes the card slide by `px` against the wall; y runs down in `px`.
inline vec3 eye_for_slide(vec2 px) { return vec3(-px.x, px.y, 0) / (focal_px * (card_depth - wall_depth)); }

/// A budget that lets the card slide by `px` against the wall.
inline PrepareOptions budget_for_slide(float px, Fill fill = Fill::patches) {
  return {.shift_px_m = px / (card_depth - wall_depth), .fill = fill};
}

inline LayeredImage prepared(const Still& still, const PrepareOptions& options) {
  return prepare(still.photo(), options).value();
}

inline Still card_before_wall(Size size, Rect card) {
  return photograph(size, [&](int x, int y) {
    return card.contains(x, y) ? Spot{card_colour, card_depth} : Spot{wall_colour, wall_depth};
  });
}

/// How much of a pixel is card and not wall.
inline float card_share(Rgba8 pixel) {
  const vec3 towards = card_colour - wall_colour;
  return glm::dot(colour_of(pixel) - wall_colour, towards) / glm::dot(towards, towards);
}

/// Grainy, tilted discs and poles that overlap, before a backdrop that leans away.
inline Still clutter(Size size, unsigned seed) {
  struct Blob {
    vec2 centre, radii, tilt;
    Spot spot;
  };
  Dice dice(seed);
  const vec2 extent(size.width, size.height);
  std::vector<Blob> blobs;
  constexpr int count = 12;
  for (int i = 0; i < count; ++i) {
    const float rank = static_cast<float>(i) / (count - 1);
    blobs.push_back(
        {.centre = extent * vec2{dice(0.1f, 0.7f), dice(0, 1)},
         .radii =
             i % 4 == 1 ? vec2{dice(1, 3), extent.y} : extent.y * vec2{dice(0.1f, 0.3f), dice(0.1f, 0.3f)},
         .tilt = {dice(-5e-4f, 5e-4f), dice(-5e-4f, 5e-4f)},
         .spot = {{dice(30, 225), dice(30, 225), dice(30, 225)}, glm::mix(0.2f, card_depth, rank)}});
  }
  return photograph(size, [&](int x, int y) {
    const vec2 at(x, y);
    Spot spot{wall_colour, wall_depth + 0.05f * at.y / extent.y};
    for (const Blob& blob : blobs) {
      if (glm::length((at - blob.centre) / blob.radii) < 1)
        spot = {blob.spot.colour, blob.spot.inverse_depth + glm::dot(blob.tilt, at - blob.centre)};
    }
    spot.colour += 15 * std::sin(0.7f * at.x + 0.4f * at.y) + dice(-12, 12);
    return spot;
  });
}

}  // namespace oriel::test
