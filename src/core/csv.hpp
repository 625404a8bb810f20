#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oriel/result.hpp"

namespace oriel {

/// CSV as a spreadsheet saves it: RFC 4180 with any separator and line break, and with titles above the
/// table.
class CsvTable {
 public:
  /// Finds the header by the name of one of its columns. `text` must outlive the table.
  [[nodiscard]] static std::optional<CsvTable> find(std::string_view text, std::string_view column);

  /// As `column_name` gives them.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

  /// The trimmed cells of the next row that is neither blank nor a # comment; false at the end. There are as
  /// many as in the header, or more if any past its end holds something.
  bool next(std::vector<std::string>& cells);

  /// Where the last row began, or the header if none has been read.
  [[nodiscard]] int line() const { return line_; }

 private:
  CsvTable(std::string_view text, char separator) : rest_(text), separator_(separator) {}
  bool split_row(std::vector<std::string>& cells);

  std::string_view rest_;
  char separator_;
  int line_ = 0;
  int next_line_ = 1;
  std::vector<std::string> header_;
};

inline constexpr std::string_view too_many_cells =
    "has more cells than the header; write decimals with a point";

/// In lower case, with _ for a space or a hyphen.
[[nodiscard]] std::string column_name(std::string_view typed);

/// A comma is a decimal one. A number whose thousands are grouped has both marks, and is refused.
[[nodiscard]] std::optional<double> number_in_cell(std::string cell);

/// Fails for UTF-16 and for what is not text. `name` is for the message.
[[nodiscard]] Result<> check_is_utf8(std::string_view text, std::string_view name);

}  // namespace oriel
