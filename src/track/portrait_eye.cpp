#include "track/portrait_eye.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "track/bilinear.hpp"

namespace oriel {
namespace {

/// The white behind a pixel of the iris. It is drawn in from both sides along the curve of the lids, so that
/// their shadows and lashes carry on, even where the mesh has put them a little wrong.
vec3 white_behind(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris, vec2 pixel) {
  const vec2 at = lids.from_picture(pixel);
  const float step = 0.06f * iris.half_width();
  vec3 sum(0);
  float weights = 0;
  for (const float side : {-step, step}) {
    // Just outside the iris, only the near side is white.
    if (iris.distance_to(pixel) > iris.reach() - step && side * (lids.from_picture(iris.centre).x - at.x) > 0)
      continue;
    vec2 out = at;
    while (iris.distance_to(lids.to_picture(out)) < iris.reach() && std::abs(out.x - at.x) < 2 * iris.reach())
      out.x += side;
    // The corners are pink and shaded, so a side counts for less as the iris nears its corner.
    const float to_corner = (side < 0 ? out.x : lids.width() - out.x) / iris.half_width();
    const float weight = (0.01f + glm::smoothstep(0.2f, 1.f, to_corner)) / (std::abs(out.x - at.x) + step);
    // The farther it is carried, the more it is smoothed, or each speck would be drawn into a streak.
    const float spread = std::min(std::abs(out.x - at.x) / iris.half_width(), 0.6f);
    for (int i = 0; i < 9; ++i) {
      const int column = i / 3;
      const vec2 tap(side * 1.5f * static_cast<float>(column),
                     0.12f * spread * static_cast<float>(i % 3 - 1));
      sum += weight * bilinear_colour(picture, lids.to_picture(out + tap));
      weights += weight;
    }
  }
  return sum / weights;
}

/// From 0 to 1: how far the picture at a pixel has gone from the white behind it to the iris's `colour`.
float iris_share(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris, vec3 colour,
                 vec2 pixel) {
  constexpr float least_contrast = 35;
  const vec3 white = white_behind(picture, lids, iris, pixel);
  const float contrast = std::max(glm::distance(white, colour), least_contrast);
  return std::clamp(glm::dot(white - bilinear_colour(picture, pixel), white - colour) / (contrast * contrast),
                    0.f, 1.f);
}

/// The mesh often draws the lower lid across a pale iris, whose foot would then stay behind when it moves.
Lids opened_to_iris(ImageView<const Rgba8> picture, Lids lids, const IrisDisc& iris) {
  const float x = lids.from_picture(iris.centre).x;
  const vec2 on_lid = lids.to_picture({x, 0});
  const vec2 step = 0.03f * (on_lid - lids.to_picture({x, 0.5f}));
  const vec3 colour = bilinear_colour(picture, on_lid - 3.f * step);
  vec2 foot = on_lid;
  for (int i = 0; i < 15 && iris.distance_to(foot) < iris.radius &&
                  iris_share(picture, lids, iris, colour, foot + step) > 0.6f;
       ++i)
    foot += step;
  lids.lower_to(foot);
  return lids;
}

/// The iris by distance and angle from its centre, without its catchlights. What they and the lids hide is
/// taken from the nearest parts of the same ring, so an iris that is lighter on one side stays so.
class IrisRings {
 public:
  IrisRings(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris)
      : picture_(picture),
        iris_(iris),
        step_(std::max(iris.radius - iris.blur(), 0.5f) / (count - 1)),
        lightest_({.width = count, .height = 1}),
        colours_({.width = count, .height = IrisDisc::spokes + 1}) {
    const auto is_seen = [&](vec2 at) { return lids.margin_px(at) > 0.1f * iris.half_width(); };
    for (int ring = count - 1; ring >= 0; --ring) {
      std::vector<float> seen;
      for (int i = 0; i < IrisDisc::spokes; ++i)
        if (const vec2 at = place(ring, i); is_seen(at))
          seen.push_back(whiteness_of(bilinear_colour(picture, at)));
      std::ranges::sort(seen);
      lightest_[ring] = seen.empty() ? 255 : seen[seen.size() * 7 / 10];
      // A pupil is dark, so rings near the centre that are brighter than the next lie in a catchlight.
      if (ring <= count / 2) lightest_[ring] = std::min(lightest_[ring], lightest_[ring + 1]);
    }
    for (int ring = count - 1; ring >= 0; --ring) {
      std::vector<int> known;
      for (int i = 0; i < IrisDisc::spokes; ++i)
        if (const vec2 at = place(ring, i); is_seen(at) && glint_near(at) < 0.1f) known.push_back(i);
      fill_ring(ring, known);
    }
  }

  [[nodiscard]] vec3 at(vec2 pixel) const {
    const vec2 offset = iris_.offset_of(pixel);
    const float turns = glm::fract(std::atan2(offset.y, offset.x) / (2 * std::numbers::pi_v<float>));
    return bilinear_colour(colours_.view(), {glm::length(offset) / step_, turns * IrisDisc::spokes});
  }

  /// From 0 to 1. It takes in a catchlight's halo, which would otherwise travel with the iris as a ring. A
  /// faint one is left to move with the iris, since iris that stayed behind would look far worse.
  [[nodiscard]] float glint_near(vec2 pixel) const {
    const auto excess = [&](vec2 at) {
      const float distance = iris_.distance_to(at);
      if (distance > iris_.radius - iris_.blur()) return 0.f;
      return whiteness_of(bilinear_colour(picture_, at)) -
             bilinear_of(lightest_.view(), {distance / step_, 0}, std::identity());
    };
    float most = excess(pixel);
    for (int i = 0; i < IrisDisc::spokes; i += 6)
      most = std::max(most, excess(pixel + IrisDisc::spoke(i) * iris_.blur() * iris_.roundness));
    return glm::smoothstep(30.f, 60.f, most);
  }

 private:
  static constexpr int count = 24;

  [[nodiscard]] vec2 place(int ring, int spoke) const {
    return iris_.pixel_at(IrisDisc::spoke(spoke) * (step_ * static_cast<float>(ring)));
  }

  /// `known` are the spokes on which the ring is seen, in order.
  void fill_ring(int ring, const std::vector<int>& known) {
    const auto seen = [&](int spoke) { return bilinear_colour(picture_, place(ring, spoke)); };
    for (int i = 0; i <= IrisDisc::spokes; ++i) {
      if (known.empty()) {
        colours_(ring, i) = ring + 1 < count ? colours_(ring + 1, i) : seen(i);
        continue;
      }
      const auto next = std::ranges::upper_bound(known, i);
      const int before = next == known.begin() ? known.back() - IrisDisc::spokes : next[-1];
      const int after = next == known.end() ? known.front() + IrisDisc::spokes : *next;
      colours_(ring, i) = glm::mix(seen(before), seen(after),
                                   static_cast<float>(i - before) / static_cast<float>(after - before));
    }
  }

  ImageView<const Rgba8> picture_;
  IrisDisc iris_;
  float step_;
  Image<float> lightest_;  ///< For each ring, the whiteness that most of it stays under.
  Image<vec3> colours_;
};

/// From 0 to 1. The mesh often draws the lids too close, so this asks the picture how much of the iris shows
/// at a pixel's distance from the lid.
float iris_seen_level_with(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris,
                           const IrisRings& rings, vec2 pixel) {
  float seen = 0;
  for (const float aside : {-0.3f, 0.f, 0.3f}) {
    const vec2 at = lids.level_with(pixel, lids.from_picture(iris.centre).x + aside * iris.half_width());
    if (iris.distance_to(at) <= iris.radius) seen += iris_share(picture, lids, iris, rings.at(at), at) / 3;
  }
  return seen;
}

}  // namespace

bool PortraitEye::is_shut(const FaceEye& eye) {
  return eye.lid_gap_px() <= 0.15f * glm::distance(eye.lids_px[0], eye.lids_px[8]);
}

std::optional<PortraitEye> PortraitEye::take_apart(ImageView<const Rgba8> picture, const FaceEye& eye) {
  constexpr float least_radius_px = 2.5f;
  if (is_shut(eye) || eye.iris_radii_px.x < least_radius_px) return std::nullopt;
  const Lids lids(eye.lids_px);
  const IrisDisc rough{.centre = eye.iris_px,
                       .radius = std::max(eye.iris_radii_px.x, eye.iris_radii_px.y),
                       .along = lids.along()};
  return iris_near(picture, lids, rough).transform([&](const IrisDisc& iris) {
    return PortraitEye(picture, opened_to_iris(picture, lids, iris), iris);
  });
}

std::optional<PortraitEye> PortraitEye::take_apart(ImageView<const Rgba8> picture,
                                                   std::span<const vec2, 4> rim_px) {
  const std::optional<Lids> lids = Lids::through(rim_px);
  if (!lids) return std::nullopt;
  return iris_within(picture, *lids).transform([&](const IrisDisc& iris) {
    return PortraitEye(picture, iris.has_white ? opened_to_iris(picture, *lids, iris) : *lids, iris);
  });
}

PortraitEye::PortraitEye(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris)
    : area_(lids.area(1.2f * iris.radius, picture.size())),
      disc_(iris),
      along_(lids.along()),
      // A person's iris is about this share of the eye's width in radius.
      stride_px_(std::max(iris.half_width(), 0.2f * lids.width())),
      room_before_px_(lids.from_picture(iris.centre).x - 1.15f * iris.half_width()),
      room_after_px_(lids.width() - lids.from_picture(iris.centre).x - 1.15f * iris.half_width()),
      room_across_px_(0.6f * (lids.margin_px(iris.centre) - iris.radius)),
      socket_(area_.size()),
      iris_(area_.size()) {
  const IrisRings rings(picture, lids, iris);
  const float radius = iris.radius;
  const float blur = iris.blur();
  const float lid_blur = blur * iris.roundness;
  const auto grey_aside = [&](float share) {
    return grey_of(rings.at(iris.pixel_at(share * radius * iris.along)));
  };
  const float iris_grey = std::max(std::min(grey_aside(-0.65f), grey_aside(0.65f)), 1.f);
  // An iris is cleared a little past the lids, but that would wipe out the dark line round an animal's eye.
  const float kept_rim = iris.has_white ? 0 : 2.5f * lid_blur;
  for (int y = 0; y < area_.height; ++y)
    for (int x = 0; x < area_.width; ++x) {
      const vec2 pixel(area_.x + x, area_.y + y);
      const vec3 colour = bilinear_colour(picture, pixel);
      const float margin = lids.margin_px(pixel) - kept_rim;
      const float distance = iris.distance_to(pixel);

      // Lashes hang over the iris. Where it is pale they can be told from it, and stay.
      const float lash = lids.from_picture(pixel).y > 0.5f && distance > 0.5f * radius
                             ? (1 - glm::smoothstep(lid_blur, 3 * lid_blur, margin)) *
                                   (1 - glm::smoothstep(0.45f, 0.8f, grey_of(colour) / iris_grey))
                             : 0;
      const float plain = (1 - lash) * glm::smoothstep(0.f, 2 * lid_blur, margin) *
                          (1 - glm::smoothstep(radius - 1.5f * blur, radius - 0.5f * blur, distance));
      const float glint = plain > 0 ? rings.glint_near(pixel) : 0;
      const vec3 bare = glm::mix(rings.at(pixel), colour, plain * (1 - glint));
      iris_(x, y) = bare;

      const float shown = glm::smoothstep(-lid_blur, 0.3f * lid_blur, margin);
      const float near_opening = glm::smoothstep(-2.5f * lid_blur, -lid_blur, margin);
      const float past_lid = near_opening > 0 && shown < 1
                                 ? near_opening * iris_seen_level_with(picture, lids, iris, rings, pixel)
                                 : 0;
      const float rebuilt = (1 - lash) * near_opening *
                            (1 - glm::smoothstep(iris.reach() - 0.3f * blur, iris.reach() + blur, distance));
      socket_(x, y) = {
          .white = rebuilt > 0 ? glm::mix(colour, white_behind(picture, lids, iris, pixel), rebuilt) : colour,
          .rebuilt = rebuilt,
          .opening = std::max(shown, past_lid),
          .catchlight = glm::clamp((colour - bare) / (256.f - bare), 0.f, 1.f) * (plain * glint)};
    }
}

float PortraitEye::room_px(vec2 direction) const {
  // An ellipse, which is low because real lids follow an eye that looks up or down, and these cannot.
  const float along = glm::dot(direction, along_);
  const float sideways_px = std::clamp(along < 0 ? room_before_px_ : room_after_px_, 0.01f, stride_px_);
  const float across_px = std::clamp(room_across_px_, 0.3f * stride_px_, stride_px_);
  return 1 / glm::length(vec2(along / sideways_px, glm::dot(direction, perpendicular(along_)) / across_px));
}

Image<Rgba8> PortraitEye::look(vec2 shift_px) const {
  IrisDisc iris = disc_;
  iris.centre += shift_px - vec2(area_.x, area_.y);
  const float moved = glm::smoothstep(0.f, 0.5f * iris.blur(), glm::length(shift_px));
  Image<Rgba8> overlay(area_.size());
  for (int y = 0; y < area_.height; ++y)
    for (int x = 0; x < area_.width; ++x) {
      const Socket& socket = socket_(x, y);
      const float outside = iris.distance_to(vec2(x, y)) - iris.radius;
      const float cover = socket.opening * (1 - glm::smoothstep(-iris.blur(), iris.blur(), outside));
      vec3 colour = socket.white;
      // Where the white is darker than the iris there is a lash or a shadow, which lies over both.
      if (cover > 0) {
        const vec3 lit = bilinear_colour(iris_.view(), vec2(x, y) - shift_px);
        colour = glm::mix(colour, lit * std::min(grey_of(colour) / std::max(grey_of(lit), 1.f), 1.f), cover);
      }
      colour += (255.f - colour) * socket.catchlight;
      const float alpha = moved * std::min(4 * (socket.rebuilt + cover), 1.f);
      const glm::vec<4, std::uint8_t> bytes(glm::vec4(colour, 255 * alpha) + 0.5f);
      overlay(x, y) = {.r = bytes.r, .g = bytes.g, .b = bytes.b, .a = bytes.a};
    }
  return overlay;
}

}  // namespace oriel
