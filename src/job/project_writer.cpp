#include <ranges>

#include "core/csv.hpp"
#include "job/keyframe_text.hpp"
#include "job/project_text.hpp"

// toml++ would sort `input` among the options, write 0.1 with 17 digits, and drop the comments.

namespace oriel {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string toml_of(bool is_on) { return is_on ? "true" : "false"; }
std::string toml_of(std::int64_t number) { return formatted("{}", number); }
std::string toml_of(double number) { return formatted("{}", number); }

std::string toml_of(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? "\\n" : is_control(c) ? formatted("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return quoted + '"';
}

template <class Item>
std::string toml_of(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ", ") + toml_of(item);
  return '[' + text + ']';
}

std::string lines_of(const Settings& settings) {
  std::string text;
  for (const auto& [key, setting] : settings)
    text += formatted("{} = {}\n", column_name(key),
                      std::visit([](const auto& held) { return toml_of(held); }, setting));
  return text;
}

std::string comment_lines(const std::string& comment) {
  std::string text;
  for (const auto part : std::views::split(comment, '\n')) {
    std::string line(part.begin(), part.end());
    std::ranges::replace_if(line, is_control, ' ');
    text += (line.empty() ? "#" : "# ") + line + '\n';
  }
  return text;
}

/// With the key that says what it is first.
std::string section_of(std::string_view header, Settings settings, std::string_view first = "") {
  Settings leading;
  if (const auto found = settings.find(first); found != settings.end())
    leading.insert(settings.extract(found));
  return formatted("\n[[{}]]\n{}{}", header, lines_of(leading), lines_of(settings));
}

Result<std::string> sections_of(const std::vector<Overlay>& overlays, std::string_view header) {
  std::string text;
  for (const Overlay& overlay : overlays) {
    if (overlay.pixels)
      return fail(Errc::bad_option,
                  "a picture that is in memory cannot be saved in a project; give its file");
    text += section_of(header, settings_of_part(overlay), overlay.text.empty() ? "picture" : "text");
  }
  return text;
}

Result<std::string> sections_of(const std::vector<Repair>& repairs) {
  std::string text;
  for (const Repair& repair : repairs) {
    text += section_of("shot.repair", settings_of_part(repair), "make");
    for (const Mark& mark : repair.marks) {
      if (mark.mask.pixels)
        return fail(Errc::bad_option, "a mask that is in memory cannot be saved in a project; give its file");
      const Settings settings = settings_of_part(mark);
      text += repair.marks.size() == 1 ? lines_of(settings) : section_of("shot.repair.mark", settings);
    }
  }
  return text;
}

}  // namespace

Result<std::string> format_project(const Project& project) {
  ORIEL_CHECK(checked(project));
  std::optional<std::string> unspeakable;
  const Project portable = with_paths(project, [&](const Path& path) {
    const std::u8string generic = path.generic_u8string();
    const std::string text(generic.begin(), generic.end());
    if (text.contains('\\') || std::ranges::any_of(text, is_control)) unspeakable = text;
    return path_of(text);
  });
  if (unspeakable)
    return fail(Errc::bad_option, "{}: a project cannot hold a name with a \\ or a line break; rename it",
                *unspeakable);

  std::string text = comment_lines(portable.comment) + formatted("version = {}\n", project_version) +
                     lines_of(portable.options);
  ORIEL_TRY(const std::string everywhere, sections_of(portable.overlays, "overlay"));
  text += everywhere;
  for (const ProjectShot& shot : portable.shots) {
    ORIEL_TRY(const std::string repairs, sections_of(shot.repairs));
    ORIEL_TRY(const std::string overlays, sections_of(shot.overlays, "shot.overlay"));
    text += formatted("\n{}[[shot]]\ninput = {}\n{}", comment_lines(shot.comment), toml_of(utf8(shot.input)),
                      lines_of(shot.options));
    text += repairs + overlays + format_keys(shot.keys, "shot.key");
  }
  if (const Result<Project> again = parse_project(text, "what would be saved"); !again)
    return fail(Errc::bad_option, "a project's names and words must be UTF-8: {}", again.error().message);
  return text;
}

}  // namespace oriel
