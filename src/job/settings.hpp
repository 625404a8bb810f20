#pragma once

#include "core/csv.hpp"
#include "job/options.hpp"
#include "job/parts.hpp"
#include "oriel/project.hpp"

// A project's values as the table of options reads them. Each fails with Errc::bad_option, and names the key.

namespace oriel {

/// Its spelling for `value.read`, or nothing if it leaves the option out.
[[nodiscard]] Result<std::optional<std::string>> spelling_of(std::string_view key, const Setting& setting,
                                                             const OptionValue& value);

/// The reverse, with numbers as numbers.
[[nodiscard]] Setting setting_of(const std::string& text, const OptionValue& value);

/// Whether it is the name of a file or a folder.
[[nodiscard]] bool is_path(const Setting& setting, const OptionValue& value);

/// Says that `key` is not one of `known`, and which may be meant.
[[nodiscard]] std::unexpected<Error> unknown_key(std::string_view key, std::string_view what,
                                                 const std::vector<std::string>& known);

/// The option of `oriel render` that a key stands for. Its value only describes it, and must not be read.
[[nodiscard]] Result<const Option*> option_for_key(std::string_view key);

/// Reads them into the job.
[[nodiscard]] Result<> set_settings(Job& job, const Settings& settings);

/// The options that a job was given, as they were typed, but for those that a project cannot hold.
[[nodiscard]] Settings settings_of(const Job& job);

/// Without those that `over` gives too, or cannot go with.
[[nodiscard]] Settings without_overridden(Settings under, const Settings& over);

/// Reads a value into the field of a repair, a mark or an overlay that the key stands for.
[[nodiscard]] Result<> set_setting(const std::vector<Field>& fields, const std::string& key,
                                   const Setting& setting);

/// The fields in which such a part differs from a blank one, and what a repair makes.
template <class Part>
[[nodiscard]] Settings settings_of_part(Part part) {
  Part blank;
  const std::vector<Field> usual = fields_of(blank);
  Settings settings;
  for (std::size_t i = 0; const Field& field : fields_of(part))
    if (const std::string text = field.value.text(); text != usual[i++].value.text() || field.name == "make")
      settings[column_name(field.name)] = setting_of(text, field.value);
  return settings;
}

/// How far an option reaches in a sequence.
enum class Scope : std::uint8_t {
  shot,   ///< A shot's own takes the place of the project's.
  clip,   ///< A clip has one value, wherever it is given.
  sound,  ///< The project's is about the music, and a shot's about that shot's sound.
};

/// Requires one that `set_settings` takes.
[[nodiscard]] Scope scope_of(const std::string& key, const Setting& setting);

}  // namespace oriel
