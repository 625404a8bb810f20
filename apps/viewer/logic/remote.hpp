#pragma once

#include <map>
#include <set>

#include "live/osc.hpp"
#include "logic/scene_switcher.hpp"
#include "logic/settings.hpp"

namespace oriel::viewer {

/// The window's link to other programs, over OSC. No message can make it open or write a file that it was
/// not given.
class Remote {
 public:
  /// With no address in the job, it hears and says nothing.
  [[nodiscard]] static Result<Remote> open(const Job& job, const Monitor& monitor);

  /// Call once a frame. It acts on what has come, and never waits.
  void listen(Settings& settings, SceneSwitcher& scenes, double elapsed_s, const Notices& notices);
  [[nodiscard]] Result<> obey(const OscMessage& message, Settings& settings, SceneSwitcher& scenes);
  /// Call once a frame, with the eye in the room's frame.
  void report(bool present, vec3 eye_m, const SceneSwitcher& scenes);

  /// In the room's frame, while another program has the eye.
  [[nodiscard]] std::optional<vec3> eye_m() const { return eye_m_; }
  [[nodiscard]] bool present() const { return present_.value_or(eye_m_.has_value()); }
  /// With those that were sent in place of the scene's own.
  [[nodiscard]] Effects adjusted(const Effects& effects) const;

 private:
  [[nodiscard]] Result<> move_eye(std::string_view axis, const OscMessage& message, float distance_m);
  [[nodiscard]] Result<> set_option(const std::string& name, const OscMessage& message, Settings& settings,
                                    SceneSwitcher& scenes);
  void complain(const std::string& fault, const Notices& notices);

  std::optional<UdpLink> in_;
  OscSender out_;
  std::unique_ptr<Job> job_ = std::make_unique<Job>();  ///< What `options_` read into.
  std::vector<Option> options_;
  std::map<const Option*, std::string> effects_;
  std::optional<vec3> eye_m_;
  std::optional<bool> present_;
  float led_to_ = 0;  ///< The item that another window last said it shows.
  double clock_s_ = 0;
  double heard_at_s_ = 0;  ///< Of the viewer.
  double reported_at_s_ = 0;
  std::optional<std::size_t> reported_item_;
  std::set<std::string> complaints_;
};

}  // namespace oriel::viewer
