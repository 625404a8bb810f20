#include <toml++/toml.h>

#include "core/csv.hpp"
#include "job/keyframe_tables.hpp"
#include "job/project_text.hpp"
#include "track/toml_version.hpp"

namespace oriel {
namespace {

int line_of(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

template <class Item>
std::optional<std::vector<Item>> list_in(const toml::node& node) {
  if (!node.is_array()) return std::nullopt;
  std::vector<Item> items;
  for (const toml::node& each : *node.as_array()) {
    std::optional<Item> item;
    if constexpr (std::same_as<Item, std::vector<double>>)
      item = list_in<double>(each);
    else
      item = each.value<Item>();
    if (!item) return std::nullopt;
    items.push_back(*std::move(item));
  }
  return items;
}

Result<Setting> setting_in(std::string_view key, const toml::node& node) {
  if (node.is_boolean()) return node.as_boolean()->get();
  if (node.is_integer()) return node.as_integer()->get();
  if (node.is_floating_point()) return node.as_floating_point()->get();
  if (node.is_string()) return node.as_string()->get();
  if (auto numbers = list_in<double>(node)) return *std::move(numbers);
  if (auto words = list_in<std::string>(node)) return *std::move(words);
  if (auto points = list_in<std::vector<double>>(node)) return *std::move(points);
  return fail(Errc::bad_option,
              "{} is {}; it must be a number, a word in quotes, or a list of one kind of those", key,
              described(node));
}

/// In double quotes, the \n of "photos\new.jpg" is a line feed.
Result<> check_typed_path(std::string_view key, const std::string& path) {
  if (std::ranges::none_of(path, [](char c) { return static_cast<unsigned char>(c) < ' '; })) return {};
  return fail(Errc::bad_option, "{} has a \\ that double quotes take for a code; write / between folders",
              key);
}

Result<> add_option(Settings& settings, const std::string& key, const toml::node& node) {
  ORIEL_TRY(const Option* option, option_for_key(key));
  ORIEL_TRY(const Setting setting, setting_in(key, node));
  if (is_path(setting, option->value)) ORIEL_CHECK(check_typed_path(key, std::get<std::string>(setting)));
  // The table names an option as the command line does.
  Job scratch;
  if (const Result<> read = set_settings(scratch, {{key, setting}}); !read) {
    const std::string& message = read.error().message;
    return fail(Errc::bad_option, "{}",
                message.starts_with("--") ? key + message.substr(message.find(':')) : message);
  }
  settings[key] = setting;
  return {};
}

using Sections = std::vector<const toml::node*>;

/// The entries of one table. Keys may have capitals and dashes, which makes [[Shot]] and [[shot]] two lists
/// to TOML, so the order comes from the lines.
struct Entries {
  std::vector<std::pair<std::string, const toml::node*>> values;
  std::map<std::string, Sections> sections;
};

struct ProjectReader {
  std::string name;

  template <class T>
  [[nodiscard]] Result<T> at(const toml::node& node, Result<T> result) const {
    if (result) return result;
    return fail(Errc::bad_file, "{}, line {}: {}", name, line_of(node), result.error().message);
  }

  /// `lists` are the keys that hold sections, and `within` is what their headers begin with.
  [[nodiscard]] Result<Entries> entries_of(const toml::node& table, const std::vector<std::string>& lists,
                                           std::string_view within) const {
    Entries entries;
    std::set<std::string> seen;
    for (const auto& [typed, node] : *table.as_table()) {
      const std::string key = column_name(typed);
      const bool is_list = std::ranges::contains(lists, key);
      if (is_list && node.is_array_of_tables()) {
        for (const toml::node& each : *node.as_array()) entries.sections[key].push_back(&each);
      } else if (is_list) {
        return at<Entries>(node, fail(Errc::bad_file, "{} is {}; begin each with a line [[{}{}]]", key,
                                      described(node), within, key));
      } else if (!seen.insert(key).second) {
        return at<Entries>(node, fail(Errc::bad_file, "{} is given twice; remove one", key));
      } else if (node.is_table() || node.is_array_of_tables()) {
        std::vector<std::string> headers;
        headers.reserve(lists.size());
        for (const std::string& list : lists) headers.push_back(formatted("[[{}{}]]", within, list));
        return at<Entries>(
            node, fail(Errc::bad_file, "{}{:.40} is not a section of a project; {}", within, key,
                       headers.empty() ? "remove it" : "the sections here are " + joined(headers, ' ')));
      } else {
        entries.values.emplace_back(key, &node);
      }
    }
    const auto line = [](const toml::node* node) { return line_of(*node); };
    std::ranges::stable_sort(entries.values, {}, [&](const auto& entry) { return line(entry.second); });
    for (auto& [key, sections] : entries.sections) std::ranges::stable_sort(sections, {}, line);
    return entries;
  }

  [[nodiscard]] Result<> read_fields(const Entries& entries, const std::vector<Field>& fields) const {
    for (const auto& [key, node] : entries.values) {
      ORIEL_TRY(const Setting setting, at(*node, setting_in(key, *node)));
      if (const auto field = std::ranges::find(fields, key, &Field::name);
          field != fields.end() && is_path(setting, field->value))
        ORIEL_CHECK(at(*node, check_typed_path(key, std::get<std::string>(setting))));
      ORIEL_CHECK(at(*node, set_setting(fields, key, setting)));
    }
    return {};
  }

  [[nodiscard]] Result<Repair> repair_in(const toml::node& table) const {
    ORIEL_TRY(Entries entries, entries_of(table, {"mark"}, "shot.repair."));
    // One mark may stand in the repair itself.
    Repair repair{.marks = {Mark()}};
    std::vector<Field> fields = fields_of(repair);
    fields.append_range(fields_of(repair.marks.front()));
    ORIEL_CHECK(read_fields(entries, fields));
    if (std::ranges::none_of(entries.values, [](const auto& entry) { return entry.first == "make"; }))
      return at<Repair>(table,
                        fail(Errc::bad_file,
                             "this repair does not say what it makes; add a line such as make = \"rigid\""));
    if (settings_of_part(repair.marks.front()).empty()) repair.marks.clear();
    for (const toml::node* section : entries.sections["mark"]) {
      ORIEL_TRY(const Entries own, entries_of(*section, {}, "shot.repair.mark."));
      ORIEL_CHECK(read_fields(own, fields_of(repair.marks.emplace_back())));
    }
    ORIEL_CHECK(at(table, check_part(repair)));
    return repair;
  }

  [[nodiscard]] Result<std::vector<Overlay>> overlays_in(const Sections& sections) const {
    std::vector<Overlay> overlays;
    for (const toml::node* section : sections) {
      ORIEL_TRY(const Entries entries, entries_of(*section, {}, "overlay."));
      ORIEL_CHECK(read_fields(entries, fields_of(overlays.emplace_back())));
      ORIEL_CHECK(at(*section, check_part(overlays.back())));
    }
    return overlays;
  }

  [[nodiscard]] Result<ProjectShot> shot_in(const toml::node& table) const {
    ORIEL_TRY(Entries entries, entries_of(table, {"key", "repair", "overlay"}, "shot."));
    ProjectShot shot{.line = line_of(table)};
    for (const auto& [key, node] : entries.values) {
      if (key != "input") {
        ORIEL_CHECK(at(*node, add_option(shot.options, key, *node)));
        continue;
      }
      if (!node->is_string())
        return at<ProjectShot>(
            *node, fail(Errc::bad_file, "input is {}; it must be one name in quotes", described(*node)));
      ORIEL_CHECK(at(*node, check_typed_path(key, node->as_string()->get())));
      shot.input = path_of(node->as_string()->get());
    }
    ORIEL_TRY(shot.keys, keys_in(entries.sections["key"], name));
    ORIEL_TRY(shot.overlays, overlays_in(entries.sections["overlay"]));
    for (const toml::node* repair : entries.sections["repair"]) {
      ORIEL_TRY(shot.repairs.emplace_back(), repair_in(*repair));
    }
    return shot;
  }

  [[nodiscard]] Result<Project> project_in(const toml::table& table) const {
    const toml::node* version = nullptr;
    for (const auto& [key, node] : table)
      if (column_name(key) == "version") version = &node;
    ORIEL_CHECK(check_toml_version(version, project_version, name, "update Oriel"));
    if (table.contains("key") && !table.contains("shot"))
      return fail(Errc::bad_file, "{}: holds keyframes and no [[shot]]; give it after --path, with a photo",
                  name);

    ORIEL_TRY(Entries entries, entries_of(table, {"shot", "overlay"}, ""));
    Project project;
    for (const auto& [key, node] : entries.values) {
      if (key == "input")
        return at<Project>(*node,
                           fail(Errc::bad_file, "input belongs to a shot; put a line [[shot]] above it"));
      if (key != "version") ORIEL_CHECK(at(*node, add_option(project.options, key, *node)));
    }
    for (const toml::node* shot : entries.sections["shot"]) {
      ORIEL_TRY(project.shots.emplace_back(), shot_in(*shot));
    }
    ORIEL_TRY(project.overlays, overlays_in(entries.sections["overlay"]));
    return project;
  }
};

/// Just past the string that begins at `start`, in text that is known to be TOML.
std::size_t past_string(std::string_view toml, std::size_t start) {
  const char quote = toml[start];
  const std::string triple(3, quote);
  const std::string closing = toml.substr(start).starts_with(triple) ? triple : std::string(1, quote);
  std::size_t at = start + closing.size();
  while (at < toml.size() && !toml.substr(at).starts_with(closing))
    at += quote == '"' && toml[at] == '\\' ? 2 : 1;
  // A string of several lines may end in quotes of its own.
  return closing == triple ? toml.find_first_not_of(quote, at) : at + 1;
}

/// The parser drops comments, and saving a project must not. Each goes to the shot that it is in, or is just
/// above.
void keep_comments(std::string_view toml, Project& project) {
  struct Comment {
    int line;
    bool stands_alone;
    std::string_view text;
  };
  std::vector<Comment> comments;
  int line = 1;
  bool is_blank = true;
  for (std::size_t at = 0, next = 0; at < toml.size(); at = next) {
    const char c = toml[at];
    next = std::min(toml.size(), c == '#'                ? toml.find_first_of("\r\n", at)
                                 : c == '"' || c == '\'' ? past_string(toml, at)
                                                         : at + 1);
    const std::string_view piece = toml.substr(at, next - at);
    if (c == '#') comments.push_back({line, is_blank, piece.substr(piece.starts_with("# ") ? 2 : 1)});
    line += static_cast<int>(std::ranges::count(piece, '\n'));
    is_blank = c == '\n' || (is_blank && (c == ' ' || c == '\t'));
  }
  std::vector<int> subjects(comments.size());
  for (std::size_t i = comments.size(); i-- > 0;) {
    const Comment& comment = comments[i];
    const bool goes_on = i + 1 < comments.size() && comments[i + 1].line == comment.line + 1;
    subjects[i] = !comment.stands_alone ? comment.line : goes_on ? subjects[i + 1] : comment.line + 1;
  }
  for (std::size_t i = 0; i < comments.size(); ++i) {
    const auto after = std::ranges::upper_bound(project.shots, subjects[i], {}, &ProjectShot::line);
    std::string& kept = after == project.shots.begin() ? project.comment : (after - 1)->comment;
    kept += formatted("{}{}", kept.empty() ? "" : "\n", comments[i].text);
  }
}

/// The slips that people make most, which the parser names only as a wrong character.
std::string_view remedy_for(std::string_view toml, const toml::parse_error& error) {
  for (std::uint32_t line = 1; line < error.source().begin.line; ++line)
    toml.remove_prefix(std::min(toml.size(), toml.substr(0, toml.find('\n')).size() + 1));
  const std::string_view text = toml.substr(0, toml.find('\n'));
  const auto has = [&](const char* piece) { return text.contains(piece); };
  if (error.description().contains("utf-8")) return "save it in UTF-8";
  if (std::ranges::any_of(std::array{"\u201c", "\u201d", "\u2018", "\u2019"}, has))
    return "use straight quotes";
  if (has("\u00a0")) return "type its spaces again, since one is a no-break space";
  if (has("\\")) return "write / between folders";
  if (has("[shot]") || error.description().contains("redefine"))
    return "begin each shot with a line [[shot]]";
  if (has("=") && !has("\"")) return "put a word or a name in quotes, and write decimals as in 0.5";
  return "mend that line";
}

}  // namespace

Result<Project> parse_project(std::string_view toml, const Path& file) try {
  const ProjectReader reader{utf8(file)};
  ORIEL_CHECK(check_is_utf8(toml, reader.name));
  ORIEL_TRY(Project project, reader.project_in(toml::parse(toml)));
  keep_comments(toml, project);
  project.file = file;
  // A project that was written on Windows opens anywhere.
  project = with_paths(std::move(project), [](const Path& path) {
    std::string text = utf8(path);
    std::ranges::replace(text, '\\', '/');
    return path_of(text);
  });
  if (const Result<Project> good = checked(project); !good) {
    const Error& error = good.error();
    return fail(error.code == Errc::bad_option ? Errc::bad_file : error.code, "{}", error.message);
  }
  return project;
} catch (const toml::parse_error& error) {
  return fail(Errc::bad_file, "{}, line {}: is not TOML in UTF-8 ({}); {}", utf8(file),
              error.source().begin.line, error.description(), remedy_for(toml, error));
}

}  // namespace oriel
