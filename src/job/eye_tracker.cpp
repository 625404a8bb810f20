#include "oriel/eye_tracker.hpp"

#include <utility>

#include "core/arguments.hpp"
#include "job/options.hpp"
#include "job/viewpoints.hpp"
#include "source/faces/face_models.hpp"
#include "track/tracker.hpp"

namespace oriel {

struct EyeTracker::Impl {
  Tracker tracker;
  Profile profile;
  std::optional<double> last_s;
};

EyeTracker::EyeTracker(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
EyeTracker::EyeTracker(EyeTracker&&) noexcept = default;
EyeTracker& EyeTracker::operator=(EyeTracker&&) noexcept = default;
EyeTracker::~EyeTracker() = default;

Result<EyeTracker> EyeTracker::open(const EyeTrackerOptions& options) {
  const Job job{.tracking = {.tracker = options}};
  ORIEL_CHECK(check_options(job, command::track));
  ORIEL_TRY(const PoseInput input, pose_input_of(job));
  ORIEL_TRY(FaceNetworks networks, load_face_networks());
  return EyeTracker(std::make_unique<Impl>(Tracker(std::move(networks)), input.profile));
}

Result<std::optional<Eyes>> EyeTracker::track(ImageView<const Rgba8> picture, double time_s) {
  ORIEL_CHECK(check_pixels("picture", picture));
  ORIEL_CHECK(check_between("time_s", time_s, -1e12, 1e12));
  if (impl_->last_s && time_s <= *impl_->last_s)
    return fail(Errc::bad_option, "times must rise, but {} follows {}", time_s, *impl_->last_s);
  impl_->last_s = time_s;
  ORIEL_TRY(const Sighting sighting, impl_->tracker.next(picture, time_s, impl_->profile));
  const Pose& pose = sighting.pose;
  if (!pose.found) return std::nullopt;
  return Eyes{.left_m = {pose.left_m.x, pose.left_m.y, pose.left_m.z},
              .right_m = {pose.right_m.x, pose.right_m.y, pose.right_m.z},
              .left_open = pose.left_open,
              .right_open = pose.right_open};
}

}  // namespace oriel
