#include "scene/gaze/names.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/path.hpp"

namespace oriel::gaze {
namespace {

/// The words of a name in lower case, less any namespace: "rig:LEye_01" has "l" and "eye".
class Words {
 public:
  explicit Words(std::string_view name) {
    name.remove_prefix(name.rfind(':') + 1);
    const auto upper = [&](std::size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
    const auto lower = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    const auto letter = [&](std::size_t i) { return upper(i) || lower(i) || (name[i] & 0x80) != 0; };
    for (std::size_t i = 0; i < name.size(); ++i) {
      if (!letter(i)) continue;
      if (i == 0 || !letter(i - 1) || (upper(i) && (!upper(i - 1) || lower(i + 1)))) words_.emplace_back();
      words_.back() += lower_case(std::string(1, name[i]));
    }
  }

  [[nodiscard]] bool has(std::initializer_list<std::string_view> any) const {
    return std::ranges::find_first_of(words_, any) != words_.end();
  }
  [[nodiscard]] bool has_left_eye() const { return has({"lefteye", "leye", "eyeleft", "eyel", "左目"}); }
  [[nodiscard]] bool has_right_eye() const { return has({"righteye", "reye", "eyeright", "eyer", "右目"}); }
  [[nodiscard]] bool has_eye() const { return has({"eye", "eyeball"}) || has_left_eye() || has_right_eye(); }
  [[nodiscard]] Side side() const {
    if (has({"left", "l", "lf"}) || has_left_eye()) return Side::left;
    return has({"right", "r", "rt"}) || has_right_eye() ? Side::right : Side::both;
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace

std::optional<Side> eye_named(std::string_view name) {
  const Words words(name);
  const bool nearby =
      words.has({"aim",       "blink", "bottom", "brow",  "control", "corner", "ctrl", "end",
                 "highlight", "ik",    "inner",  "lash",  "lashes",  "lid",    "lids", "lower",
                 "master",    "nub",   "outer",  "patch", "socket",  "target", "top",  "upper"});
  if (!words.has_eye() || nearby || words.side() == Side::both) return std::nullopt;
  return words.side();
}

std::optional<Side> blink_named(std::string_view name) {
  const Words words(name);
  const bool shuts = words.has({"blink", "eyeblink", "まばたき"}) ||
                     ((words.has_eye() || words.has({"eyes"})) && words.has({"close", "closed"}));
  return shuts ? std::optional(words.side()) : std::nullopt;
}

std::optional<Side> arm_named(std::string_view name) {
  const Words words(name);
  if (words.has({"左腕", "右腕"})) return words.has({"左腕"}) ? Side::left : Side::right;
  const bool nearby = words.has(
      {"aim", "control", "ctrl", "end", "fore", "ik", "low", "lower", "pole", "roll", "target", "twist"});
  if (!words.has({"arm", "upperarm", "uparm", "shldr"}) || nearby || words.side() == Side::both)
    return std::nullopt;
  return words.side();
}

bool is_neck_name(std::string_view name) { return Words(name).has({"neck", "首"}); }

bool is_head_name(std::string_view name) {
  const Words words(name);
  return words.has({"head", "頭"}) && !words.has({"end", "top", "nub"});
}

bool is_pupil_name(std::string_view name) {
  return Words(name).has({"pupil", "pupils", "iris", "irises", "瞳"});
}

}  // namespace oriel::gaze
