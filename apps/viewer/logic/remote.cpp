#include "logic/remote.hpp"

#include <algorithm>
#include <utility>

#include "job/spelling.hpp"
#include "job/viewpoints.hpp"

namespace oriel::viewer {
namespace {

/// As the command line would spell its values.
std::string text_of(const OscMessage& message) {
  std::vector<std::string> words;
  words.reserve(message.values.size());
  for (const OscValue& value : message.values)
    words.push_back(std::visit([](const auto& held) { return formatted("{}", held); }, value));
  return joined(words, ',');
}

/// A message with no value is a press of a button.
Result<bool> is_on(const OscMessage& message) {
  const std::string text = lower_case(text_of(message));
  if (text.empty() || text == "on" || text == "true") return true;
  if (text == "off" || text == "false") return false;
  return parse_number(text, {0, 127}, false, "; send 1 or 0").transform([](double level) {
    return level > 0;
  });
}

}  // namespace

Result<Remote> Remote::open(const Job& job, const Monitor& monitor) {
  Remote remote;
  remote.options_ = options_of(*remote.job_, command::remote);
  ORIEL_TRY(remote.out_, OscSender::open(job.tracking.osc_out));
  if (job.viewer.osc.empty()) return remote;
  ORIEL_TRY(remote.in_, UdpLink::listen_on(job.viewer.osc, "OSC"));
  monitor.note("listening for OSC at " + remote.in_->address());
  return remote;
}

void Remote::listen(Settings& settings, SceneSwitcher& scenes, double elapsed_s, const Notices& notices) {
  // A sender that has crashed must not leave the window frozen.
  constexpr double longest_silence_s = 5;
  clock_s_ += elapsed_s;
  if (!in_) return;
  in_->receive({}, [&](std::string_view packet) {
    const std::optional<std::vector<OscMessage>> messages = decode_osc(packet);
    if (!messages) return complain("a packet that is not OSC with finite numbers and text", notices);
    for (const OscMessage& message : *messages)
      if (const Result<> obeyed = obey(message, settings, scenes); !obeyed)
        complain(formatted("{:.60}: {:.200}", message.address, obeyed.error().message), notices);
  });
  if (clock_s_ - heard_at_s_ < longest_silence_s) return;
  eye_m_.reset();
  present_.reset();
}

void Remote::complain(const std::string& fault, const Notices& notices) {
  // Once for each address, and only so many, so that no sender can fill the log.
  constexpr std::size_t most_complaints = 50;
  if (complaints_.size() < most_complaints && complaints_.insert(fault.substr(0, fault.find(':'))).second)
    notices.log("OSC: dropped " + fault);
}

Result<> Remote::obey(const OscMessage& message, Settings& settings, SceneSwitcher& scenes) {
  constexpr std::string_view prefix = "/oriel/";
  if (!message.address.starts_with(prefix)) return fail(Errc::bad_option, "addresses begin with {}", prefix);
  std::string name = message.address.substr(prefix.size());
  std::ranges::replace(name, '_', '-');
  if (name == "eye" || name.starts_with("eye/"))
    return move_eye(std::string_view(name).substr(3), message, settings.profile.viewing_distance_m);
  if (name == "scene") return scenes.open_called(text_of(message));
  if (name == "showing") {
    const float* const number = message.values.empty() ? nullptr : std::get_if<float>(message.values.data());
    if (!settings.hold || number == nullptr || std::exchange(led_to_, *number) == *number) return {};
    return scenes.open_called(formatted("{}", *number));
  }
  if (name == "emphasis") {
    ORIEL_TRY(const double emphasis, parse_number(text_of(message), {0, most_emphasis}, false));
    scenes.set_emphasis(static_cast<float>(emphasis));
    return {};
  }
  if (name != "present" && name != "pause" && name != "next")
    return set_option(name, message, settings, scenes);

  ORIEL_TRY(const bool on, is_on(message));
  if (name == "pause") settings.paused = on;
  if (name == "next" && on) scenes.open_next();
  if (name != "present") return {};
  present_ = on;
  heard_at_s_ = clock_s_;
  if (!on) eye_m_.reset();
  return {};
}

Result<> Remote::move_eye(std::string_view axis, const OscMessage& message, float distance_m) {
  constexpr auto axes = std::to_array<std::string_view>({"/x", "/y", "/z"});
  const auto first = axis.empty() ? 0 : std::ranges::find(axes, axis) - axes.begin();
  if (first == std::ssize(axes) || message.values.size() != (axis.empty() ? 3 : 1))
    return fail(Errc::bad_option, "send three numbers to /oriel/eye, or one to /oriel/eye/x, y or z");
  vec3 eye_m = eye_m_.value_or(vec3(0, 0, distance_m));
  for (auto i = static_cast<int>(first); const OscValue& value : message.values) {
    const float* const number = std::get_if<float>(&value);
    if (number == nullptr || std::abs(*number) > offset_bounds_m.most)
      return fail(Errc::bad_option, "is no place in a room; send numbers, in metres");
    eye_m[i++] = *number;
  }
  eye_m_ = eye_m;
  heard_at_s_ = clock_s_;
  return {};
}

Result<> Remote::set_option(const std::string& name, const OscMessage& message, Settings& settings,
                            SceneSwitcher& scenes) {
  const auto option = std::ranges::find(options_, name, &Option::name);
  if (option == options_.end()) {
    std::vector<std::string> names;
    names.reserve(options_.size());
    for (const Option& known : options_) names.emplace_back(known.name);
    const std::optional<std::string> meant = nearest_word(name, names);
    return fail(Errc::bad_option, "is none of the settings that can change while the window is open{}",
                meant ? "; did you mean /oriel/" + *meant + "?" : "");
  }
  std::string text = text_of(message);
  if (option->value.form.empty()) {
    ORIEL_TRY(const bool on, is_on(message));
    text = on ? "on" : "off";
  }
  *job_ = {.viewer = settings};
  ORIEL_CHECK(option->value.read(text));
  static_cast<ViewerOptions&>(settings) = job_->viewer;
  settings.profile = with_options(settings.profile, *job_);
  if (job_->scene.look) scenes.set_look(*job_->scene.look);
  if (option->group == "Effects") effects_[&*option] = text;
  return {};
}

Effects Remote::adjusted(const Effects& effects) const {
  job_->scene.effects = effects;
  for (const auto& [option, text] : effects_) std::ignore = option->value.read(text);
  return job_->scene.effects;
}

void Remote::report(bool present, vec3 eye_m, const SceneSwitcher& scenes) {
  // For a listener that starts late, or has lost a packet.
  constexpr double repeat_s = 1;
  out_.send_viewer(present, eye_m);
  const std::optional<std::size_t> item = scenes.item();
  const bool is_new = std::exchange(reported_item_, item) != item;
  if (!item || (!is_new && clock_s_ - reported_at_s_ < repeat_s)) return;
  reported_at_s_ = clock_s_;
  out_.send({.address = "/oriel/showing",
             .values = {static_cast<int>(*item + 1), utf8(scenes.shown().filename())}});
}

}  // namespace oriel::viewer
