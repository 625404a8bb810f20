#pragma once

#include <span>

#include "core/staged_file.hpp"
#include "oriel/monitor.hpp"
#include "oriel/video_writer.hpp"

namespace oriel {

/// A sound at its place in a clip.
struct PlacedSound {
  Sound sound;
  double start_s = 0;
  double end_s = 0;
  double fade_in_s = 0;
  double fade_out_s = 0;
  float volume = 1;
  bool is_music = false;  ///< It begins again when it ends, and gives way to the others.
};

/// Writes `duration_s` of the sounds, which are in the order of their starts, as one stereo track that a
/// `Sound` can name. It opens only those that are playing. False, with nothing written, if none can be heard.
[[nodiscard]] Result<bool> mix_sounds(std::span<const PlacedSound> sounds, double duration_s,
                                      const StagedFile& file, const Monitor& monitor);

}  // namespace oriel
