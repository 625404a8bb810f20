#include "job/option_values.hpp"

#include <charconv>
#include <cmath>
#include <ranges>

namespace oriel {
namespace {

/// Without the spaces round each.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> words;
  for (const auto part : std::views::split(text, separator)) {
    std::string& piece = words.emplace_back(part.begin(), part.end());
    piece.erase(0, piece.find_first_not_of(" \t"));
    piece.erase(piece.find_last_not_of(" \t") + 1);
  }
  return words;
}

}  // namespace

Result<double> parse_number(const std::string& text, Bounds bounds, bool whole, std::string_view hint) {
  // A bound that was a float holds for the decimals that it was written with.
  constexpr double rounding = 1e-7;
  const std::string digits = text.substr(text.starts_with('+') ? 1 : 0);
  const char* const end = digits.data() + digits.size();
  double value = NAN;
  if (std::from_chars(digits.data(), end, value).ptr == end &&
      value >= bounds.least - rounding * std::abs(bounds.least) &&
      value <= bounds.most + rounding * std::abs(bounds.most) && (!whole || value == std::floor(value)))
    return std::clamp(value, bounds.least, bounds.most);
  return fail(Errc::bad_option, "{} is not a {}number from {:g} to {:g}{}", text, whole ? "whole " : "",
              bounds.least, bounds.most, hint);
}

Result<std::vector<double>> parse_numbers(const std::string& text, const std::string& form, Bounds bounds,
                                          bool whole, std::string_view hint) {
  const char separator = form.at(form.find_first_of("x:,"));
  const std::vector<std::string> parts = split(lower_case(text), separator);
  std::vector<double> values;
  for (const std::string& part : parts)
    if (const Result<double> value = parse_number(part, bounds, whole)) values.push_back(*value);
  const std::ptrdiff_t left_out = 1 + std::ranges::count(form, separator) - std::ssize(parts);
  if (values.size() == parts.size() && (left_out == 0 || (left_out == 1 && form.ends_with(']'))))
    return values;
  return fail(Errc::bad_option, "{} is not of the form {}, with each from {:g} to {:g}{}", text, form,
              bounds.least, bounds.most, hint);
}

Result<Rgba8> parse_colour(const std::string& text) {
  const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  unsigned value = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), end, value, 16).ptr != end)
    return fail(Errc::bad_option, "{} is not six hexadecimal digits, such as 20304a", text);
  const auto byte = [=](int shift) { return static_cast<std::uint8_t>(value >> shift); };
  return Rgba8{.r = byte(16), .g = byte(8), .b = byte(0), .a = 255};
}

std::string joined(const std::vector<std::string>& words, char separator) {
  std::string text;
  for (const std::string& each : words) text += (text.empty() ? "" : std::string(1, separator)) + each;
  return text;
}

OptionValue word(std::string& member, const std::vector<std::string>& words) {
  Choices<std::string> choices;
  for (const std::string& each : words) choices.emplace_back(each, each);
  OptionValue value = choice(member, choices);
  value.text = [&member] { return member; };
  return value;
}

OptionValue free_text(std::optional<std::string>& member) {
  return spelt(
      member, "TEXT", [](const std::string& text) { return Result<std::string>(text); }, std::identity());
}

OptionValue names(std::vector<std::string>& member, std::string form, bool repeats,
                  const std::vector<std::string>& words) {
  const auto read = [=, &member](const std::string& text) -> Result<> {
    const std::vector<std::string> given = split(text, ',');
    if (given.empty() || std::ranges::contains(given, ""))
      return fail(Errc::bad_option, "a name is empty; give {}", form);
    for (const std::string& each : given)
      if (!words.empty() && !std::ranges::contains(words, each))
        return fail(Errc::bad_option, "{}", not_one_of(each, joined(words, '|')));
    if (!repeats) member.clear();
    member.append_range(given);
    return {};
  };
  return {.form = std::move(form),
          .read = read,
          .text = [&member] { return joined(member, ','); },
          .repeats = repeats};
}

}  // namespace oriel
