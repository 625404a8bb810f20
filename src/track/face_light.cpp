#include "track/face_light.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "scene/colour.hpp"
#include "track/smoothing.hpp"

namespace oriel {
namespace {

/// Points on the forehead, the cheeks and the nose, away from brows, beards and most fringes.
constexpr std::array bare_skin{151, 9,   108, 337, 69,  299, 50,  280, 101, 330, 118,
                               347, 117, 346, 123, 352, 205, 425, 187, 411, 36,  266,
                               116, 345, 197, 195, 5,   4,   45,  275, 236, 456, 1};

float luminance_of(vec3 linear) { return glm::dot(linear, luminance_weights); }

/// Weighted least squares for `value = a + slope . place`.
class PlaneFit {
 public:
  void add(vec2 place, float value, float weight = 1) {
    const vec3 row(place, 1);
    normal_ += glm::outerProduct(row * weight, row);
    sums_ += row * (value * weight);
  }
  [[nodiscard]] vec2 slope() const { return glm::inverse(normal_) * sums_; }

 private:
  mat3 normal_{1e-4f};  // Keeps it solvable.
  vec3 sums_{0};
};

/// The part of the skin's normal that lies in the picture's plane.
vec2 lean_at(const Face& face, vec3 point) {
  const float reach_px = 0.07f * face.square.side_px;
  PlaneFit surface;
  for (const vec3 other : face.mesh_px) {
    const vec3 offset = (other - point) / reach_px;
    if (const float weight = 1 - glm::dot(offset, offset); weight > 0) surface.add(offset, offset.z, weight);
  }
  return glm::normalize(vec3(surface.slope(), -1));
}

vec3 linear_colour_near(ImageView<const Rgba8> picture, vec2 centre_px, float step_px) {
  const vec2 last(picture.width() - 1, picture.height() - 1);
  vec3 sum(0);
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x) {
      const glm::ivec2 at(glm::clamp(centre_px + vec2(x, y) * step_px + 0.5f, vec2(0), last));
      const Rgba8 pixel = picture(at.x, at.y);
      sum += vec3(pixel.r, pixel.g, pixel.b);
    }
  return glm::pow(sum / (9 * 255.f), vec3(2.2f));
}

}  // namespace

FaceLight::Shading FaceLight::shading_of(ImageView<const Rgba8> picture, const Face& face) {
  PlaneFit shading;
  vec3 mean(1e-4f);
  for (const int i : bare_skin) {
    const vec3 colour = linear_colour_near(picture, face.mesh_px[i], 0.012f * face.square.side_px);
    shading.add(lean_at(face, face.mesh_px[i]), luminance_of(colour));
    mean += colour / static_cast<float>(bare_skin.size());
  }
  return {.colour = mean, .slope = shading.slope() / luminance_of(mean)};
}

KeyLight FaceLight::next(ImageView<const Rgba8> picture, const Face& face, double time_s,
                         const Webcam& camera) {
  const Shading seen = shading_of(picture, face);
  if (!steady_) {
    steady_ = seen;
    first_s_ = time_s;
  }
  const float share = lag_share(time_s - std::max(std::exchange(last_s_, time_s), first_s_), 0.3);
  steady_->colour += share * (seen.colour - steady_->colour);
  steady_->slope += share * (seen.slope - steady_->slope);

  constexpr double settling_s = 1;  // For the camera's exposure.
  const float luminance = luminance_of(steady_->colour);
  if (time_s - first_s_ < settling_s) usual_luminance_ = luminance;
  const float brightness = std::clamp(luminance / usual_luminance_, 0.15f, 2.f);

  // Some of a face's difference from the usual hue is its own, so only part is put down to the light.
  constexpr vec3 usual_skin(1.55f, 0.88f, 0.6f);
  const vec3 tint = glm::pow(steady_->colour / usual_skin, vec3(0.6f));

  // Under one light a matt surface has the slope `towards.xy / towards.z`; light from all round lessens it.
  constexpr float direct_share = 0.7f;
  const vec3 aside = screen_from_camera(camera) * vec3(-steady_->slope / direct_share, 0);
  return {.towards = glm::normalize(vec3(vec2(aside), 1)), .colour = brightness * tint / luminance_of(tint)};
}

}  // namespace oriel
