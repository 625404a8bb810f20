#include "job/keyframe_text.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/csv.hpp"
#include "core/formatted.hpp"
#include "job/keyframe_tables.hpp"
#include "track/profile.hpp"
#include "track/toml_version.hpp"

namespace oriel {
namespace {

constexpr std::string_view time_name = "time_s";
constexpr Bounds key_time_bounds_s{0, 86'400};

/// One value as it was written, in either format.
struct Entry {
  std::string name;
  std::optional<double> number;
  std::string text;
  std::string place;  ///< The file and the line.

  [[nodiscard]] Result<double> within(Bounds bounds) const {
    // Bounds that were floats hold the decimals that they were written with.
    if (number >= bounds.least - 1e-7 * std::abs(bounds.least) && number <= bounds.most + 1e-7 * bounds.most)
      return std::clamp(*number, bounds.least, bounds.most);
    return fail(Errc::bad_file, "{}: {} is {:.40}; it must be a number from {:g} to {:g}", place, name, text,
                bounds.least, bounds.most);
  }
};

std::string place_in(std::string_view name, std::int64_t line) {
  return formatted("{}, line {}", name, line);
}

bool is_remark(std::string_view name) {
  return name.empty() || name.starts_with('#') || name.starts_with("note") || name.starts_with("comment");
}

Result<const Channel*> channel_called(std::string_view name, std::string_view place) {
  std::string known(time_name);
  for (const Channel& channel : keyframe_channels()) {
    if (channel.name == name) return &channel;
    known += ", " + channel.name;
  }
  return fail(Errc::bad_file, "{}: \"{:.40}\" is not a value that a key can set; use {} or note", place, name,
              known);
}

/// Adds the values of one moment, which must come after `last_s`.
Result<> add_moment(std::span<const Entry> entries, std::string_view place, double& last_s, Keyframes& keys) {
  const auto time = std::ranges::find(entries, time_name, &Entry::name);
  if (time == entries.end())
    return fail(Errc::bad_file, "{}: this key has no {}; give its time in seconds", place, time_name);
  ORIEL_TRY(const double time_s, time->within(key_time_bounds_s));
  if (time_s <= last_s)
    return fail(Errc::bad_file,
                "{}: {} is {:g}, which is not after the {:g} before it; sort the keys by time", time->place,
                time_name, time_s, last_s);
  last_s = time_s;
  for (const Entry& entry : entries) {
    if (is_remark(entry.name)) continue;
    if (std::ranges::count(entries, entry.name, &Entry::name) > 1)
      return fail(Errc::bad_file, "{}: {} is given twice; remove one", entry.place, entry.name);
    if (entry.name == time_name) continue;
    ORIEL_TRY(const Channel* channel, channel_called(entry.name, entry.place));
    ORIEL_TRY(const double value, entry.within({channel->least, channel->most}));
    keys.curves[entry.name].push_back({.time_s = time_s, .value = static_cast<float>(value)});
  }
  return {};
}

Result<Keyframes> unless_empty(Keyframes keys, std::string_view name, std::string_view remedy) {
  if (keys.curves.empty()) return fail(Errc::bad_file, "{}: sets no value at any time; {}", name, remedy);
  return keys;
}

Entry entry_of(std::string_view key, const toml::node& node, std::string_view name) {
  const std::optional<double> number = node.is_number() ? node.value<double>() : std::nullopt;
  return {.name = column_name(key),
          .number = number,
          .text = described(node),
          .place = place_in(name, node.source().begin.line)};
}

struct WindowNumber {
  std::string_view name;
  std::optional<float> KeyedWindow::* value;
  Bounds bounds;
};

constexpr std::array<WindowNumber, 4> window_numbers{
    {{"viewing_distance", &KeyedWindow::viewing_distance_m, viewing_distance_bounds_m},
     {"strength", &KeyedWindow::strength, {0, 1e9}},
     {"focus", &KeyedWindow::focus_m, {1e-4, 1e9}},
     {"zoom", &KeyedWindow::zoom, {0.1, 100}}}};

struct WindowPair {
  std::string_view name;
  std::optional<vec2> KeyedWindow::* value;
  Bounds bounds;
  std::string_view example;
};

constexpr std::array<WindowPair, 2> window_pairs{
    {{"screen", &KeyedWindow::screen_m, screen_bounds_m, "[0.53, 0.3]"},
     {"crop_at", &KeyedWindow::crop_at, {0, 1}, "[0.5, 0.4]"}}};

Result<vec2> pair_in(const toml::node& node, const WindowPair& pair, std::string_view name) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() != 2)
    return fail(Errc::bad_file, "{}: {} is {}; it must be two numbers in square brackets, as in {}",
                place_in(name, node.source().begin.line), pair.name,
                list != nullptr ? formatted("a list of {}", list->size()) : described(node), pair.example);
  ORIEL_TRY(const double x, entry_of(pair.name, (*list)[0], name).within(pair.bounds));
  ORIEL_TRY(const double y, entry_of(pair.name, (*list)[1], name).within(pair.bounds));
  return vec2(x, y);
}

Result<KeyedWindow> window_in(const toml::table& table, std::string_view name) {
  KeyedWindow window;
  for (const auto& [key, node] : table) {
    const Entry entry = entry_of(key, node, name);
    const auto number = std::ranges::find(window_numbers, entry.name, &WindowNumber::name);
    const auto pair = std::ranges::find(window_pairs, entry.name, &WindowPair::name);
    if (number != window_numbers.end()) {
      ORIEL_TRY(const double value, entry.within(number->bounds));
      window.*number->value = static_cast<float>(value);
    } else if (pair != window_pairs.end()) {
      ORIEL_TRY(window.*pair->value, pair_in(node, *pair, name));
    } else {
      return fail(Errc::bad_file,
                  "{}: [window] cannot use this {:.40}; it takes screen, viewing_distance, strength, focus, "
                  "zoom and crop_at",
                  entry.place, entry.name);
    }
  }
  return window;
}

}  // namespace

Result<KeyCurves> keys_in(std::span<const toml::node* const> moments, std::string_view name) {
  Keyframes keys;
  double last_s = -1;
  for (const toml::node* moment : moments) {
    std::vector<Entry> entries;
    for (const auto& [key, node] : *moment->as_table()) entries.push_back(entry_of(key, node, name));
    ORIEL_CHECK(add_moment(entries, place_in(name, moment->source().begin.line), last_s, keys));
  }
  return std::move(keys.curves);
}

Result<Keyframes> parse_keyframes_toml(std::string_view toml, std::string_view name) try {
  ORIEL_CHECK(check_is_utf8(toml, name));
  const toml::table table = toml::parse(toml);
  const toml::node* version = nullptr;
  for (const auto& [key, node] : table)
    if (column_name(key) == "version") version = &node;
  ORIEL_CHECK(check_toml_version(version, keyframes_version, name, "update Oriel"));

  Keyframes keys;
  // [[Key]] and [[key]] are two lists to TOML, so the file's order comes from the lines.
  std::vector<const toml::node*> moments;
  for (const auto& [key, node] : table) {
    const std::string part = column_name(key);
    if (part == "window" && node.is_table()) {
      ORIEL_TRY(keys.window, window_in(*node.as_table(), name));
    } else if (part == "key" && node.is_array_of_tables()) {
      for (const toml::node& moment : *node.as_array()) moments.push_back(&moment);
    } else if (part == "window" || part == "key") {
      return fail(Errc::bad_file, "{}: {} is {}; begin {}", place_in(name, node.source().begin.line), part,
                  described(node),
                  part == "key" ? "each key with a line [[key]]" : "its settings with a line [window]");
    } else if (part != "version" && !is_remark(part)) {
      return fail(Errc::bad_file, "{}: {:.40} does not belong here; begin each key with a line [[key]]",
                  place_in(name, node.source().begin.line), key.str());
    }
  }
  std::ranges::stable_sort(moments, {}, [](const toml::node* moment) { return moment->source().begin.line; });
  ORIEL_TRY(keys.curves, keys_in(moments, name));
  return unless_empty(std::move(keys), name, "add a [[key]] with time_s = 0 and, say, x = 0.05");
} catch (const toml::parse_error& error) {
  return fail(Errc::bad_file, "{}: is not TOML in UTF-8 ({}); mend that line",
              place_in(name, error.source().begin.line), error.description());
}

Result<Keyframes> parse_keyframes_csv(std::string_view csv, std::string_view name) {
  ORIEL_CHECK(check_is_utf8(csv, name));
  std::optional<CsvTable> table = CsvTable::find(csv, time_name);
  if (!table)
    return fail(Errc::bad_file,
                "{}: has no header with a column {}; begin it with a line such as {},x,zoom, or end a TOML "
                "file's name in .toml",
                name, time_name, time_name);
  const std::vector<std::string>& header = table->header();
  for (const std::string& column : header)
    if (column != time_name && !is_remark(column))
      ORIEL_CHECK(channel_called(column, place_in(name, table->line())));

  Keyframes keys;
  double last_s = -1;
  for (std::vector<std::string> row; table->next(row);) {
    const std::string place = place_in(name, table->line());
    if (row.size() > header.size()) return fail(Errc::bad_file, "{}: {}", place, too_many_cells);
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < row.size(); ++i)
      if (!row[i].empty() && !is_remark(header[i]))
        entries.push_back({header[i], number_in_cell(row[i]), '"' + row[i] + '"', place});
    if (!entries.empty()) ORIEL_CHECK(add_moment(entries, place, last_s, keys));
  }
  return unless_empty(std::move(keys), name, "add a row for each key under the header");
}

std::string format_keys(const KeyCurves& curves, std::string_view header) {
  std::string text;
  std::map<double, std::string> moments;
  for (const Channel& channel : keyframe_channels())
    if (const auto curve = curves.find(channel.name); curve != curves.end())
      for (const Keyframe& key : curve->second)
        moments[key.time_s] += formatted("{} = {}\n", channel.name, key.value);
  for (const auto& [time_s, values] : moments)
    text += formatted("\n[[{}]]\n{} = {}\n{}", header, time_name, time_s, values);
  return text;
}

std::string format_keyframes(const Keyframes& keys) {
  std::string text = formatted("version = {}\n", keyframes_version);
  if (const std::optional<KeyedWindow>& window = keys.window) {
    text += "\n[window]\n";
    for (const WindowPair& pair : window_pairs)
      if (const std::optional<vec2> value = (*window).*pair.value)
        text += formatted("{} = [{}, {}]\n", pair.name, value->x, value->y);
    for (const WindowNumber& number : window_numbers)
      if (const std::optional<float> value = (*window).*number.value)
        text += formatted("{} = {}\n", number.name, *value);
  }
  return text + format_keys(keys.curves, "key");
}

}  // namespace oriel
