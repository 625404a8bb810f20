#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oriel/result.hpp"
#include "track/pose.hpp"
#include "track/profile.hpp"

namespace oriel {

inline constexpr std::string_view trace_header =
    "time_s,found,left_x,left_y,left_z,right_x,right_y,right_z,left_open,right_open\n";

/// One line of CSV, with its line break.
[[nodiscard]] std::string format_trace_row(const Pose& pose);

/// Reads a trace as Oriel writes it or a spreadsheet saves it. `name` is for messages.
/// The result has at least one pose, and its times rise.
[[nodiscard]] Result<std::vector<Pose>> parse_trace(std::string_view csv, std::string_view name);

/// Between two rows that are found, the pose moves evenly; otherwise the earlier row holds.
/// Requires poses as `parse_trace` gives them.
[[nodiscard]] Pose pose_at(std::span<const Pose> poses, double time_s);

/// A trace as a function of time: the viewpoint that a live window would have had, without prediction.
class TracePath {
 public:
  /// Requires poses as `parse_trace` gives them. The profile chooses the eye and the place to rest.
  TracePath(std::span<const Pose> poses, const Profile& profile);

  /// From the first row to the last.
  [[nodiscard]] double duration_s() const { return times_s_.back(); }

  /// Time counts from the first row. Before it and after the last, the viewpoint stands still.
  [[nodiscard]] Viewpoint at(double time_s) const;

 private:
  std::vector<double> times_s_;
  std::vector<Viewpoint> viewpoints_;
};

}  // namespace oriel
