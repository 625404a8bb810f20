#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The names that rigging tools and artists give to the parts of a character.

namespace oriel::gaze {

enum class Side : std::uint8_t { left, right, both };

/// For the node of an eye, as in "LeftEye", "eye.R" or "CC_Base_L_Eye", and not for its lid or its target.
[[nodiscard]] std::optional<Side> eye_named(std::string_view name);
/// For a morph that shuts eyes, as in "Blink" or "eyeBlinkLeft".
[[nodiscard]] std::optional<Side> blink_named(std::string_view name);
/// For an upper arm, as in "LeftArm", "upper_arm.R" or "lShldr", and not for a forearm or a control.
[[nodiscard]] std::optional<Side> arm_named(std::string_view name);
[[nodiscard]] bool is_head_name(std::string_view name);
[[nodiscard]] bool is_neck_name(std::string_view name);
[[nodiscard]] bool is_pupil_name(std::string_view name);

}  // namespace oriel::gaze
