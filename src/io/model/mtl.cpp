#include "io/model/mtl.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/csv.hpp"
#include "core/path.hpp"

namespace oriel::model_io {
namespace {

constexpr char texture_mark = '\x1f';
constexpr std::string_view mtl_blanks = " \t\r\n";

std::string_view past_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(mtl_blanks), text.size()));
}

std::string_view first_word(std::string_view text) {
  text = past_blanks(text);
  return text.substr(0, text.find_first_of(mtl_blanks));
}

std::string_view past_word(std::string_view text) {
  return past_blanks(past_blanks(text).substr(first_word(text).size()));
}

/// Takes up to three numbers off `rest`, but never its last word, which is the file.
void take_numbers(std::string_view& rest, vec2& pair) {
  for (int i = 0; i < 3 && !past_word(rest).empty(); ++i) {
    const std::optional<double> number = number_in_cell(std::string(first_word(rest)));
    if (!number || !std::isfinite(static_cast<float>(*number))) return;
    if (i < 2) pair[i] = static_cast<float>(*number);
    rest = past_word(rest);
  }
}

}  // namespace

std::string_view bare_name(std::string_view name) {
  name = past_blanks(name);
  name = name.substr(0, name.find_last_not_of(mtl_blanks) + 1);
  const bool quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
  return quoted ? name.substr(1, name.size() - 2) : name;
}

std::string with_textures_marked(std::string_view library) {
  std::string marked;
  while (!library.empty()) {
    const std::string_view line =
        library.substr(0, std::min(library.find_first_of("\r\n"), library.size() - 1) + 1);
    library.remove_prefix(line.size());
    const std::string keyword = lower_case(std::string(first_word(line)));
    const std::string_view statement = past_word(line);
    marked += line.substr(0, line.size() - statement.size());
    if (!statement.empty() &&
        (keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "disp"))
      marked += texture_mark;
    marked += statement;
  }
  return marked;
}

MtlTexture read_marked_texture(std::string_view name) {
  const std::size_t mark = name.find(texture_mark);
  if (mark == std::string_view::npos) return {.file = std::string(name)};
  constexpr auto with_numbers = std::to_array<std::string_view>({"-s", "-o", "-t", "-mm"});
  constexpr auto with_one_word =
      std::to_array<std::string_view>({"-clamp", "-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace",
                                       "-imfchan", "-texres", "-type"});
  MtlTexture texture;
  std::string_view rest = name.substr(mark + 1);
  for (vec2 unused(0);;) {
    const std::string option = lower_case(std::string(first_word(rest)));
    if (std::ranges::contains(with_numbers, option)) {
      rest = past_word(rest);
      take_numbers(rest, option == "-s" ? texture.scale : option == "-o" ? texture.offset : unused);
    } else if (std::ranges::contains(with_one_word, option)) {
      if (option == "-clamp") texture.clamp = lower_case(std::string(first_word(past_word(rest)))) == "on";
      rest = past_word(past_word(rest));
    } else {
      break;
    }
  }
  texture.file = bare_name(rest);
  return texture;
}

}  // namespace oriel::model_io
