#pragma once

#include "core/path.hpp"
#include "job/keyframe_text.hpp"

namespace oriel {

/// Whether the file's header is that of a recorded trace, and not of keyframes.
[[nodiscard]] bool holds_trace(const Path& file);

/// TOML if the name ends in .toml, and otherwise CSV.
[[nodiscard]] Result<Keyframes> read_keyframes(const Path& file);
[[nodiscard]] Result<> write_keyframes(const Path& file, const Keyframes& keys);

}  // namespace oriel
