#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "oriel/image.hpp"
#include "oriel/motion.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// `automatic` follows the eye that stays open, and the centre while both are.
enum class ViewerEye : std::uint8_t { right, left, centre, automatic };

/// Each is the option of `oriel track` that has its name. Whatever is left unset comes from the profile.
struct EyeTrackerOptions {
  std::filesystem::path profile{};        ///< Default: the one that `oriel calibrate` saved, if any.
  std::optional<float> camera_fov_deg{};  ///< Horizontal.
  std::optional<Vec3> camera_offset_m{};  ///< From the screen's centre.
  std::optional<float> ipd_mm{};          ///< Between the pupils. 0 measures it from the irises.
  std::optional<float> camera_tilt_deg{};
  std::optional<float> camera_pan_deg{};
  std::optional<float> camera_roll_deg{};
};

/// From the screen's centre, with the viewer at z > 0. Left and right are the viewer's own.
struct Eyes {
  Vec3 left_m;
  Vec3 right_m;
  float left_open = 0;  ///< From 0, shut, to 1.
  float right_open = 0;
};

/// Finds one viewer's eyes in a camera's pictures, and steadies them with past pictures only.
/// One thread at a time may use it.
class ORIEL_API EyeTracker {
 public:
  /// Fails with Errc::unavailable if Oriel was built without its face models.
  [[nodiscard]] static Result<EyeTracker> open(const EyeTrackerOptions& options = {});

  /// The picture is unmirrored, and times must rise. Gives nothing while no face is seen.
  [[nodiscard]] Result<std::optional<Eyes>> track(ImageView<const Rgba8> picture, double time_s);

  EyeTracker(EyeTracker&&) noexcept;
  EyeTracker& operator=(EyeTracker&&) noexcept;
  ~EyeTracker();

 private:
  struct Impl;
  explicit EyeTracker(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace oriel
