#include "track/trace.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/csv.hpp"
#include "core/formatted.hpp"
#include "core/path.hpp"
#include "track/follower.hpp"

namespace oriel {
namespace {

constexpr std::array<std::string_view, 10> trace_columns{"time_s",    "found",     "left_x",  "left_y",
                                                         "left_z",    "right_x",   "right_y", "right_z",
                                                         "left_open", "right_open"};
constexpr int time_column = 0;
constexpr int found_column = 1;
constexpr int first_place_column = 2;
constexpr int first_open_column = 8;

/// The error has neither the file's name nor the line.
Result<Pose> pose_from_cells(const std::array<std::string, trace_columns.size()>& cells) {
  const auto number = [&](int column, Bounds bounds) -> Result<double> {
    const std::optional<double> value = number_in_cell(cells[column]);
    if (value >= bounds.least && value <= bounds.most) return *value;
    return fail(Errc::bad_file, "{} is \"{:.40}\"; it must be a number from {:g} to {:g}",
                trace_columns[column], cells[column], bounds.least, bounds.most);
  };
  Pose pose;
  ORIEL_TRY(pose.time_s, number(time_column, {-1e10, 1e10}));
  const std::string flag = lower_case(cells[found_column]);
  pose.found = flag == "true" || flag == "yes" || number_in_cell(flag) == 1;
  if (!pose.found && flag != "false" && flag != "no" && number_in_cell(flag) != 0)
    return fail(Errc::bad_file, "found is \"{:.40}\"; it must be 1 or 0", cells[found_column]);
  if (!pose.found) return pose;

  for (int i = 0; i < 6; ++i) {
    ORIEL_TRY(const double metres, number(first_place_column + i, {-1000, 1000}));
    (i < 3 ? pose.left_m : pose.right_m)[i % 3] = static_cast<float>(metres);
  }
  if (glm::distance(pose.left_m, pose.right_m) > 1)
    return fail(Errc::bad_file, "the eyes are over a metre apart; give their places in metres");
  for (int i = 0; i < 2; ++i) {
    ORIEL_TRY(const double open, number(first_open_column + i, {0, 1}));
    (i == 0 ? pose.left_open : pose.right_open) = static_cast<float>(open);
  }
  return pose;
}

/// The index of the last time at or before `time_s`, and the share of the way from it to the next.
template <class List, class TimeOf>
std::pair<std::size_t, float> place_in_time(const List& list, double time_s, TimeOf time_of) {
  const auto after = std::ranges::upper_bound(list, time_s, {}, time_of);
  if (after == list.begin()) return {0, 0};
  const auto index = static_cast<std::size_t>(after - list.begin() - 1);
  if (after == list.end()) return {index, 0};
  const double from_s = std::invoke(time_of, list[index]);
  return {index, static_cast<float>((time_s - from_s) / (std::invoke(time_of, *after) - from_s))};
}

}  // namespace

std::string format_trace_row(const Pose& pose) {
  const Pose row = pose.found ? pose : Pose{.time_s = pose.time_s};
  return formatted("{:.6f},{:d},{:.5f},{:.5f},{:.5f},{:.5f},{:.5f},{:.5f},{:.2f},{:.2f}\n", row.time_s,
                   row.found, row.left_m.x, row.left_m.y, row.left_m.z, row.right_m.x, row.right_m.y,
                   row.right_m.z, row.left_open, row.right_open);
}

Result<std::vector<Pose>> parse_trace(std::string_view csv, std::string_view name) {
  ORIEL_CHECK(check_is_utf8(csv, name));
  std::optional<CsvTable> table = CsvTable::find(csv, trace_columns[time_column]);
  if (!table)
    return fail(Errc::bad_file, "{}: has no header; a trace begins with {}", name,
                trace_header.substr(0, trace_header.size() - 1));

  const std::vector<std::string>& header = table->header();
  std::array<std::size_t, trace_columns.size()> places{};
  for (int column = 0; column < std::ssize(places); ++column) {
    const bool needed = column != found_column && column < first_open_column;
    const auto count = std::ranges::count(header, trace_columns[column]);
    if (count > 1 || (needed && count == 0))
      return fail(Errc::bad_file, "{}: has {} columns called {}; it needs one", name, count,
                  trace_columns[column]);
    places[column] = std::ranges::find(header, trace_columns[column]) - header.begin();
  }

  std::vector<Pose> poses;
  std::array<std::string, trace_columns.size()> cells;
  for (std::vector<std::string> row; table->next(row);) {
    const auto refuse = [&](std::string_view why) {
      return fail(Errc::bad_file, "{}, line {}: {}", name, table->line(), why);
    };
    if (row.size() > header.size()) return refuse(too_many_cells);
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = places[i] < row.size() ? row[places[i]] : "1";

    const Result<Pose> pose = pose_from_cells(cells);
    if (!pose) return refuse(pose.error().message);
    if (!poses.empty() && pose->time_s <= poses.back().time_s)
      return refuse("time_s does not rise; sort the rows by time, and save it with all its decimals");
    poses.push_back(*pose);
  }
  if (poses.empty()) return fail(Errc::bad_file, "{}: has a header but no rows; record it again", name);
  return poses;
}

Pose pose_at(std::span<const Pose> poses, double time_s) {
  const auto [index, share] = place_in_time(poses, time_s, &Pose::time_s);
  Pose pose = poses[index];
  pose.time_s = time_s;
  if (share > 0 && pose.found && poses[index + 1].found) {
    const Pose& next = poses[index + 1];
    pose.left_m = glm::mix(pose.left_m, next.left_m, share);
    pose.right_m = glm::mix(pose.right_m, next.right_m, share);
    pose.left_open = glm::mix(pose.left_open, next.left_open, share);
    pose.right_open = glm::mix(pose.right_open, next.right_open, share);
  }
  return pose;
}

TracePath::TracePath(std::span<const Pose> poses, const Profile& profile) {
  Follower follower;
  const auto add = [&](const Pose& pose) {
    times_s_.push_back(pose.time_s - poses.front().time_s);
    viewpoints_.push_back(follower.next(pose, profile));
  };
  // Rows that were typed may be far apart, and an ease needs steps of its own: just after a row and just
  // before the next, which is when one can begin.
  constexpr double step_s = 0.05;
  constexpr int most_steps = 40;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    add(poses[i]);
    if (i + 1 == poses.size()) break;
    const double last_s = poses[i + 1].time_s - step_s;
    for (int step = 1; step <= most_steps && poses[i].time_s + step * step_s < last_s; ++step)
      add(pose_at(poses, poses[i].time_s + step * step_s));
    if (last_s > poses[i].time_s) add(pose_at(poses, last_s));
  }
}

Viewpoint TracePath::at(double time_s) const {
  const auto [index, share] = place_in_time(times_s_, time_s, std::identity());
  return share > 0 ? mix(viewpoints_[index], viewpoints_[index + 1], share) : viewpoints_[index];
}

}  // namespace oriel
