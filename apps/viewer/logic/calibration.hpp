#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "track/pose.hpp"

namespace oriel::viewer {

/// ID-1 in ISO/IEC 7810: bank cards, and most identity cards and driving licences.
inline constexpr vec2 bank_card_m{0.0856f, 0.05398f};

/// The size of a display with square pixels whose diagonal is given.
[[nodiscard]] vec2 size_with_diagonal(Size display, float diagonal_m);

enum class Edge : std::uint8_t { top, bottom, left, right };

/// Of a webcam that sits in the middle of an edge of the monitor, just outside the picture.
[[nodiscard]] vec3 offset_at(Edge edge, vec2 monitor_m);

/// Collects the poses of someone who is asked to hold still.
class PoseAverage {
 public:
  /// A pose counts once, however often it is given. Moving or being lost starts the average again.
  void add(const Pose& pose);

  /// From 0 to 1.
  [[nodiscard]] float progress() const;
  /// The mean of the point between the eyes, once the average is complete.
  [[nodiscard]] std::optional<vec3> place_m() const;

 private:
  std::vector<Pose> poses_;
};

}  // namespace oriel::viewer
