#include "view/keyframes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "view/motion.hpp"

namespace oriel {
namespace {

std::string channel_name(const EffectNumber& number) {
  std::string name(number.name);
  std::ranges::replace(name, '-', '_');
  return name;
}

/// The slope at a key between two stretches: a weighted harmonic mean of theirs, and level at a peak. So the
/// curve keeps between its keys (Fritsch and Butland, 1984).
double slope_between(double rise_before, double before_s, double rise_after, double after_s) {
  if (rise_before * rise_after <= 0) return 0;
  const double first = 2 * after_s + before_s;
  const double second = after_s + 2 * before_s;
  return (first + second) / (first * before_s / rise_before + second * after_s / rise_after);
}

/// With `wraps`, the last stretch leads into the first. Otherwise the curve starts and ends at rest.
float curve_at(std::span<const Keyframe> keys, double time_s, bool inverse, bool wraps) {
  if (time_s <= keys.front().time_s) return keys.front().value;
  if (time_s >= keys.back().time_s) return keys.back().value;
  const std::ptrdiff_t last = std::ssize(keys) - 1;
  const auto level = [&](std::ptrdiff_t i) { return inverse ? 1.0 / keys[i].value : keys[i].value; };
  const auto rise = [&](std::ptrdiff_t i) { return level(i + 1) - level(i); };
  const auto length_s = [&](std::ptrdiff_t i) { return keys[i + 1].time_s - keys[i].time_s; };
  const auto slope = [&](std::ptrdiff_t i) {
    const std::ptrdiff_t before = (i + last - 1) % last;
    if (i % last == 0 && !wraps) return 0.0;
    return slope_between(rise(before), length_s(before), rise(i % last), length_s(i % last));
  };
  const std::ptrdiff_t i = std::ranges::upper_bound(keys, time_s, {}, &Keyframe::time_s) - keys.begin() - 1;
  const double t = (time_s - keys[i].time_s) / length_s(i);
  const double value = level(i) + rise(i) * t * t * (3 - 2 * t) +
                       length_s(i) * t * (1 - t) * ((1 - t) * slope(i) - t * slope(i + 1));
  const auto [least, most] = std::minmax(keys[i].value, keys[i + 1].value);
  return std::clamp(static_cast<float>(inverse ? 1 / std::max(value, 1e-30) : value), least, most);
}

}  // namespace

std::span<const Channel> keyframe_channels() {
  static const std::vector<Channel> channels = [] {
    std::vector<Channel> all;
    for (const char* name : {"x", "y", "z"}) all.push_back({name, -1000, 1000});
    for (const char* name : {"yaw", "pitch", "roll"}) all.push_back({name, -3600, 3600, false, false});
    for (const char* name : {"pan_x", "pan_y"}) all.push_back({name, -10, 10, false, false, true});
    all.push_back({"zoom", 0.1f, 100, false, false, true});
    all.push_back({"focus", 1e-4f, std::numeric_limits<float>::infinity(), true, false});
    for (const EffectNumber& number : effect_numbers)
      all.push_back(
          {channel_name(number), number.least, number.most, number.is_distance, true, number.is_of_lens});
    return all;
  }();
  return channels;
}

double Keyframes::end_s() const {
  double last_s = 0;
  for (const auto& [name, keys] : curves) last_s = std::max(last_s, keys.back().time_s);
  return last_s;
}

bool Keyframes::closes() const {
  return end_s() > 0 && std::ranges::all_of(curves, [](const auto& curve) {
           return curve.second.front().value == curve.second.back().value;
         });
}

std::optional<float> Keyframes::value(std::string_view channel, double time_s) const {
  const auto found = curves.find(channel);
  if (found == curves.end()) return std::nullopt;
  const std::vector<Keyframe>& keys = found->second;
  const bool repeats = closes();
  const double last_s = end_s();
  return curve_at(keys, repeats ? time_s - last_s * std::floor(time_s / last_s) : time_s,
                  std::ranges::find(keyframe_channels(), channel, &Channel::name)->is_distance,
                  repeats && keys.front().time_s == 0 && keys.back().time_s == last_s);
}

vec3 Keyframes::eye_at(double time_s, vec3 rest_m) const {
  return {value("x", time_s).value_or(rest_m.x), value("y", time_s).value_or(rest_m.y),
          value("z", time_s).value_or(rest_m.z)};
}

View Keyframes::view_at(double time_s, View rest, Size frame) const {
  const auto keyed = [&](std::string_view channel, float otherwise) {
    return value(channel, time_s).value_or(otherwise);
  };
  rest.eye_m = eye_at(time_s, rest.eye_m);
  rest.look = {.yaw_deg = keyed("yaw", rest.look.yaw_deg),
               .pitch_deg = keyed("pitch", rest.look.pitch_deg),
               .roll_deg = keyed("roll", rest.look.roll_deg)};
  if (const std::optional<float> focus_m = value("focus", time_s)) rest.inverse_focus = 1 / *focus_m;
  rest.lens.centre_px -= vec2(keyed("pan_x", 0), -keyed("pan_y", 0)) * extent_of(frame);
  rest.lens = zoomed(rest.lens, (extent_of(frame) - 1.0f) / 2.0f, keyed("zoom", 1));
  return rest;
}

Effects Keyframes::effects_at(double time_s, Effects rest) const {
  for (const EffectNumber& number : effect_numbers)
    rest.*number.value = value(channel_name(number), time_s).value_or(rest.*number.value);
  return rest;
}

std::vector<double> Keyframes::telling_times_s() const {
  constexpr int even_steps = 64;
  const double last_s = end_s();
  std::vector<double> times_s;
  for (int step = 0; step <= (last_s > 0 ? even_steps : 0); ++step)
    times_s.push_back(last_s * step / even_steps);
  // A curve is at its extremes on keys. Of a long path's, the highest and the lowest in each stretch will do.
  for (const auto& [name, keys] : curves) {
    const std::size_t stretch = keys.size() / 32 + 1;
    for (std::size_t first = 0; first < keys.size(); first += stretch) {
      const auto [lowest, highest] = std::ranges::minmax(
          std::span(keys).subspan(first, std::min(stretch, keys.size() - first)), {}, &Keyframe::value);
      times_s.insert(times_s.end(), {lowest.time_s, highest.time_s});
    }
  }
  std::ranges::sort(times_s);
  times_s.erase(std::ranges::unique(times_s).begin(), times_s.end());
  return times_s;
}

Keyframes Keyframes::reversed() const {
  Keyframes back = *this;
  for (auto& [name, keys] : back.curves) {
    std::ranges::reverse(keys);
    for (Keyframe& key : keys) key.time_s = end_s() - key.time_s;
  }
  return back;
}

}  // namespace oriel
