#include "track/portrait_eye.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "track/bilinear.hpp"

namespace oriel {
namespace {

float grey_of(vec3 colour) { return glm::dot(colour, vec3(0.3f, 0.59f, 0.11f)); }

vec2 quarter_turned(vec2 direction) { return {-direction.y, direction.x}; }

/// Coordinates that follow the lids: x is in pixels from the outer corner towards the inner, and y runs from
/// 0 on the lower lid to 1 on the upper.
class Lids {
 public:
  explicit Lids(const FaceEye& eye)
      : corner_(eye.lids_px[0]),
        width_(glm::distance(corner_, eye.lids_px[8])),
        along_((eye.lids_px[8] - corner_) / width_),
        up_(quarter_turned(along_)) {
    if (glm::dot(eye.lids_px[12] - eye.lids_px[4], up_) < 0) up_ = -up_;
    for (int i = 0; i <= 8; ++i) {
      lower_[i] = upright(eye.lids_px[i]);
      upper_[i] = upright(eye.lids_px[(16 - i) % 16]);
    }
  }

  [[nodiscard]] float width() const { return width_; }
  [[nodiscard]] vec2 along() const { return along_; }

  [[nodiscard]] vec2 from_picture(vec2 pixel) const {
    const vec2 at = upright(pixel);
    return {at.x,
            (at.y - height(lower_, at.x)) / std::max(height(upper_, at.x) - height(lower_, at.x), 0.5f)};
  }

  [[nodiscard]] vec2 to_picture(vec2 at) const {
    return corner_ + along_ * at.x + up_ * std::lerp(height(lower_, at.x), height(upper_, at.x), at.y);
  }

  /// How far inside the opening; negative outside.
  [[nodiscard]] float margin_px(vec2 pixel) const {
    const vec2 at = upright(pixel);
    return std::min({at.y - height(lower_, at.x), height(upper_, at.x) - at.y, at.x, width_ - at.x});
  }

  /// The point at `x` along the eye that is as far from the nearer lid as `pixel` is.
  [[nodiscard]] vec2 level_with(vec2 pixel, float x) const {
    const vec2 at = upright(pixel);
    const Lid& lid = from_picture(pixel).y < 0.5f ? lower_ : upper_;
    return corner_ + along_ * x + up_ * (at.y - height(lid, at.x) + height(lid, x));
  }

 private:
  using Lid = std::array<vec2, 9>;

  [[nodiscard]] vec2 upright(vec2 pixel) const {
    return {glm::dot(pixel - corner_, along_), glm::dot(pixel - corner_, up_)};
  }

  [[nodiscard]] static float height(const Lid& lid, float x) {
    for (std::size_t i = 1; i < lid.size(); ++i)
      if (x > lid[i - 1].x && x <= lid[i].x)
        return std::lerp(lid[i - 1].y, lid[i].y, (x - lid[i - 1].x) / (lid[i].x - lid[i - 1].x));
    return 0;
  }

  vec2 corner_;
  float width_;
  vec2 along_;
  vec2 up_;
  Lid lower_{};
  Lid upper_{};
};

struct IrisDisc {
  vec2 centre;
  float radius;

  /// The width of its rim, which is soft in the eye itself as well as in any lens.
  [[nodiscard]] float blur() const { return 0.6f + 0.07f * radius; }
  /// Past this there is no trace of it.
  [[nodiscard]] float reach() const { return radius + 1.5f * blur(); }
};

constexpr int iris_spokes = 48;

vec2 iris_spoke(int index) {
  const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / iris_spokes;
  return {std::cos(angle), std::sin(angle)};
}

/// The mesh is right to about a tenth of the radius, which would leave a dark ring behind. So this looks near
/// its answer for the circle across which the picture brightens most (Daugman 1993). Nothing if none does.
std::optional<IrisDisc> fitted_iris(ImageView<const Rgba8> picture, const FaceEye& eye, const Lids& lids) {
  const IrisDisc rough{.centre = eye.iris_px, .radius = std::max(eye.iris_radii_px.x, eye.iris_radii_px.y)};
  std::vector<vec2> spokes;
  for (int i = 0; i < iris_spokes; ++i)
    if (lids.margin_px(rough.centre + iris_spoke(i) * rough.radius) > 0.12f * rough.radius)
      spokes.push_back(iris_spoke(i));
  if (spokes.size() < 4) return std::nullopt;

  const auto ring = [&](vec2 centre, float radius) {
    float sum = 0;
    for (const vec2 spoke : spokes) sum += grey_of(bilinear_colour(picture, centre + spoke * radius));
    return sum / static_cast<float>(spokes.size());
  };
  IrisDisc best = rough;
  float best_step = 0;
  const float notch = 0.04f * rough.radius;
  for (int across = -3; across <= 3; ++across)
    for (int along = -6; along <= 6; ++along)
      for (int grown = -5; grown <= 4; ++grown) {
        const vec3 change = vec3(along, across, grown) * notch;
        const IrisDisc disc{
            .centre = rough.centre + lids.along() * change.x + quarter_turned(lids.along()) * change.y,
            .radius = rough.radius + change.z};
        const float doubt = 1 + glm::dot(change, change) / (rough.radius * rough.radius);
        const float step =
            (ring(disc.centre, disc.radius + rough.blur()) - ring(disc.centre, disc.radius - rough.blur())) /
            doubt;
        if (step > best_step) std::tie(best, best_step) = std::pair(disc, step);
      }
  constexpr float least_step = 12;  // Of 255. Dark glasses give less.
  return best_step > least_step ? std::optional(best) : std::nullopt;
}

/// The white behind a pixel of the iris. It is drawn in from both sides along the curve of the lids, so that
/// their shadows and lashes carry on, even where the mesh has put them a little wrong.
vec3 white_behind(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris, vec2 pixel) {
  const vec2 at = lids.from_picture(pixel);
  const float step = 0.06f * iris.radius;
  vec3 sum(0);
  float weights = 0;
  for (const float side : {-step, step}) {
    // Just outside the iris, only the near side is white.
    if (glm::distance(pixel, iris.centre) > iris.reach() - step &&
        side * (lids.from_picture(iris.centre).x - at.x) > 0)
      continue;
    vec2 out = at;
    while (glm::distance(lids.to_picture(out), iris.centre) < iris.reach() &&
           std::abs(out.x - at.x) < 2 * iris.reach())
      out.x += side;
    // The corners are pink and shaded, so a side counts for less as the iris nears its corner.
    const float to_corner = (side < 0 ? out.x : lids.width() - out.x) / iris.radius;
    const float weight = (0.01f + glm::smoothstep(0.2f, 1.f, to_corner)) / (std::abs(out.x - at.x) + step);
    // The farther it is carried, the more it is smoothed, or each speck would be drawn into a streak.
    const float spread = std::min(std::abs(out.x - at.x) / iris.radius, 0.6f);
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

/// The iris's usual colour at each distance from its centre, where the lids leave it to be seen. It stands in
/// for what they hide, and for what the catchlight does.
class IrisRings {
 public:
  IrisRings(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris)
      : colours_({.width = count, .height = 1}),
        step_(std::max(iris.radius - iris.blur(), 1.f) / (count - 1)) {
    for (int ring = 0; ring < count; ++ring) {
      std::vector<vec3> seen;
      std::vector<vec3> all;
      for (int i = 0; i < iris_spokes; ++i) {
        const vec2 at = iris.centre + iris_spoke(i) * (step_ * static_cast<float>(ring));
        all.push_back(bilinear_colour(picture, at));
        if (lids.margin_px(at) > 0.1f * iris.radius) seen.push_back(all.back());
      }
      if (seen.empty()) seen = all;
      std::ranges::sort(seen, {}, grey_of);
      colours_[ring] = seen[seen.size() * 2 / 5];
    }
    // A pupil is dark, so rings near the centre that are brighter than the next lie in a catchlight.
    for (int ring = count / 2; ring >= 0; --ring)
      if (grey_of(colours_[ring]) > grey_of(colours_[ring + 1])) colours_[ring] = colours_[ring + 1];
  }

  [[nodiscard]] vec3 at(float distance_px) const {
    return bilinear_colour(colours_.view(), {distance_px / step_, 0});
  }

 private:
  static constexpr int count = 16;
  Image<vec3> colours_;
  float step_;
};

/// From 0 to 1. It takes in a catchlight's halo, which would otherwise travel with the iris as a ring.
float glint_near(ImageView<const Rgba8> picture, const IrisDisc& iris, const IrisRings& rings, vec2 pixel) {
  const auto excess = [&](vec2 at) {
    const float distance = glm::distance(at, iris.centre);
    return distance < iris.radius ? grey_of(bilinear_colour(picture, at) - rings.at(distance)) : 0;
  };
  float most = excess(pixel);
  for (int i = 0; i < iris_spokes; i += 6) most = std::max(most, excess(pixel + iris_spoke(i) * iris.blur()));
  return glm::smoothstep(18.f, 50.f, most);
}

/// From 0 to 1. The mesh often draws the lids too close, so this asks the picture how much of the iris shows
/// at a pixel's distance from the lid.
float iris_seen_level_with(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris,
                           const IrisRings& rings, vec2 pixel) {
  float seen = 0;
  for (const float aside : {-0.3f, 0.f, 0.3f}) {
    const vec2 at = lids.level_with(pixel, lids.from_picture(iris.centre).x + aside * iris.radius);
    const float distance = glm::distance(at, iris.centre);
    if (distance > iris.radius) continue;
    const float white = grey_of(white_behind(picture, lids, iris, at));
    const float contrast = std::max(white - grey_of(rings.at(distance)), 20.f);
    seen += std::clamp((white - grey_of(bilinear_colour(picture, at))) / contrast, 0.f, 1.f) / 3;
  }
  return seen;
}

Rect area_round(const FaceEye& eye, float margin_px, Size picture) {
  vec2 least(std::numeric_limits<float>::max());
  vec2 most = -least;
  for (const vec2 point : eye.lids_px) {
    least = glm::min(least, point - margin_px);
    most = glm::max(most, point + margin_px + 1.f);
  }
  const vec2 size(picture.width, picture.height);
  const glm::ivec2 first(glm::clamp(least, vec2(0), size - 1.f));
  const glm::ivec2 end(glm::clamp(most, vec2(first + 1), size));
  return {.x = first.x, .y = first.y, .width = end.x - first.x, .height = end.y - first.y};
}

}  // namespace

bool PortraitEye::is_shut(const FaceEye& eye) {
  return eye.lid_gap_px() <= 0.15f * glm::distance(eye.lids_px[0], eye.lids_px[8]);
}

std::optional<PortraitEye> PortraitEye::take_apart(ImageView<const Rgba8> picture, const FaceEye& eye) {
  constexpr float least_radius_px = 2.5f;
  if (is_shut(eye) || eye.iris_radii_px.x < least_radius_px) return std::nullopt;
  const Lids lids(eye);
  const std::optional<IrisDisc> iris = fitted_iris(picture, eye, lids);
  if (!iris) return std::nullopt;
  const IrisRings rings(picture, lids, *iris);
  const float radius = iris->radius;
  const float blur = iris->blur();

  PortraitEye parts;
  parts.area_ = area_round(eye, 1.2f * radius, picture.size());
  parts.iris_px_ = iris->centre;
  parts.radius_px_ = radius;
  parts.along_ = lids.along();
  parts.room_before_px_ = lids.from_picture(iris->centre).x - 1.15f * radius;
  parts.room_after_px_ = lids.width() - lids.from_picture(iris->centre).x - 1.15f * radius;
  parts.socket_ = Image<Socket>(parts.area_.size());
  parts.iris_ = Image<vec3>(parts.area_.size());
  for (int y = 0; y < parts.area_.height; ++y)
    for (int x = 0; x < parts.area_.width; ++x) {
      const vec2 pixel(parts.area_.x + x, parts.area_.y + y);
      const vec3 colour = bilinear_colour(picture, pixel);
      const float margin = lids.margin_px(pixel);
      const float distance = glm::distance(pixel, iris->centre);
      const vec3 usual = rings.at(distance);

      const float plain = glm::smoothstep(0.f, 2 * blur, margin) *
                          (1 - glm::smoothstep(radius - 1.5f * blur, radius - 0.5f * blur, distance));
      const float glint = glint_near(picture, *iris, rings, pixel);
      // What is darker than usual is shadow, and neither lid nor catchlight, so it is kept up to the lids.
      const float shown = glm::smoothstep(-blur, 0.3f * blur, margin);
      const vec3 shaded = glm::mix(usual, glm::min(usual, colour), distance < radius ? shown : 0);
      const vec3 bare = glm::mix(shaded, colour, plain * (1 - glint));
      parts.iris_(x, y) = bare;

      const float near_opening = glm::smoothstep(-2.5f * blur, -blur, margin);
      const float past_lid = near_opening > 0 && shown < 1
                                 ? near_opening * iris_seen_level_with(picture, lids, *iris, rings, pixel)
                                 : 0;
      const float rebuilt =
          near_opening * (1 - glm::smoothstep(iris->reach() - 0.3f * blur, iris->reach() + blur, distance));
      parts.socket_(x, y) = {
          .white =
              rebuilt > 0 ? glm::mix(colour, white_behind(picture, lids, *iris, pixel), rebuilt) : colour,
          .rebuilt = rebuilt,
          .opening = std::max(shown, past_lid),
          .catchlight = glm::clamp((colour - bare) / (256.f - bare), 0.f, 1.f) * (plain * glint)};
    }
  return parts;
}

float PortraitEye::iris_blur_px() const { return IrisDisc{.centre = iris_px_, .radius = radius_px_}.blur(); }

float PortraitEye::room_px(vec2 direction) const {
  // An ellipse, which is low because real lids follow an eye that looks up or down, and these cannot.
  const float along = glm::dot(direction, along_);
  const float sideways_px = std::clamp(along < 0 ? room_before_px_ : room_after_px_, 0.01f, radius_px_);
  return 1 / glm::length(vec2(along / sideways_px,
                              glm::dot(direction, quarter_turned(along_)) / (0.3f * radius_px_)));
}

Image<Rgba8> PortraitEye::look(vec2 shift_px) const {
  const IrisDisc iris{.centre = iris_px_ + shift_px - vec2(area_.x, area_.y), .radius = radius_px_};
  const float moved = glm::smoothstep(0.f, 0.5f * iris.blur(), glm::length(shift_px));
  Image<Rgba8> overlay(area_.size());
  for (int y = 0; y < area_.height; ++y)
    for (int x = 0; x < area_.width; ++x) {
      const Socket& socket = socket_(x, y);
      const float outside = glm::distance(vec2(x, y), iris.centre) - iris.radius;
      const float cover = socket.opening * (1 - glm::smoothstep(-iris.blur(), iris.blur(), outside));
      vec3 colour = socket.white;
      // Where the white is darker than the iris there is a lash or a shadow, which lies over both.
      if (cover > 0)
        colour =
            glm::mix(colour, glm::min(colour, bilinear_colour(iris_.view(), vec2(x, y) - shift_px)), cover);
      colour += (255.f - colour) * socket.catchlight;
      const float alpha = moved * std::min(4 * (socket.rebuilt + cover), 1.f);
      const glm::vec<4, std::uint8_t> bytes(glm::vec4(colour, 255 * alpha) + 0.5f);
      overlay(x, y) = {.r = bytes.r, .g = bytes.g, .b = bytes.b, .a = bytes.a};
    }
  return overlay;
}

}  // namespace oriel
