#include "job/settings.hpp"

#include <cmath>
#include <limits>
#include <ranges>

namespace oriel {
namespace {

const std::vector<Option>& render_rows() {
  static Job described;
  static const std::vector<Option> rows = options_of(described, command::render);
  return rows;
}

/// These say what to do with files, which a project that someone has sent must not decide.
bool is_for_command_line(const Option& option) {
  return option.name == "force" || option.name == "save-project";
}

/// A project has tables for these, so that the files in them count from its folder.
bool holds_parts(const Option& option) { return option.name == "repair" || option.name == "overlay"; }

/// What stands between the parts of a value of this form, or 0 if it has one part.
char separator_of(const std::string& form) {
  if (form.contains(',')) return ',';
  // An x may also be a letter of a word.
  for (std::size_t i = 1; i < form.size(); ++i)
    if (form[i - 1] >= 'A' && form[i - 1] <= 'Z' && (form[i] == 'x' || form[i] == ':')) return form[i];
  return 0;
}

std::string word_of(const std::string& text, char /*separator*/) { return text; }
std::string word_of(double number, char /*separator*/) { return formatted("{}", number); }
std::string word_of(std::int64_t number, char /*separator*/) { return formatted("{}", number); }
std::string word_of(bool is_on, char /*separator*/) { return is_on ? "on" : "off"; }

template <class Item>
std::string word_of(const std::vector<Item>& items, char separator) {
  std::vector<std::string> words;
  words.reserve(items.size());
  for (const Item& item : items) words.push_back(word_of(item, separator));
  return joined(words, separator);
}

bool is_list(const Setting& setting) {
  return std::visit(
      []<class Held>(const Held&) { return std::ranges::range<Held> && !std::same_as<Held, std::string>; },
      setting);
}

/// Whether the text gives the option of that row the value that is spelt `now`.
bool still_holds(std::size_t row, const std::string& text, const std::string& now) {
  Job scratch;
  const OptionValue value = options_of(scratch, command::render)[row].value;
  return value.read(text) && value.text() == now;
}

}  // namespace

Result<std::optional<std::string>> spelling_of(std::string_view key, const Setting& setting,
                                               const OptionValue& value) {
  const bool* const is_on = std::get_if<bool>(&setting);
  if (is_on != nullptr && value.form != "on|off") {
    if (!*is_on) return std::nullopt;
    if (value.form.empty()) return "";
    return fail(Errc::bad_option, "{} is true, but takes {}", key, value.form);
  }
  if (value.form.empty()) return fail(Errc::bad_option, "{} must be true or false, without quotes", key);
  const char separator = separator_of(value.form);
  if (is_list(setting) && separator == 0)
    return fail(Errc::bad_option, "{} is a list, but takes one {}", key, value.form);
  std::string text = std::visit([=](const auto& held) { return word_of(held, separator); }, setting);
  if (text.contains('\0')) return fail(Errc::bad_option, "{} holds a null character; remove it", key);
  return text;
}

Setting setting_of(const std::string& text, const OptionValue& value) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double largest_whole = 1e15;
  const std::string& form = value.form;
  if (form.empty()) return true;
  if (form == "on|off") return text == "on";
  // These may look like numbers, as the colour 002040 does. A size and a shape read best as they are typed.
  const auto has = [&](const char* word) { return form.contains(word); };
  const char separator = separator_of(form);
  if (std::ranges::any_of(std::array{"FILE", "FOLDER", "NAME", "TEXT", "RRGGBB"}, has)) return text;
  std::vector<double> numbers;
  for (const auto part : std::views::split(text, ',')) {
    const Result<double> number = parse_number({part.begin(), part.end()}, {-infinity, infinity}, false);
    if (!number) return text;
    numbers.push_back(*number);
  }
  if (word_of(numbers, ',') != text) return text;
  if (form == "X,Y,...") {
    std::vector<std::vector<double>> points;
    for (std::size_t i = 1; i < numbers.size(); i += 2) points.push_back({numbers[i - 1], numbers[i]});
    return points;
  }
  if (numbers.size() != 1) return separator == ',' && !numbers.empty() ? Setting(numbers) : Setting(text);
  const double number = numbers.front();
  if (number == std::floor(number) && std::abs(number) < largest_whole)
    return static_cast<std::int64_t>(number);
  return number;
}

bool is_path(const Setting& setting, const OptionValue& value) {
  const std::string* const text = std::get_if<std::string>(&setting);
  if (text == nullptr || text->empty()) return false;
  // A model may also go by its name.
  return value.form == "FILE" || value.form == "FOLDER" ||
         (value.form.contains("FILE") && extension_of(path_of(*text)) == ".onnx");
}

std::unexpected<Error> unknown_key(std::string_view key, std::string_view what,
                                   const std::vector<std::string>& known) {
  constexpr std::size_t longest_shown = 40;
  constexpr std::size_t most_listed = 20;
  const std::string typed(key.substr(0, longest_shown));
  const std::optional<std::string> meant = nearest_word(typed, known);
  return fail(Errc::bad_option, "{} is not {}; {}", typed, what,
              meant                         ? "did you mean " + *meant + "?"
              : known.size() <= most_listed ? "use " + joined(known, '|')
                                            : "see `oriel render --help`");
}

Result<const Option*> option_for_key(std::string_view key) {
  const std::string typed = column_name(key);
  std::vector<std::string> known{"input", "shot", "key"};
  for (const Option& option : render_rows()) {
    if (known.emplace_back(column_name(option.name)) != typed) continue;
    if (holds_parts(option))
      return fail(Errc::bad_option, "{0} is not a value in a project; begin each with a line [[shot.{0}]]",
                  option.name);
    if (!is_for_command_line(option)) return &option;
    return fail(Errc::bad_option, "{} has no place in a project; give --{} on the command line", key,
                option.name);
  }
  // The room, the camera and the network are this machine's business, and not a project's.
  Job described;
  for (const Option& option : options_of(described, command::view))
    if (column_name(option.name) == typed)
      return fail(Errc::bad_option,
                  "{} has no place in a project; give --{} on the command line of `oriel view`", key,
                  option.name);
  if (typed == "output")
    return fail(Errc::bad_option, "a project does not name its output; give it after -o");
  // Words that people reach for, and that no spelling would lead from.
  constexpr auto synonyms =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"music", "audio"},
                                                                    {"sound", "audio"},
                                                                    {"file", "input"},
                                                                    {"photo", "input"},
                                                                    {"image", "input"},
                                                                    {"source", "input"},
                                                                    {"length", "duration"},
                                                                    {"move", "motion"},
                                                                    {"resolution", "size"}});
  for (const auto& [word, meant] : synonyms)
    if (word == typed) return fail(Errc::bad_option, "{} is not an option; did you mean {}?", key, meant);
  std::erase(known, typed);
  return unknown_key(key, "an option", known);
}

Result<> set_settings(Job& job, const Settings& settings) {
  GivenOptions given;
  for (const auto& [key, setting] : settings) {
    ORIEL_TRY(const Option* option, option_for_key(key));
    ORIEL_TRY(const std::optional<std::string> text, spelling_of(key, setting, option->value));
    if (text) given.emplace_back(option->name, *text);
  }
  return set_options(job, command::render, given);
}

Settings settings_of(const Job& job) {
  Job copy = job;
  const std::vector<Option> rows = options_of(copy, command::render);
  Settings settings;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Option& row = rows[i];
    const std::string now = row.value.text();
    const auto typed = job.typed.find(row.name);
    const bool as_typed = typed != job.typed.end() && still_holds(i, typed->second, now);
    if (!now.empty() && !is_for_command_line(row) && !holds_parts(row) &&
        (as_typed || now != render_rows()[i].value.text()))
      settings[column_name(row.name)] = setting_of(as_typed ? typed->second : now, row.value);
  }
  return settings;
}

Settings without_overridden(Settings under, const Settings& over) {
  for (const auto& [key, setting] : over) {
    const Option* const newer = option_for_key(key).value_or(nullptr);
    const bool is_left_out = setting == Setting(false);
    std::erase_if(under, [&](const auto& entry) {
      const Option* const older = option_for_key(entry.first).value_or(nullptr);
      if (newer == nullptr || older == nullptr) return false;
      return newer == older || (!is_left_out && (std::ranges::contains(newer->excludes, older->name) ||
                                                 std::ranges::contains(older->excludes, newer->name)));
    });
  }
  return under;
}

Result<> set_setting(const std::vector<Field>& fields, const std::string& key, const Setting& setting) {
  std::vector<std::string> known;
  for (const Field& field : fields) {
    if (known.emplace_back(column_name(field.name)) != key) continue;
    ORIEL_TRY(const std::optional<std::string> text, spelling_of(key, setting, field.value));
    if (const Result<> read = text ? field.value.read(*text) : Result<>(); !read)
      return fail(Errc::bad_option, "{}: {}", key, read.error().message);
    return {};
  }
  return unknown_key(key, "a key of the section that it is under", known);
}

Scope scope_of(const std::string& key, const Setting& setting) {
  const Option& option = *option_for_key(key).value();
  if (option.name.starts_with("audio")) return Scope::sound;
  // Any other option is the clip's if it shapes the frame, or says what kind of output there is.
  Job probe;
  std::ignore = set_settings(probe, {{key, setting}});
  const LayoutOptions& layout = probe.scene.layout;
  const bool is_of_clip = option.group == "Output" || layout.arrangement != Arrangement::single ||
                          layout.aspect || probe.scene.panorama.view != Projection::perspective ||
                          probe.scene.time_s || probe.sequence.joins;
  return is_of_clip ? Scope::clip : Scope::shot;
}

}  // namespace oriel
