#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "track/face.hpp"

// Where the lids and the iris of an eye lie in a still picture. Places are in its pixels.

namespace oriel {

/// The white of an eye and a catchlight are bright in every channel, and the palest iris is not.
[[nodiscard]] inline float whiteness_of(vec3 colour) { return std::min({colour.r, colour.g, colour.b}); }

/// Coordinates that follow the lids: x is in pixels from one corner towards the other, and y runs from 0 on
/// the lower lid to 1 on the upper.
class Lids {
 public:
  /// As `FaceEye::lids_px`.
  explicit Lids(const std::array<vec2, 16>& outline_px);
  /// Through an eye's two corners and a point on each lid, in any order. Nothing if they enclose no opening.
  [[nodiscard]] static std::optional<Lids> through(std::span<const vec2, 4> rim_px);

  [[nodiscard]] float width() const { return width_; }
  [[nodiscard]] vec2 along() const { return along_; }

  [[nodiscard]] vec2 from_picture(vec2 pixel) const;
  [[nodiscard]] vec2 to_picture(vec2 at) const;
  /// How far inside the opening; negative outside.
  [[nodiscard]] float margin_px(vec2 pixel) const;
  /// The point at `x` along the eye that is as far from the nearer lid as `pixel` is.
  [[nodiscard]] vec2 level_with(vec2 pixel, float x) const;
  /// The opening and a margin, as far as they lie in the picture.
  [[nodiscard]] Rect area(float margin_px, Size picture) const;

  /// Opens the eye until its lower lid passes through `pixel`. The corners stay.
  void lower_to(vec2 pixel);

 private:
  using Lid = std::array<vec2, 9>;

  [[nodiscard]] vec2 upright(vec2 pixel) const;

  vec2 corner_;
  float width_;
  vec2 along_;
  vec2 up_;
  Lid lower_{};
  Lid upper_{};
};

/// The dark part of an eye, which moves: a person's iris, or the pupil of an animal that shows no white. A
/// slit is a circle that has been squeezed, and lengths are those of the circle.
struct IrisDisc {
  static constexpr int spokes = 48;

  vec2 centre{0};
  float radius = 0;
  vec2 along{1, 0};       ///< The way in which it is narrow. For a circle, from corner to corner.
  float roundness = 1;    ///< Its width over its height.
  bool has_white = true;  ///< Beside it. Otherwise it is only the eye's dark spot.

  [[nodiscard]] static vec2 spoke(int index);
  /// The pixel at this offset from the centre of the circle.
  [[nodiscard]] vec2 pixel_at(vec2 offset) const;
  /// The inverse.
  [[nodiscard]] vec2 offset_of(vec2 pixel) const;
  [[nodiscard]] float distance_to(vec2 pixel) const;

  [[nodiscard]] float half_width() const { return roundness * radius; }
  /// The width of its rim, which is soft in the eye itself as well as in any lens.
  [[nodiscard]] float blur() const { return 0.6f / roundness + 0.07f * radius; }
  /// Past this there is no trace of it.
  [[nodiscard]] float reach() const { return radius + 1.5f * blur(); }
};

/// The disc near `rough` across whose rim the picture brightens most (Daugman 1993). Nothing if none does.
[[nodiscard]] std::optional<IrisDisc> iris_near(ImageView<const Rgba8> picture, const Lids& lids,
                                                const IrisDisc& rough);

/// With no guess to start from: an iris that has white on both sides, or else the dark spot between the lids.
[[nodiscard]] std::optional<IrisDisc> iris_within(ImageView<const Rgba8> picture, const Lids& lids);

}  // namespace oriel
