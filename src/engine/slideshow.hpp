#pragma once

#include <span>

#include "engine/source.hpp"

// What a slideshow chooses for a shot whose options leave it open: the frame, the fit and the move.

namespace oriel {

/// A frame for pictures of these sizes, of which there is at least one. It has `aspect`, or the shape that
/// they share, or else 16:9, turned upright if they all are. It is no longer than the longest of them.
[[nodiscard]] Size frame_for_pictures(std::span<const Size> pictures, std::optional<float> aspect);

/// Whether a crop to the frame's shape would lose too much of the picture, or someone's head.
[[nodiscard]] bool is_better_contained(Size picture, const Subject& subject, Size frame);

/// Gives the shots of one sequence their moves, in order. The same shots always get the same moves.
class MoveChooser {
 public:
  /// The options with a move that suits the source and was not seen lately, unless they move or place the
  /// camera themselves. They must have their size and duration. `next` is the motion that the next shot asks
  /// for.
  [[nodiscard]] SceneOptions with_move(SceneOptions options, const SourceInfo& source, const Subject& subject,
                                       std::optional<Motion> next = {});

 private:
  struct History {
    int count = 0;
    int last_shot = 0;  ///< From 1, and 0 for never.
  };

  /// Whether it is this motion's turn to run the other way.
  bool note_use(Motion motion);

  std::map<Motion, History> uses_;
  int shot_ = 0;
};

}  // namespace oriel
