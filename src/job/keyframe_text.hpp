#pragma once

#include <string>
#include <string_view>

#include "oriel/result.hpp"
#include "view/keyframes.hpp"

// docs/motion.md describes the two formats. A mistake is reported with its line.

namespace oriel {

inline constexpr int keyframes_version = 1;

/// `name` is for messages. The result has at least one key.
[[nodiscard]] Result<Keyframes> parse_keyframes_toml(std::string_view toml, std::string_view name);
[[nodiscard]] Result<Keyframes> parse_keyframes_csv(std::string_view csv, std::string_view name);

/// As TOML, which reads back to the same values.
[[nodiscard]] std::string format_keyframes(const Keyframes& keys);

/// Only the keys, each under a line [[`header`]].
[[nodiscard]] std::string format_keys(const KeyCurves& curves, std::string_view header);

}  // namespace oriel
