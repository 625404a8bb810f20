#include "job/spelling.hpp"

#include <algorithm>
#include <cstdint>
#include <ranges>

#include "core/path.hpp"

namespace oriel {
namespace {

/// How many letters must be added, dropped, changed or swapped with a neighbour.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

std::string without_punctuation(std::string word) {
  std::erase_if(word, [](char c) { return c == '-' || c == '_' || c == '.' || c == ' '; });
  return lower_case(word);
}

}  // namespace

std::optional<std::string> nearest_word(const std::string& given, const std::vector<std::string>& words) {
  const std::string typed = without_punctuation(given);
  std::optional<std::string> nearest;
  std::size_t least = SIZE_MAX;
  for (const std::string& word : words) {
    const std::string letters = without_punctuation(word);
    const std::size_t slips = edit_distance(typed, letters);
    // A part of a longer name counts too: --preset for --encoder-preset.
    const bool close = slips <= typed.size() / 3 || (typed.size() >= 3 && letters.contains(typed));
    if (close && slips < least) least = slips, nearest = word;
  }
  return nearest;
}

std::string not_one_of(const std::string& given, const std::string& words) {
  const std::optional<std::string> meant =
      nearest_word(given, std::views::split(words, '|') | std::ranges::to<std::vector<std::string>>());
  return given + " is not one of " + words + (meant ? " (did you mean " + *meant + "?)" : "");
}

}  // namespace oriel
