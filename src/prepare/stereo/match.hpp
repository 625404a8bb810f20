#pragma once

#include <expected>

#include "prepare/stereo/alignment.hpp"

namespace oriel {

/// How the two pictures were taken.
enum class PairShape : std::uint8_t {
  flat,   ///< By two cameras, through any picture in whose rows the eyes meet.
  strip,  ///< As part of a panorama, each column from its own two places.
  ring,   ///< The same, all the way round.
};

/// Why two pictures give no depth.
enum class PairFault : std::uint8_t { featureless, unrelated, identical };

/// What holds for a whole pair, and so for every frame of a video.
struct PairSurvey {
  bool swapped = false;    ///< The picture that was given as the left is the right eye's.
  EyeAlignment alignment;  ///< Of the true right eye, with the convergence that leaves nothing past infinity.
};

/// Larger eyes are filtered down to this size before anything else is done.
[[nodiscard]] Size matching_size(Size eye);

[[nodiscard]] std::expected<PairSurvey, PairFault> survey_pair(const EyePair& eyes, PairShape shape);

struct EyeMatch {
  Image<float> disparity;  ///< In its own pixels, finite and not negative.
  Mask measured;           ///< Elsewhere it was filled in.
};

struct PairMatch {
  EyeMatch left;
  EyeMatch right;  ///< Over the aligned picture.
};

/// The eyes must be in their true order. The maps have the matching size, or a smaller one if the pair is so
/// deep that the work would otherwise grow.
[[nodiscard]] PairMatch match_pair(const EyePair& eyes, const EyeAlignment& alignment, PairShape shape);

}  // namespace oriel
