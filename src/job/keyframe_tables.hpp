#pragma once

#include <toml++/toml.h>

#include <span>

#include "oriel/motion.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// The keys in tables of one moment each, wherever in a file they stand. `name` is the file's, for messages.
[[nodiscard]] Result<KeyCurves> keys_in(std::span<const toml::node* const> moments, std::string_view name);

}  // namespace oriel
