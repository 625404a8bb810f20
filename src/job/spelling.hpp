#pragma once

#include <optional>
#include <string>
#include <vector>

namespace oriel {

/// The word that `given` is most likely a slip for, if any is close.
[[nodiscard]] std::optional<std::string> nearest_word(const std::string& given,
                                                      const std::vector<std::string>& words);

/// Says that `given` is none of `words`, which have | between them, and which one may be meant.
[[nodiscard]] std::string not_one_of(const std::string& given, const std::string& words);

}  // namespace oriel
