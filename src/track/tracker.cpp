#include "track/tracker.hpp"

#include <glm/trigonometric.hpp>

namespace oriel {

Result<Sighting> Tracker::next(ImageView<const Rgba8> picture, double time_s, const Profile& profile) {
  ORIEL_TRY(const std::optional<Face> face,
            lock_.next(picture, time_s, glm::radians(profile.camera.roll_deg)));
  if (!face) return Sighting{.pose = {.time_s = time_s}};
  if (!person_ || time_s - person_->seen_s > FaceLock::patience_s) person_ = Person();
  person_->seen_s = time_s;

  const Lens lens = centred_lens(picture.size(), focal_length_px(picture.width(), profile.camera.fov_deg));
  return Sighting{.pose = person_->head.next(measure_head(*face, lens), time_s, profile),
                  .left_px = face->left.iris_px,
                  .right_px = face->right.iris_px,
                  .light = person_->light.next(picture, *face, time_s, profile.camera),
                  .ipd_mm = profile.ipd_mm.value_or(person_->head.measured_ipd_mm())};
}

}  // namespace oriel
