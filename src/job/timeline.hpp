#pragma once

#include "engine/sequence.hpp"
#include "io/video/sound_mix.hpp"
#include "job/project.hpp"

namespace oriel {

/// All that is settled about a sequence from its options and the headers of its files.
struct SequencePlan {
  std::optional<Size> size;  ///< Of one view. Unset for a quilt, which has its own.
  double fps = default_fps;
  std::vector<Cue> cues;
  std::vector<PlacedSound> sounds;

  [[nodiscard]] double duration_s() const { return cues.back().end_s(); }
};

/// For a resolved project, whose options for the whole are `whole`. It runs no network.
[[nodiscard]] Result<SequencePlan> plan_sequence(const Project& project, const Job& whole,
                                                 const Context& context, const Monitor& monitor);

}  // namespace oriel
