#pragma once

#include <cstdint>
#include <optional>

#include "oriel/image.hpp"

namespace oriel {

enum class TransitionKind : std::uint8_t {
  cut,
  dissolve,
  dip,    ///< Out to a colour, and in from it.
  depth,  ///< A dissolve that takes the distance first, and what is near last.
};

/// How a shot arrives. It begins at the shot's start, while the shot before it plays on underneath.
struct Transition {
  std::optional<TransitionKind> kind{};  ///< Default: a dissolve.
  std::optional<double> duration_s{};    ///< Default: 1, or less between short shots.
  std::optional<Rgba8> colour{};         ///< Of a dip. Default: black.
};

/// For a clip of several shots.
struct SequenceOptions {
  bool joins = false;  ///< All the inputs make one clip, and not one each.
  Transition transition{};
  std::optional<float> audio_volume{};   ///< A factor on the music. Default: 1.
  std::optional<double> audio_fade_s{};  ///< How long it takes to fade out. Default: 2.
  std::optional<float> video_volume{};   ///< A factor on a video's own sound. Default: 1.
};

}  // namespace oriel
