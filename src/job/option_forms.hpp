#pragma once

#include "job/option_table.hpp"

// The values whose spelling is their own.

namespace oriel {

[[nodiscard]] OptionValue aspect_value(std::optional<float>& aspect);
/// It implies --fit contain.
[[nodiscard]] OptionValue ground_value(LayoutOptions& layout);
[[nodiscard]] OptionValue quilt_value(LayoutOptions& layout);
[[nodiscard]] OptionValue gaze_value(GazeOptions& gaze);
[[nodiscard]] OptionValue eye_marks_value(std::vector<Vec2>& marks);
[[nodiscard]] OptionValue turn_value(ModelOptions& model);
[[nodiscard]] OptionValue ipd_value(std::optional<float>& ipd_mm);
/// Giving one part of a sound makes the sound.
[[nodiscard]] OptionValue sound_value(std::optional<Sound>& sound, OptionValue (*part_of)(Sound&));
[[nodiscard]] OptionValue passes_value(Passes& passes);
[[nodiscard]] OptionValue screen_value(std::optional<Vec2>& screen_m);
[[nodiscard]] OptionValue offset_value(std::optional<Vec3>& offset_m);
[[nodiscard]] OptionValue screen_pose_value(std::optional<ScreenPose>& pose);

}  // namespace oriel
