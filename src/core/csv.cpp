#include "core/csv.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/path.hpp"

namespace oriel {
namespace {

std::string_view trimmed_cell(std::string_view text) {
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();)
    for (const std::string_view blank : {" ", "\t", "\u00a0", "\ufeff"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  return text;
}

}  // namespace

std::optional<CsvTable> CsvTable::find(std::string_view text, std::string_view column) {
  constexpr int most_title_lines = 100;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvTable table(text, separator);
    while (table.split_row(table.header_) && table.line_ <= most_title_lines) {
      for (std::string& cell : table.header_) cell = column_name(cell);
      if (table.header_.size() > 1 && std::ranges::contains(table.header_, column)) return table;
    }
  }
  return std::nullopt;
}

bool CsvTable::next(std::vector<std::string>& cells) {
  while (split_row(cells)) {
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    // A comment has a space after its mark, unlike a spreadsheet's #REF!.
    if (cells.empty() || cells[0] == "#" || cells[0].starts_with("# ")) continue;
    cells.resize(std::max(cells.size(), header_.size()));
    return true;
  }
  return false;
}

bool CsvTable::split_row(std::vector<std::string>& cells) {
  if (rest_.empty()) return false;
  line_ = next_line_;
  cells.assign(1, "");
  for (bool quoted = false; !rest_.empty();) {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    const bool ends_line = c == '\n' || (c == '\r' && !rest_.starts_with('\n'));
    next_line_ += ends_line ? 1 : 0;
    if (ends_line && !quoted) break;
    if (c == '"' && quoted && rest_.starts_with('"'))
      rest_.remove_prefix(1);  // A quote within a note, which no number needs.
    else if (c == '"' && (quoted || trimmed_cell(cells.back()).empty()))
      quoted = !quoted;
    else if (c == separator_ && !quoted)
      cells.emplace_back();
    else if (c != '\r')
      cells.back() += c;
  }
  for (std::string& cell : cells) cell = std::string(trimmed_cell(cell));
  return true;
}

std::string column_name(std::string_view typed) {
  std::string name = lower_case(std::string(typed));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

std::optional<double> number_in_cell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  if (const std::string_view minus = "\u2212"; cell.starts_with(minus)) cell.replace(0, minus.size(), "-");
  const char* end = cell.data() + cell.size();
  double number = 0;
  const auto read = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, number);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

Result<> check_is_utf8(std::string_view text, std::string_view name) {
  if (!text.substr(0, 64).contains('\0')) return {};
  return fail(Errc::bad_file, "{}: is UTF-16 or not text; save it in UTF-8", name);
}

}  // namespace oriel
