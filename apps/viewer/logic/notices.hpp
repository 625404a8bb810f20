#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "oriel/monitor.hpp"

namespace oriel::viewer {

/// Lines that the window shows for a while.
class Notices {
 public:
  struct Line {
    std::string text;
    bool is_warning = false;
    double seconds_left = 0;
  };

  /// `terminal` must outlive this.
  explicit Notices(const Monitor& terminal) : terminal_(&terminal) {}

  /// In the window only.
  void hint(const std::string& text) { show({.text = text, .seconds_left = 4}); }
  /// On the terminal only.
  void log(const std::string& text) const { terminal_->note(text); }
  void tell(const std::string& text) {
    if (show({.text = text, .seconds_left = 5})) log(text);
  }
  void warn(const std::string& text) {
    if (show({.text = text, .is_warning = true, .seconds_left = 10})) terminal_->warn(text);
  }

  void age(double elapsed_s) {
    for (Line& line : lines_) line.seconds_left -= elapsed_s;
    std::erase_if(lines_, [](const Line& line) { return line.seconds_left <= 0; });
  }

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  /// Returns false for a line that is on show already, so that a lasting fault does not flood a log.
  bool show(const Line& line) {
    constexpr std::size_t most_lines = 4;
    const bool is_new = std::erase_if(lines_, [&](const Line& old) { return old.text == line.text; }) == 0;
    if (lines_.size() == most_lines) lines_.erase(lines_.begin());
    lines_.push_back(line);
    return is_new;
  }

  const Monitor* terminal_;
  std::vector<Line> lines_;
};

}  // namespace oriel::viewer
