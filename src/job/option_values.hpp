#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/formatted.hpp"
#include "core/path.hpp"
#include "job/spelling.hpp"
#include "oriel/gaze.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "track/profile.hpp"

// How each kind of value is spelt. Every function here ties a spelling to one member, which must outlive it.

namespace oriel {

struct OptionValue {
  std::string form;  ///< As the help shows it, such as "WxH". Empty for a flag.
  std::function<Result<>(const std::string& text)> read;
  std::function<std::string()> text;  ///< What `read` takes to give the member its present value.
  bool repeats = false;               ///< Each use adds to the member.
};

/// `parse` gives a Result of the member's value, and `print` spells one. An unset member has no text.
template <class Member, class Parse, class Print>
[[nodiscard]] OptionValue spelt(Member& member, const std::string& form, const Parse& parse,
                                const Print& print) {
  return {.form = form,
          .read = [&member, parse](const std::string& text) -> Result<> {
            ORIEL_TRY(member, parse(text));
            return {};
          },
          .text = [&member, print]() -> std::string {
            if constexpr (requires { member.has_value(); })
              return member ? print(*member) : "";
            else
              return print(member);
          }};
}

/// What a member holds, whether or not it is optional.
template <class Member>
using Held = decltype(std::optional(std::declval<Member>()))::value_type;

/// Never NaN, and infinite only if a bound is. `hint` ends the message.
[[nodiscard]] Result<double> parse_number(const std::string& text, Bounds bounds, bool whole,
                                          std::string_view hint = "");
/// As many as `form` names, such as "X,Y,Z", "WxH", "W:H" or "YAW,PITCH[,ROLL]".
[[nodiscard]] Result<std::vector<double>> parse_numbers(const std::string& text, const std::string& form,
                                                        Bounds bounds, bool whole,
                                                        std::string_view hint = "");
[[nodiscard]] Result<Rgba8> parse_colour(const std::string& text);
[[nodiscard]] std::string joined(const std::vector<std::string>& words, char separator);

/// A flag, which gives the member that value. The text "off" takes it away again.
template <class Member>
[[nodiscard]] OptionValue flag(Member& member, Held<Member> value = true) {
  return spelt(
      member, "",
      [=](const std::string& text) { return Result<Held<Member>>(text == "off" ? Held<Member>() : value); },
      [=](Held<Member> held) { return held == value ? "on" : ""; });
}

template <class Member>
[[nodiscard]] OptionValue number(Member& member, Bounds bounds, const std::string& form = "FLOAT") {
  using Number = Held<Member>;
  const auto parse = [=](const std::string& text) {
    return parse_number(text, bounds, std::is_integral_v<Number>).transform([](double value) {
      return static_cast<Number>(value);
    });
  };
  return spelt(member, form, parse, [](Number value) { return formatted("{}", value); });
}

inline auto parts_of(Size& size) { return std::array{&size.width, &size.height}; }
inline auto parts_of(Vec2& point) { return std::array{&point.x, &point.y}; }
inline auto parts_of(Vec3& point) { return std::array{&point.x, &point.y, &point.z}; }
inline auto parts_of(Look& look) { return std::array{&look.yaw_deg, &look.pitch_deg, &look.roll_deg}; }
inline auto parts_of(gaze::Reach& reach) { return std::array{&reach.side, &reach.up, &reach.down}; }

/// For anything that has `parts_of`.
template <class Member>
[[nodiscard]] OptionValue numbers(Member& member, const std::string& form, Bounds bounds = {-1e6, 1e6},
                                  std::string_view hint = "") {
  using Value = Held<Member>;
  using Number = std::remove_pointer_t<typename decltype(parts_of(std::declval<Value&>()))::value_type>;
  const auto parse = [=](const std::string& text) -> Result<Value> {
    ORIEL_TRY(const std::vector<double> given,
              parse_numbers(text, form, bounds, std::is_integral_v<Number>, hint));
    Value value{};
    for (std::size_t i = 0; i < given.size(); ++i) *parts_of(value).at(i) = static_cast<Number>(given[i]);
    return value;
  };
  const auto print = [separator = form.contains('x') ? 'x' : ','](Value value) {
    std::vector<std::string> words;
    for (Number* part : parts_of(value)) words.push_back(formatted("{}", *part));
    return joined(words, separator);
  };
  return spelt(member, form, parse, print);
}

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// One of a few words.
template <class Member>
[[nodiscard]] OptionValue choice(Member& member, const Choices<Held<Member>>& choices) {
  using Value = Held<Member>;
  std::string form;
  for (const auto& [word, value] : choices) form += (form.empty() ? "" : "|") + word;
  const auto parse = [=](const std::string& text) -> Result<Value> {
    for (const auto& [word, value] : choices)
      if (word == text) return value;
    return fail(Errc::bad_option, "{}", not_one_of(text, form));
  };
  const auto print = [=](const Value& held) {
    const auto found = std::ranges::find(choices, held, &Choices<Value>::value_type::second);
    return found == choices.end() ? "" : found->first;
  };
  return spelt(member, form, parse, print);
}

/// One of a few words, kept as it is.
[[nodiscard]] OptionValue word(std::string& member, const std::vector<std::string>& words);

/// A string or a path. It is never empty: an unset variable in a script must not pass for an option left out.
template <class Member>
[[nodiscard]] OptionValue name(Member& member, const std::string& form) {
  const auto parse = [](const std::string& text) -> Result<Held<Member>> {
    if (text.empty()) return fail(Errc::bad_option, "the name is empty");
    if constexpr (std::same_as<Held<Member>, Path>)
      return path_of(text);
    else
      return text;
  };
  const auto print = [](const Held<Member>& held) {
    if constexpr (std::same_as<Held<Member>, Path>)
      return utf8(held);
    else
      return held;
  };
  return spelt(member, form, parse, print);
}

/// Any text, even none.
[[nodiscard]] OptionValue free_text(std::optional<std::string>& member);

/// With commas between them. If there are `words`, each is one of those.
[[nodiscard]] OptionValue names(std::vector<std::string>& member, std::string form, bool repeats = false,
                                const std::vector<std::string>& words = {});

/// Six hexadecimal digits, with or without a #.
template <class Member>
[[nodiscard]] OptionValue colour(Member& member) {
  return spelt(member, "RRGGBB", &parse_colour,
               [](Rgba8 held) { return formatted("{:02x}{:02x}{:02x}", held.r, held.g, held.b); });
}

}  // namespace oriel
